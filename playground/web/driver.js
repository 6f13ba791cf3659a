// Steering an exhibit, from the keys or from the pad on the screen.
import { buttonsIn } from './widgets.js';

export class Driver {
  /** What each key or pointer holds down: the value of one of the pad's buttons.
   * @type {Map<string | number, string>} */
  #held = new Map();
  /** Pressed since the last step, so that a short tap is not lost. @type {Set<string>} */
  #tapped = new Set();
  #buttons = buttonsIn('pad');

  constructor() {
    for (const button of this.#buttons) {
      button.onpointerdown = ({ pointerId }) => {
        button.setPointerCapture(pointerId);
        this.press(pointerId, button.value);
      };
      button.onpointerup = button.onpointercancel = ({ pointerId }) => this.release(pointerId);
      button.onkeydown = ({ code }) => {
        if (code === 'Space' || code === 'Enter') this.press(code, button.value);
      };
      // A long touch would open a menu.
      button.oncontextmenu = (event) => event.preventDefault();
    }
    addEventListener('keyup', ({ code }) => this.release(code));
    addEventListener('blur', () => [...this.#held.keys()].forEach((by) => this.release(by)));
  }

  /** @param {string | number} by a key's code or a pointer's id @param {string} control */
  press(by, control) {
    this.#held.set(by, control);
    this.#tapped.add(control);
    this.#light();
  }

  /** @param {string | number} by */
  release(by) {
    this.#held.delete(by);
    this.#light();
  }

  forgetTaps() {
    this.#tapped.clear();
  }

  #light() {
    const held = new Set(this.#held.values());
    for (const button of this.#buttons) button.classList.toggle('held', held.has(button.value));
  }

  /**
   * Comes before each step.
   * @param {import('./simulation.js').Simulation} simulation
   * @param {import('./simulation.js').Vector} ahead
   */
  steer(simulation, ahead) {
    const on = new Set([...this.#held.values(), ...this.#tapped]);
    /** @param {string} plus @param {string} minus */
    const axis = (plus, minus) => Number(on.has(plus)) - Number(on.has(minus));
    simulation.steer(axis('forward', 'back'), axis('left', 'right'), on.has('action'), ahead);
    this.forgetTaps();
  }
}
