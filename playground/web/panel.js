// Connects the page's controls to the player.
import { SIMD } from './simulation.js';
import { Slider } from './slider.js';
import { buttonsIn, byId, element, notify, setPressed } from './widgets.js';

/** @typedef {import('./player.js').Player} Player */

const SLOW = 0.2;
const LARGEST_FILE = 64e6;
const PULL = { name: 'Drag strength', unit: 'N', lower: 1, upper: 1e5 };

const measured = /** @type {HTMLSelectElement} */ (byId('measured'));

/** @param {Player} player */
function connectScenes(player) {
  player.simulation.scenes.forEach(({ name, exhibit }, scene) => {
    if (exhibit) {
      const onclick = () => player.open(scene);
      byId('exhibits').append(element('button', { textContent: exhibit.title, onclick }));
    } else {
      measured.append(element('option', { textContent: name, value: String(scene) }));
    }
  });
  measured.onchange = () => player.open(Number(measured.value));
}

/** @param {Player} player */
function connectSwitches(player) {
  buttonsIn('solvers').forEach((button, solver) => {
    button.onclick = () => player.setSolver(solver);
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
  byId('reset').onclick = () => player.reset();
  byId('slow').onclick = () => {
    player.speed = player.speed === 1 ? SLOW : 1;
    player.changed();
  };
}

/** @param {Player} player */
function connectSaves(player) {
  const picker = /** @type {HTMLInputElement} */ (byId('file'));
  /** @param {ArrayBuffer} file */
  const load = (file) => {
    const refusal = player.load(file);
    notify(refusal ? `Not loaded: ${refusal}` : `Loaded, at ${player.status.time.toFixed(2)} s`);
    return !refusal;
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
    else if (file && load(await file.arrayBuffer())) player.setPaused(true);
    picker.value = '';
  };
}

/** Sliders last as long as their scene is open, so that one can keep the focus.
 * @param {Player} player */
function connectSliders(player) {
  const { simulation, dragger } = player;
  const strength = new Slider(PULL, (value) => (dragger.strength = value));
  /** @type {Slider[]} */
  let knobs = [];
  let scene = -1;
  player.addEventListener('change', () => {
    if (scene !== player.status.scene) {
      scene = player.status.scene;
      knobs = (player.info.exhibit?.knobs ?? []).map(
        (knob, i) => new Slider(knob, (value) => simulation.turnKnob(i, value)),
      );
      byId('knobs').replaceChildren(...[...knobs, strength].map(({ label }) => label));
    }
    knobs.forEach((knob, i) => knob.show(player.status.knobs[i]));
    strength.show(dragger.strength);
  });
}

/** @param {Player} player */
function refresh(player) {
  const { info, status } = player;
  buttonsIn('exhibits').forEach((button, i) => setPressed(button, i === status.scene));
  buttonsIn('solvers').forEach((button, i) => setPressed(button, i === status.solver));
  for (const button of buttonsIn('overlays')) {
    setPressed(button, (player.overlays & Number(button.value)) !== 0);
  }
  setPressed(byId('slow'), player.speed !== 1);
  measured.value = info.exhibit ? '' : String(status.scene);
  byId('pause').textContent = player.paused ? 'Run' : 'Pause';
  if (byId('summary').textContent !== info.summary) {
    byId('summary').textContent = info.summary;
    // On a phone the exhibits are one row, which scrolls.
    buttonsIn('exhibits')[status.scene]?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }
  const action = info.exhibit?.action ?? '';
  document.body.classList.toggle('steered', player.steered);
  byId('action').textContent = action;
  byId('action-hint').textContent = action.toLowerCase();
  history.replaceState(null, '', `#${info.name}`);
  if (status.error) notify(`The scene has stopped: ${status.error}`);
}

/** @param {Player} player */
export function connectPanel(player) {
  connectScenes(player);
  connectSwitches(player);
  connectTransport(player);
  connectSaves(player);
  connectSliders(player);
  player.addEventListener('change', () => refresh(player));
  player.changed();
}
