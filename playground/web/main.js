// The page opens the scene named after its #, and starts paused if its address has ?paused.
import { connectKeys } from './keys.js';
import { connectPanel } from './panel.js';
import { Player } from './player.js';
import { loadSimulation } from './simulation.js';
import { Stage } from './stage.js';
import { byId, notify } from './widgets.js';

/**
 * A scene goes by its name, and an exhibit also by its title, with hyphens for spaces.
 * @param {import('./simulation.js').SceneInfo[]} scenes
 */
function sceneInAddress(scenes) {
  const wanted = location.hash.slice(1).toLowerCase();
  const found = [
    scenes.findIndex(({ name }) => name === wanted),
    scenes.findIndex(({ exhibit }) => exhibit?.title.toLowerCase().replaceAll(' ', '-') === wanted),
  ].find((scene) => scene >= 0);
  const complaint = wanted && found === undefined ? `There is no scene called “${wanted}”.` : '';
  return { scene: found ?? 0, complaint };
}

async function start() {
  const simulation = await loadSimulation('sinew.wasm');
  const stage = new Stage(/** @type {HTMLCanvasElement} */ (byId('view')));
  const first = sceneInAddress(simulation.scenes);
  const player = new Player(simulation, stage, first.scene);
  notify(first.complaint);
  player.paused = new URLSearchParams(location.search).has('paused');
  connectPanel(player);
  connectKeys(player);
  addEventListener('hashchange', () => {
    const { scene, complaint } = sceneInAddress(simulation.scenes);
    player.open(scene);
    notify(complaint);
  });
  document.body.classList.add('running');
  // For the browser's console, and for the tests.
  Object.assign(window, { player });

  for (let last = await new Promise(requestAnimationFrame); ;) {
    const now = await new Promise(requestAnimationFrame);
    player.frame((now - last) / 1000);
    last = now;
  }
}

start().catch((error) => {
  document.body.classList.remove('running');
  notify(`The playground has stopped. ${error.message}`, true);
  throw error;
});
