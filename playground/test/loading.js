// Loading the module, a scene by its address, and a save.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { SIMD } from '../web/simulation.js';
import {
  address,
  assertNear,
  browser,
  page,
  player,
  poses,
  press,
  run,
  status,
  text,
} from './browser.js';

test('the determinism hash equals the native one, with and without SIMD', async () => {
  for (const simd of [SIMD.portable, SIMD.wasm]) {
    const hash = await player.evaluate((p, kernels) => p.simulation.determinismHash(kernels), simd);
    assert.equal(hash, process.env.NATIVE_HASH?.match(/[0-9a-f]{16}/)?.[0]);
  }
  await run(1);
  assert.equal((await status()).simd, SIMD.wasm);
});

const WITHOUT_WEBGL = `{
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind) {
    return kind === '2d' ? getContext.call(this, kind) : null;
  };
}`;

/** What another page says when it cannot start. @param {(other: import('playwright-core').Page) => Promise<unknown>} spoil */
async function complaint(spoil) {
  const other = await browser.newPage();
  await spoil(other);
  await other.goto(address);
  const said = await other.getByText('The playground has stopped').innerText();
  await other.close();
  return said;
}

test('a page that cannot start names the cause', async () => {
  const missing = await complaint((other) =>
    other.route('**/sinew.wasm', (route) => route.fulfill({ status: 404 })),
  );
  assert.match(missing, /sinew.wasm could not be fetched: the server answered 404/);
  assert.doesNotMatch(missing, /WebGL/);
  const blind = await complaint((other) => other.addInitScript(WITHOUT_WEBGL));
  assert.match(blind, /needs WebGL 2/);
});

test('the address takes a name or a title, and says if it is neither', async () => {
  /** @param {string} hash */
  const visit = async (hash) => {
    await page.evaluate(
      (next) =>
        new Promise((resolve) => {
          addEventListener('hashchange', () => resolve(null), { once: true });
          location.hash = next;
        }),
      hash,
    );
    return player.evaluate(({ info }) => info.exhibit?.title ?? info.name);
  };
  assert.equal(await visit('grab'), 'Grab');
  assert.equal(await visit('welded-beam'), 'Welded beam');
  assert.equal(await visit('car'), 'car');
  assert.equal(await visit('nonsense'), 'Wrecking ball');
  assert.match(await text('#notice'), /no scene called “nonsense”/);
});

test('a save goes on bit for bit, from memory or from a file, which opens paused', async () => {
  await press('Wrecking ball');
  await page.getByRole('slider').nth(1).fill('110');
  await run(70);
  await press('Save');
  const download = page.waitForEvent('download');
  await press('Export');
  const buffer = await readFile(await (await download).path());
  await run(60);
  const expected = await poses();

  await press('Load');
  await run(60);
  assert.deepEqual(await poses(), expected);

  await press('Gearbox');
  await press('Run');
  await page.setInputFiles('#file', { name: 'saved.sinew', mimeType: '', buffer });
  await page.waitForURL(/#demolition$/);
  assert.equal(await text('#pause'), 'Run');
  assertNear((await status()).time, 70 / 60, 1e-6);
  await run(60);
  assert.deepEqual(await poses(), expected);

  const half = buffer.subarray(0, buffer.length / 2);
  await page.setInputFiles('#file', { name: 'half.sinew', mimeType: '', buffer: half });
  await page.getByText('Not loaded: sn_world_load').waitFor();
  assert.deepEqual(await poses(), expected);
});
