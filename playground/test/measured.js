// The measured scenes and their judgement.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  drawFrame,
  openMeasured,
  page,
  player,
  press,
  run,
  show,
  status,
  text,
} from './browser.js';

/** @param {number} column */
const cells = (column) => page.locator(`#figures tr > :nth-child(${column})`).allTextContents();

async function runToEnd() {
  await run(await player.evaluate((p) => Math.round(p.info.seconds / p.status.dt)));
  await show();
}

test('every measured scene opens in view and steps', async () => {
  const names = await page.locator('#measured option:enabled').allTextContents();
  assert.ok(names.length >= 40);
  for (const name of names) {
    await openMeasured(name);
    const { hash, x, y, error } = await player.evaluate((p, draw) => {
      p.stage.camera.updateMatrixWorld();
      const corner = p.stage.cast.bounds().max.project(p.stage.camera);
      for (let i = 0; i < 3; i++) p.step();
      draw();
      return { hash: location.hash, x: corner.x, y: corner.y, error: p.status.error };
    }, drawFrame);
    assert.deepEqual([hash, error], [`#${name}`, '']);
    assert.ok(Math.abs(x) < 1 && Math.abs(y) < 1, `${name} is out of view`);
  }
});

test('each figure has its bound, and a tick once it is judged', async () => {
  await openMeasured('breaking-post');
  await show();
  assert.deepEqual(await cells(4), ['99.75 to 100.25', '90 to 105']);
  assert.deepEqual(await cells(1), ['', '']);
  await runToEnd();
  assert.deepEqual(await cells(1), ['✓', '✓']);
  assert.equal(await text('#verdict'), '✓ All within bounds at 0.25 s');
});

test('a scene pauses at its end, and running on does not change the judgement', async () => {
  await openMeasured('rope-capstan');
  const pausedAtEnd = await player.evaluate((p) => {
    p.setPaused(false);
    while (!p.status.ended) p.step();
    return p.paused;
  });
  assert.ok(pausedAtEnd);
  await player.evaluate((p) => p.setPaused(true));
  await show();
  const judged = await text('#judgement');
  assert.match(judged, /^✓ All within bounds/);
  await run(180);
  await show();
  assert.equal(await text('#judgement'), judged);
});

test('a forced solver starts the scene again, and says what to expect', async () => {
  await openMeasured('cantilever');
  await run(5);
  assert.ok(await page.locator('#forced').isHidden());
  await press('Wide');
  assert.equal((await status()).time, 0);
  await runToEnd();
  assert.match(await text('#forced'), /misses are expected/);
  assert.match(await text('#verdict'), /^✗ \d of \d out of bounds/);
  assert.ok((await cells(1)).includes('✗'));

  await openMeasured('weld');
  await runToEnd();
  assert.match(await text('#forced'), /on 8 substeps and against bounds of its own/);
  assert.match(await text('#verdict'), /^✓/);
  await press('Auto');
});

test('a loaded scene is not judged', async () => {
  await openMeasured('breaking-post');
  await press('Save');
  await press('Load');
  await runToEnd();
  assert.match(await text('#verdict'), /^Disturbed/);
  assert.deepEqual(await cells(1), ['', '']);
});
