// The exhibits do what their captions say.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertNear,
  drawFrame,
  followed,
  onPage,
  page,
  player,
  poses,
  press,
  run,
  runHolding,
  screenshot,
  show,
  slider,
  status,
  text,
} from './browser.js';

/** Draws, and returns the share of the picture in strong colours, unlike the sky and the ground. */
const colourfulShare = () =>
  player.evaluate(({ stage }, draw) => {
    const { width, height } = stage.canvas;
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(width, height).getContext('2d')
    );
    // WebGL keeps a picture only until the end of the task that drew it.
    draw();
    pen.drawImage(stage.canvas, 0, 0);
    const { data } = pen.getImageData(0, 0, width, height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4)
      count += Number(Math.abs(data[at] - data[at + 2]) > 100);
    return count / (width * height);
  }, drawFrame);

/** @param {string} name */
const gauge = async (name) =>
  (await status()).figures.find((figure) => figure.name === name)?.value ?? NaN;

test('every exhibit runs and is drawn', async () => {
  const titles = await page.locator('#exhibits button').allTextContents();
  assert.equal(titles.length, 14);
  for (const title of titles) {
    await press(title);
    await run(100);
    const share = await colourfulShare();
    await screenshot(title);
    assert.ok(share > 0.002, `${title} looks blank: ${share}`);
    if (title === 'Stack') assert.doesNotMatch(await text('#readout'), /joint/i);
    else assert.match(await text('#force'), /^[1-9][\d.]* k?N$/);
  }
});

test('the solver switch decides whether the chain holds', async () => {
  await press('Chain');
  await press('Wide');
  await run(60);
  const wide = await status();
  assert.deepEqual([wide.wide, wide.direct], [21, 0]);
  await press('Direct');
  await press('Reset');
  await run(60);
  const direct = await status();
  assert.deepEqual([direct.wide, direct.direct], [0, 21]);
  assert.ok(direct.gap < 1e-3 && wide.gap > 10 * direct.gap, `${direct.gap} and ${wide.gap} m`);
  await press('Auto');
});

test('switching solver wakes the sleeping beam, which Wide cannot hold', async () => {
  await press('Welded beam');
  await run(60);
  const asleep = await status();
  assert.equal(asleep.awake, 0);
  await press('Wide');
  await run(30);
  const wide = await status();
  assert.equal(wide.wide, 15);
  assert.ok(asleep.angle < 1e-3 && wide.angle > 0.01, `${asleep.angle} and ${wide.angle} rad`);
  await press('Auto');
});

test('the load slider sets the force on the weld, and the stiffness slider softens it', async () => {
  await press('Welded beam');
  await page.getByRole('slider').first().fill('200');
  await run(60);
  const rigid = await status();
  assert.ok(Math.abs(rigid.force / (9.81 * 2014) - 1) < 0.01, `${rigid.force} N`);
  await page.getByRole('slider').nth(1).fill('100');
  await run(30);
  assert.ok((await status()).angle > 0.01 + rigid.angle);
});

test('the stiffness slider goes from soft to stiff, and then to rigid', async () => {
  await press('Welded beam');
  const stiffness = slider('Joint stiffness');
  const reading = async () => [
    await stiffness.getAttribute('aria-valuetext'),
    (await status()).knobs[1],
  ];
  assert.equal(await stiffness.inputValue(), '200');
  assert.deepEqual(await reading(), ['rigid', 0]);
  await stiffness.press('ArrowLeft');
  assert.deepEqual(await reading(), ['60 Hz', 60]);
  await stiffness.press('Home');
  assert.deepEqual(await reading(), ['1 Hz', 1]);
  await stiffness.press('End');
  await press('Reset');
  assert.deepEqual(await reading(), ['rigid', 0]);
});

test('a broken joint is reported, and counted again after a load', async () => {
  await press('Welded beam');
  await slider('Joints break at').fill('0');
  await run(10);
  await show();
  assert.match(await text('#notice'), /^A joint broke at 0\.\d\d s$/);
  assert.match(await text('#broken'), /^[1-9]\d* of 15$/);
  const { broken } = await status();
  await press('Save');
  await press('Welded beam');
  await show();
  assert.ok(await page.locator('#broken').isHidden());
  await press('Load');
  assert.equal((await status()).broken, broken);
});

