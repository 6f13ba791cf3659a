// A labelled slider. Its scale is logarithmic, or quadratic if it starts at 0.
import { element, rounded, withPrefix } from './widgets.js';

const NOTCHES = 200;

/** The value of the last notch of a slider that ends rigid. */
const RIGID = 0;

export class Slider {
  #quantity;
  /** The notch of the quantity's upper end. */
  #top;
  #input = element('input', { type: 'range', max: String(NOTCHES) });
  #reading = element('b', { ariaHidden: 'true' });

  /**
   * @param {import('./simulation.js').Quantity} quantity
   * @param {(value: number) => void} changed
   */
  constructor(quantity, changed) {
    this.#quantity = quantity;
    this.#top = quantity.endsRigid ? NOTCHES - 1 : NOTCHES;
    const name = element('span', { textContent: quantity.name });
    this.label = element('label', {}, name, this.#input, this.#reading);
    this.#input.addEventListener('input', () => {
      const value = this.#valueAt(this.#input.valueAsNumber);
      this.#spell(value);
      changed(value);
    });
  }

  /** @param {number} notch */
  #valueAt(notch) {
    if (notch > this.#top) return RIGID;
    const { lower, upper } = this.#quantity;
    const share = notch / this.#top;
    const value = lower > 0 ? lower * (upper / lower) ** share : upper * share ** 2;
    return Number(value.toPrecision(2));
  }

  /** @param {number} value */
  #notchOf(value) {
    if (this.#isRigid(value)) return NOTCHES;
    const { lower, upper } = this.#quantity;
    const share =
      lower > 0 ? Math.log(value / lower) / Math.log(upper / lower) : Math.sqrt(value / upper);
    return this.#top * share;
  }

  /** @param {number} value */
  #isRigid(value) {
    return this.#quantity.endsRigid && value === RIGID;
  }

  /** @param {number} value */
  #spell(value) {
    const { unit } = this.#quantity;
    const amount = unit === 'N' ? withPrefix(value, unit) : `${rounded(value)} ${unit}`;
    const text = this.#isRigid(value) ? 'rigid' : amount;
    this.#reading.textContent = this.#input.ariaValueText = text;
  }

  /** @param {number} value */
  show(value) {
    this.#input.valueAsNumber = this.#notchOf(value);
    this.#spell(value);
  }
}
