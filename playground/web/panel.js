// Connects the page's controls to the player.
import { usesKeys } from './input.js';
import { SIMD } from './simulation.js';
import { buttonsIn, byId, element, notify, setPressed, slider } from './widgets.js';

/** @typedef {import('./player.js').Player} Player */

const SLOW = 0.2;
const LARGEST_FILE = 64e6;
const MOUSE = { name: 'Mouse strength', unit: 'N', lower: 1, upper: 1e5 };

const measured = /** @type {HTMLSelectElement} */ (byId('measured'));

/** @param {Player} player */
function connectScenes(player) {
  player.simulation.scenes.forEach(({ name, exhibit }, scene) => {
    if (exhibit) {
      const onclick = () => start(scene);
      byId('exhibits').append(element('button', { textContent: exhibit.title, onclick }));
    } else {
      measured.append(element('option', { textContent: name, value: String(scene) }));
    }
  });
  measured.onchange = () => {
    start(Number(measured.value));
    measured.blur();
  };
  /** @param {number} scene */
  function start(scene) {
    if (player.ended) player.paused = false;
    player.open(scene);
  }
}

/** @param {Player} player */
function connectSwitches(player) {
  buttonsIn('solvers').forEach((button, solver) => {
    button.onclick = () => {
      player.simulation.setSolver(solver);
      player.changed();
    };
  });
  for (const button of buttonsIn('overlays')) {
    button.onclick = () => {
      player.overlays ^= Number(button.value);
      player.changed();
    };
  }
  byId('hash').onclick = () => {
    byId('hash').textContent = `Determinism hash ${player.simulation.determinismHash(SIMD.best)}`;
  };
}

/** @param {Player} player */
function connectTransport(player) {
  byId('pause').onclick = () => player.setPaused(!player.paused);
  byId('step').onclick = () => {
    player.step();
    player.setPaused(true);
  };
  byId('reset').onclick = () => {
    if (player.ended) player.paused = false;
    player.reset();
  };
  byId('slow').onclick = () => {
    player.speed = player.speed === 1 ? SLOW : 1;
    player.changed();
  };
  const shortcuts = new Map([
    ['Space', 'pause'],
    ['Period', 'step'],
    ['KeyR', 'reset'],
  ]);
  addEventListener('keydown', (event) => {
    const id = shortcuts.get(event.code);
    if (!id || event.ctrlKey || event.metaKey || event.altKey || usesKeys(event.target)) return;
    event.preventDefault();
    byId(id).click();
  });
}

/** @param {Player} player */
function connectSaves(player) {
  const picker = /** @type {HTMLInputElement} */ (byId('file'));
  /** @param {ArrayBuffer} file */
  const load = (file) => {
    const refusal = player.load(file);
    notify(refusal ? `Not loaded: ${refusal}` : `Loaded, at ${player.status.time.toFixed(2)} s`);
  };
  byId('save').onclick = () => {
    const file = player.simulation.save();
    Object.assign(byId('load'), { disabled: false, onclick: () => load(file) });
    notify(`Saved ${Math.ceil(file.byteLength / 1000)} kB`);
  };
  byId('export').onclick = () => {
    const href = URL.createObjectURL(new Blob([player.simulation.save()]));
    element('a', { href, download: `${player.info.name}.sinew` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  };
  byId('import').onclick = () => picker.click();
  picker.onchange = async () => {
    const file = picker.files?.[0];
    if (file && file.size > LARGEST_FILE) notify('Not loaded: the file is too large for a scene');
    else if (file) load(await file.arrayBuffer());
    picker.value = '';
  };
}

/** @param {Player} player */
function refresh(player) {
  const { info, status, simulation, dragger } = player;
  buttonsIn('exhibits').forEach((button, i) => setPressed(button, i === status.scene));
  buttonsIn('solvers').forEach((button, i) => setPressed(button, i === status.solver));
  for (const button of buttonsIn('overlays')) {
    setPressed(button, (player.overlays & Number(button.value)) !== 0);
  }
  setPressed(byId('slow'), player.speed !== 1);
  measured.value = info.exhibit ? '' : String(status.scene);
  byId('pause').textContent = player.paused ? 'Run' : 'Pause';
  byId('summary').textContent = info.summary;
  const knobs = (info.exhibit?.knobs ?? []).map((knob, i) =>
    slider(knob, status.knobs[i], (value) => simulation.turnKnob(i, value)),
  );
  const strength = slider(MOUSE, dragger.strength, (value) => (dragger.strength = value));
  byId('knobs').replaceChildren(...knobs, strength);
  history.replaceState(null, '', `#${info.name}`);
  if (status.error) notify(`The scene has stopped: ${status.error}`);
}

/** @param {Player} player */
export function connectPanel(player) {
  connectScenes(player);
  connectSwitches(player);
  connectTransport(player);
  connectSaves(player);
  player.addEventListener('change', () => refresh(player));
  refresh(player);
}
