// One server, one headless Chromium and one page for all the tests, and ways to work the page.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { after, afterEach } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const { CHROMIUM, OUTPUT } = process.env;

const script = fileURLToPath(new URL('../serve.js', import.meta.url));
const server = spawn(process.execPath, [script, `${OUTPUT}/site`, '0']);
process.on('exit', () => server.kill());
export const address = String(await once(server.stdout, 'data')).match(/http\S+/)?.[0] ?? '';
export const browser = await chromium.launch({
  executablePath: CHROMIUM,
  args: ['--enable-unsafe-swiftshader', '--disable-quic'],
});
after(async () => {
  await browser.close();
  server.kill();
});

/** Small, because it is drawn in software. */
const DESKTOP = { width: 1000, height: 600 };

/** Errors in the page. A test fails if it leaves any. @type {string[]} */
const faults = [];
export const page = await browser.newPage({ viewport: DESKTOP });
page.setDefaultTimeout(120000);
page.on('pageerror', (error) => faults.push(String(error)));
page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
await page.route(
  (url) => url.protocol !== 'blob:' && !url.href.startsWith(address),
  (route) => {
    faults.push(`asked for ${route.request().url()}`);
    return route.abort();
  },
);
afterEach(() => assert.deepEqual(faults.splice(0), []));

// The page stays paused and is stepped by hand, so that nothing depends on the machine's speed.
await page.goto(`${address}?paused`);
export const player =
  /** @type {import('playwright-core').JSHandle<import('../web/player.js').Player>} */ (
    await page.waitForFunction('window.player')
  );

/** Drawing in software takes most of the tests' time, so a frame is drawn only by this function. */
export const drawFrame = await player.evaluateHandle((p) => {
  const render = p.stage.render.bind(p.stage);
  const skip = () => void (p.stage.stale = false);
  p.stage.render = skip;
  return () => {
    Object.assign(p.stage, { render, stale: true });
    p.frame(0);
    p.stage.render = skip;
  };
});

export const screen = await page.context().newCDPSession(page);

export const status = () => player.evaluate((p) => p.simulation.status());
export const poses = () => player.evaluate((p) => [...p.simulation.shapes()]);

/** @param {string} name */
export const press = (name) =>
  page.getByRole('button', { name, exact: true }).dispatchEvent('click');

/** @param {number} steps */
export async function run(steps) {
  const { error } = await player.evaluate((p, count) => {
    for (let i = 0; i < count; i++) p.step();
    return p.status;
  }, steps);
  assert.equal(error, '');
}

/** Refreshes the page's figures now, without waiting for a frame. */
export const show = () => player.evaluate((p) => p.frame(0));

/** @param {string} selector */
export const text = (selector) => page.locator(selector).innerText();

/** @param {string} name */
export const slider = (name) => page.getByRole('slider', { name, exact: true });

/** @param {string} label */
export const openMeasured = (label) => page.selectOption('#measured', { label });

/** @param {string} name */
export const screenshot = (name) => page.screenshot({ path: `${OUTPUT}/screenshots/${name}.png` });

/** Where the body that the camera follows is. */
export const followed = async () => (await status()).followed ?? [];

/** @param {string[]} keys @param {number} steps */
export async function runHolding(keys, steps) {
  for (const key of keys) await page.keyboard.down(key);
  await run(steps);
  for (const key of keys) await page.keyboard.up(key);
}

/** Where a point of the scene is on the page. @param {number[]} point */
export const onPage = (point) =>
  player.evaluate(({ stage: { camera, canvas } }, [x, y, z]) => {
    const box = canvas.getBoundingClientRect();
    camera.updateMatrixWorld();
    const seen = camera.position.clone().set(x, y, z).project(camera);
    return {
      x: box.x + (box.width * (1 + seen.x)) / 2,
      y: box.y + (box.height * (1 - seen.y)) / 2,
    };
  }, point);

/** @param {number} value @param {number} expected @param {number} tolerance */
export function assertNear(value, expected, tolerance) {
  assert.ok(Math.abs(value - expected) <= tolerance, `${value} is not ${expected} ± ${tolerance}`);
}
