// The live figures.
import { showVerdict } from './verdict.js';
import { byId, element, rounded, withPrefix } from './widgets.js';

/** @typedef {import('./simulation.js').Status} Status */

const HISTORY = 220;

class Chart {
  /** @type {number[]} */
  values = [];

  /** @param {string} id @param {string} color @param {number} least the smallest full scale */
  constructor(id, color, least) {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId(id));
    this.color = color;
    this.least = least;
  }

  /** @param {number} value */
  add(value) {
    if (this.values.push(value) > HISTORY) this.values.shift();
  }

  draw() {
    const { width, height } = this.canvas;
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
    const top = Math.max(this.least, ...this.values);
    const start = width * (1 - (this.values.length - 1) / (HISTORY - 1));
    pen.clearRect(0, 0, width, height);
    pen.beginPath();
    this.values.forEach((value, i) => {
      pen.lineTo(start + (i * width) / (HISTORY - 1), height - 2 - ((height - 5) * value) / top);
    });
    Object.assign(pen, { strokeStyle: this.color, fillStyle: `${this.color}30`, lineWidth: 3 });
    pen.stroke();
    pen.lineTo(width, height);
    pen.lineTo(start, height);
    pen.fill();
  }
}

/** What an exhibit measures, and the speed of what it follows. @param {Status} status */
function gauges({ figures, speed }) {
  const texts = figures.map(({ name, unit, value }) => [name, withPrefix(value ?? 0, unit)]);
  if (speed !== undefined) texts.push(['Speed', `${speed.toFixed(1)} m/s`]);
  return texts.map(([name, text]) =>
    element('div', {}, element('span', { textContent: name }), element('b', { textContent: text })),
  );
}

export class Readout {
  #force = new Chart('force-chart', '#ff8a3d', 1);
  #gap = new Chart('gap-chart', '#4cc9f0', 1e-3);
  /** Milliseconds for a step, smoothed, since a browser's clock is coarse. */
  #cost = 0;

  clear() {
    this.#force.values = [];
    this.#gap.values = [];
    this.#cost = 0;
  }

  /** @param {Status} status @param {number} milliseconds that the step took */
  record(status, milliseconds) {
    this.#force.add(status.force);
    this.#gap.add(status.gap);
    this.#cost += (milliseconds - this.#cost) / Math.min(this.#force.values.length, 60);
  }

  /** @param {import('./simulation.js').SceneInfo} info @param {Status} status */
  show(info, status) {
    const degrees = (status.angle * 180) / Math.PI;
    const solved = status.direct + status.wide > 0;
    const texts = {
      force: withPrefix(status.force, 'N'),
      gap: withPrefix(status.gap, 'm'),
      torque: withPrefix(status.torque, 'N m'),
      angle: `${rounded(Number(degrees.toFixed(5)))}°`,
      paths: solved ? `${status.direct} direct, ${status.wide} wide` : `${status.joints} at rest`,
      broken: `${status.broken} of ${status.joints}`,
      awake: `${status.awake} of ${status.bodies}`,
      cost: `${this.#cost.toFixed(2)} ms`,
      time: `${status.time.toFixed(2)} s`,
    };
    for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
    byId('joints').hidden = status.joints === 0;
    byId('breaks').hidden = status.broken === 0;
    byId('gauges').replaceChildren(...(info.exhibit ? gauges(status) : []));
    showVerdict(info, status);
    this.#force.draw();
    this.#gap.draw();
  }
}