test('the mouse pulls a body with its stated strength, and lets go', async () => {
  await press('Welded beam');
  const eye = () => player.evaluate((p) => p.stage.camera.position.toArray());
  const before = await eye();
  const { x, y } = await onPage([3.05, 1.3, 0]);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y + 150);
  await run(60);
  const weight = 9.81 * 114;
  const { force } = await status();
  assert.ok(Math.abs(force / (weight + 2000) - 1) < 0.03, `${force} N`);
  await page.mouse.up();
  await run(60);
  assert.ok(Math.abs((await status()).force / weight - 1) < 0.01);
  assert.deepEqual(await eye(), before);
});

test('the Grab target stops at the floor, and can be taken from inside the bench', async () => {
  const glass = 13;
  const target = async () => {
    const shapes = await poses();
    const at = shapes.findIndex((value, i) => i % 13 === 1 && value === glass);
    return shapes.slice(at + 5, at + 8);
  };
  /** @param {number[]} point */
  const dragTo = async (point) => {
    const [from, to] = [await onPage(await target()), await onPage(point)];
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y);
    await run(50);
    await page.mouse.up();
    return target();
  };
  await press('Grab');
  // From square on, the target moves in the plane z = 0, which runs through the bench.
  await player.evaluate(({ stage }) => stage.lookFrom([0, 0.6, 5], [0, 0.6, 0]));
  const [x, y, z] = await dragTo([0.35, 0.4, 0]);
  assertNear(Math.hypot(x - 0.35, y - 0.4, z), 0, 0.1);
  assertNear((await dragTo([-0.8, -0.3, 0]))[1], 0.11, 0.005);
});

test('the keys drive the car', async () => {
  await press('Car');
  await runHolding(['w', 'ArrowRight'], 100);
  const [x, , z] = await followed();
  assert.ok(x < -1 && z > -12, `at ${x}, ${z}`);
});

test('the character jumps, and climbs the stairs', async () => {
  await press('Character');
  await run(5);
  const [, standing] = await followed();
  await page.keyboard.press('e');
  await run(28);
  assertNear((await followed())[1] - standing, 4.5 ** 2 / (2 * 9.81), 0.05);
  await run(32);
  await runHolding(['ArrowUp'], 110);
  const [x, y, z] = await followed();
  assertNear(x, 0, 0.01);
  assertNear(y - standing, 1.8, 0.01);
  assertNear(z, 2 - (3.5 * 110) / 60, 0.25);
});

test('the tank drives on its tracks, and turns left on the spot', async () => {
  await press('Tank');
  await runHolding(['w'], 60);
  assert.ok((await followed())[0] > 1.5);
  await press('Reset');
  const bearing = async () => {
    const [x, , z] = (await status()).heading ?? [];
    return Math.atan2(-z, x);
  };
  const start = await bearing();
  await runHolding(['a'], 70);
  assert.ok((await bearing()) - start > 0.2);
  const [x, , z] = await followed();
  assertNear(Math.hypot(x, z), 0, 0.5);
});

test('the block car holds together until it meets the wall', async () => {
  await press('Block car');
  await runHolding(['w'], 100);
  assert.equal((await status()).broken, 0);
  await runHolding(['w'], 50);
  assert.ok((await status()).broken > 10);
});

test('the tackle lifts its load with a quarter of its weight', async () => {
  await press('Block and tackle');
  await run(120);
  assertNear((await gauge('Pull on the rope')) / (200 * 9.81), 1 / 4, 0.04);
  await show();
  assert.match(await text('#gauges'), /Load's weight\s+1.96 kN\s+Pull on the rope\s+\d+ N/);

  // Too weak a winch lets the load down, and the rope stays on its sheaves.
  await slider('Winch cap').fill('0');
  await run(110);
  await slider('Winch cap').fill('200');
  await run(50);
  assertNear((await gauge('Pull on the rope')) / (200 * 9.81), 1 / 4, 0.04);
});

test('the stack bears a tonne, which sinks into it on Wide', async () => {
  await press('Stack');
  await run(60);
  const held = await gauge('Load has sunk');
  await press('Wide');
  await run(60);
  const sunk = await gauge('Load has sunk');
  assert.ok(Math.abs(held) < 0.005 && sunk > 0.02, `${held} and ${sunk} m`);
  await press('Auto');
});
