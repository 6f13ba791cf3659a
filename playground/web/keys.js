// Who gets each key: the focused control, the exhibit that is steered, the transport or the camera.
import { byId } from './widgets.js';

/** @typedef {import('./player.js').Player} Player */

const STEERING = new Map(
  Object.entries({
    forward: ['ArrowUp', 'KeyW'],
    back: ['ArrowDown', 'KeyS'],
    left: ['ArrowLeft', 'KeyA'],
    right: ['ArrowRight', 'KeyD'],
    action: ['ShiftLeft', 'ShiftRight', 'KeyE'],
  }).flatMap(([control, codes]) => codes.map((code) => [code, control])),
);

const TRANSPORT = new Map([
  ['Space', 'pause'],
  ['Period', 'step'],
  ['KeyR', 'reset'],
]);

/** In radians, to the left and upwards. */
const CAMERA_TURNS = new Map([
  ['ArrowLeft', [0.1, 0]],
  ['ArrowRight', [-0.1, 0]],
  ['ArrowUp', [0, 0.1]],
  ['ArrowDown', [0, -0.1]],
]);

/** By character, not by place on the keyboard. */
const SIGNS = new Map([
  ['+', 1],
  ['=', 1],
  ['-', -1],
]);

const ZOOM_STEP = 0.9;
const SLIDER_STEP = 4;

/** @param {Player} player @param {KeyboardEvent} event @returns {boolean} whether it was taken */
function take(player, { code, key, target, repeat }) {
  if (target instanceof HTMLSelectElement) return false;
  if (code === 'Space' && target instanceof HTMLButtonElement) return false;
  const { orbit, canvas } = player.stage;
  const control = STEERING.get(code);
  const button = TRANSPORT.get(code);
  const turn = CAMERA_TURNS.get(code);
  const sign = SIGNS.get(key);
  if (control && player.steered) {
    player.driver.press(code, control);
  } else if (button) {
    if (!repeat || button === 'step') byId(button).click();
  } else if (sign && target instanceof HTMLInputElement) {
    target.valueAsNumber += sign * SLIDER_STEP;
    target.dispatchEvent(new Event('input'));
  } else if (sign) {
    orbit.dollyIn(ZOOM_STEP ** sign);
  } else if (turn && (target === canvas || target === document.body)) {
    orbit.rotateLeft(turn[0]);
    orbit.rotateUp(turn[1]);
  } else {
    return false;
  }
  return true;
}

/** @param {Player} player */
export function connectKeys(player) {
  addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (take(player, event)) event.preventDefault();
  });
  // After the mouse presses a button, Space should pause and not press it again. The view lets go
  // of the focus too, or the next key would light its focus ring.
  addEventListener('click', ({ target, detail }) => {
    const letsGo = target instanceof HTMLButtonElement || target instanceof HTMLCanvasElement;
    if (detail > 0 && letsGo) target.blur();
  });
}
