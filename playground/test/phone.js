// The page on a touch screen, upright and on its side.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertNear,
  drawFrame,
  followed,
  openMeasured,
  page,
  press,
  run,
  screen,
  screenshot,
  status,
} from './browser.js';

const UPRIGHT = { width: 390, height: 740 };
const ON_ITS_SIDE = { width: 740, height: 360 };

/** @param {{width: number, height: number}} size @param {() => Promise<void>} check */
async function onPhone(size, check) {
  await screen.send('Emulation.setTouchEmulationEnabled', { enabled: true, maxTouchPoints: 5 });
  await page.setViewportSize(size);
  try {
    await check();
  } finally {
    await screen.send('Emulation.setTouchEmulationEnabled', { enabled: false });
  }
}

/** @param {string} selector */
const boxOf = (selector) =>
  page
    .locator(selector)
    .evaluate((found) => /** @type {DOMRect} */ (found.getBoundingClientRect().toJSON()));

/** Holds a finger on each of these buttons of the pad. @param {string[]} controls @param {number} steps */
async function runTouching(controls, steps) {
  const boxes = await Promise.all(controls.map((value) => boxOf(`#pad [value=${value}]`)));
  assert.ok(boxes.every(({ width, height }) => width >= 44 && height >= 44));
  const touchPoints = boxes.map(({ x, y }, id) => ({ x: x + 22, y: y + 22, id }));
  await screen.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints });
  await run(steps);
  await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

test('upright, a measured scene shows its figures without scrolling', () =>
  onPhone(UPRIGHT, async () => {
    await openMeasured('breaking-post');
    await run(15);
    await drawFrame.evaluate((draw) => draw());
    await page.locator('aside').evaluate((panel) => panel.scrollTo(0, 0));
    await screenshot('Phone upright');
    const { top, bottom, left, right, height } = await boxOf('#figures');
    assert.ok(height > 30 && top > 0 && bottom <= UPRIGHT.height, `from ${top} to ${bottom}`);
    assert.ok(left >= 0 && right <= UPRIGHT.width);
  }));

test('two fingers drive and steer the car, and one brakes it', () =>
  onPhone(UPRIGHT, async () => {
    await press('Chain');
    assert.ok(await page.locator('#pad').isHidden());
    await press('Car');
    await runTouching(['forward', 'right'], 100);
    const [x, , z] = await followed();
    assert.ok(x < -1 && z > -12, `at ${x}, ${z}`);
    await runTouching(['action'], 100);
    assertNear((await status()).speed ?? NaN, 0, 0.2);
  }));

test('on its side, the read-out and the controls leave the view clear', () =>
  onPhone(ON_ITS_SIDE, async () => {
    await press('Character');
    await run(1);
    await drawFrame.evaluate((draw) => draw());
    await screenshot('Phone on its side');
    const [view, readout, pad, transport] = await Promise.all(
      ['#view', '#readout', '#pad', '#transport'].map(boxOf),
    );
    assert.equal(view.height, ON_ITS_SIDE.height);
    assert.ok(
      readout.height > 0 && readout.width * readout.height < 0.1 * view.width * view.height,
    );
    assert.ok(readout.bottom < pad.top && pad.bottom < transport.top);
  }));
