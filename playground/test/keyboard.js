// The transport, and which control gets each key.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertNear,
  followed,
  openMeasured,
  page,
  player,
  poses,
  press,
  runHolding,
  slider,
  status,
  text,
} from './browser.js';

const paused = () => player.evaluate((p) => p.paused);
const focused = () => page.evaluate(() => document.activeElement?.id);

test('run, pause, step and reset', async () => {
  await page.getByRole('button', { name: 'Chain' }).click();
  const start = await poses();
  await press('Step');
  assertNear((await status()).time, 1 / 60, 1e-6);
  await press('Run');
  await page.waitForFunction('window.player.status.time > 0.1');
  // The mouse has left the focus on no button.
  await page.keyboard.press('Space');
  const { time } = await status();
  assert.ok(time > 0.1);
  await player.evaluate((p) => p.frame(0.1));
  assert.equal((await status()).time, time);
  assert.notDeepEqual(await poses(), start);
  await page.keyboard.press('r');
  assert.deepEqual(await poses(), start);
});

test('Space presses a focused button, and does not pause or run', async () => {
  await page.getByRole('button', { name: 'Direct' }).press('Space');
  assert.equal(await text('#solvers [aria-pressed=true]'), 'Direct');
  assert.ok(await paused());
  await press('Auto');
});

test('the scene list keeps the focus from one arrow key to the next', async () => {
  await openMeasured('weld');
  const { scene } = await status();
  await page.focus('#measured');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  assert.equal((await status()).scene, scene + 2);
  assert.equal(await focused(), 'measured');
});

test('driving keys move no slider and scroll nothing, and + and - move the slider', async () => {
  await press('Car');
  const { knobs } = await status();
  const scrolled = () => page.locator('aside').evaluate((panel) => panel.scrollTop);
  await slider('Cargo').focus();
  await runHolding(['ArrowUp', 'ArrowLeft', 'ArrowLeft'], 40);
  assert.ok((await followed())[2] > -13.5);
  assert.deepEqual((await status()).knobs, knobs);
  await page.keyboard.press('r');
  await page.keyboard.press('+');
  assert.ok((await status()).knobs[2] > knobs[2]);
  assert.ok(await page.locator('#slider-hint').isVisible());

  await page.getByRole('button', { name: 'Wrecking ball' }).focus();
  const before = await scrolled();
  await runHolding(['ArrowDown', 'ArrowDown'], 1);
  // Scrolling by key is animated, and starts with the next frame.
  await page.evaluate(async () => {
    for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
  });
  assert.equal(await scrolled(), before);
});

test('the keys turn and zoom the camera', async () => {
  const view = () =>
    player.evaluate(({ stage }) => [stage.orbit.getAzimuthalAngle(), stage.distance]);
  await press('Chain');
  const [angle, distance] = await view();
  await page.focus('#view');
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('+');
  const [turned, nearer] = await view();
  assertNear(turned - angle, 0.1, 1e-6);
  assertNear(nearer / distance, 0.9, 1e-6);
});
