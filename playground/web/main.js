// The page opens the scene named after its #, and starts paused if its address has ?paused.
import { connectPanel } from './panel.js';
import { Player } from './player.js';
import { loadSimulation } from './simulation.js';
import { Stage } from './stage.js';
import { byId, notify } from './widgets.js';

async function start() {
  const simulation = await loadSimulation('sinew.wasm');
  const named = () =>
    Math.max(
      simulation.scenes.findIndex(({ name }) => `#${name}` === location.hash),
      0,
    );
  const player = new Player(
    simulation,
    new Stage(/** @type {HTMLCanvasElement} */ (byId('view'))),
    named(),
  );
  player.paused = new URLSearchParams(location.search).has('paused');
  connectPanel(player);
  addEventListener('hashchange', () => player.open(named()));
  // For the browser's console, and for the tests.
  Object.assign(window, { player });

  for (let last = await new Promise(requestAnimationFrame); ;) {
    const now = await new Promise(requestAnimationFrame);
    player.frame((now - last) / 1000);
    last = now;
  }
}

start().catch((error) => {
  notify(`The playground has stopped. It needs WebGL 2 and WebAssembly SIMD. ${error}`, true);
  throw error;
});
