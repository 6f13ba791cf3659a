// A measured scene's figures against their bounds.
import { SOLVER } from './simulation.js';
import { byId, element } from './widgets.js';

/** @typedef {import('./simulation.js').Quantity} Quantity */
/** @typedef {import('./simulation.js').SceneInfo} SceneInfo */
/** @typedef {import('./simulation.js').Status} Status */

const MET = { className: 'met', mark: '✓', title: 'Within its bound' };
const MISSED = { className: 'missed', mark: '✗', title: 'Out of bounds' };
const UNJUDGED = { className: '', mark: '', title: '' };

/** @param {Quantity} figure */
const meets = ({ value, lower, upper }) => value !== undefined && value >= lower && value <= upper;

/** Rounding noise shows as 0. @param {number} value @param {number} digits */
const spelt = (value, digits) => String(Number(Number(value.toFixed(6)).toPrecision(digits)));

/** @param {Quantity} figure */
function boundText({ lower, upper }) {
  const [from, to] = [spelt(lower, 5), spelt(upper, 5)];
  if (lower === upper) return to;
  if (upper === Infinity) return `≥ ${from}`;
  return lower === 0 || lower === -Infinity ? `≤ ${to}` : `${from} to ${to}`;
}

/** @param {Quantity} figure @param {boolean} judged */
function figureRow(figure, judged) {
  const { name, unit, value } = figure;
  const { className, mark, title } = !judged ? UNJUDGED : meets(figure) ? MET : MISSED;
  return element(
    'tr',
    {},
    element('td', { textContent: mark, className, title }),
    element('th', { textContent: unit ? `${name}, ${unit}` : name, scope: 'row' }),
    element('td', { textContent: value === undefined ? '…' : spelt(value, 4), className }),
    element('td', { textContent: boundText(figure) }),
  );
}

/** @param {SceneInfo} info @param {Status} status */
function verdict({ seconds }, { disturbed, ended, figures }) {
  if (disturbed) return { className: '', textContent: 'Disturbed. Reset to have it judged.' };
  if (!ended) return { className: '', textContent: `To be judged at ${seconds} s` };
  const misses = figures.filter((figure) => !meets(figure)).length;
  const { className, mark } = misses ? MISSED : MET;
  const outcome = misses ? `${misses} of ${figures.length} out of bounds` : 'All within bounds';
  return { className, textContent: `${mark} ${outcome} at ${seconds} s` };
}

/** @param {SceneInfo} info @param {Status} status */
function forcedSolverNote({ hasWideBounds }, { solver, substeps }) {
  if (solver === SOLVER.auto) return '';
  if (solver === SOLVER.direct) return 'Direct is forced, and may miss bounds that are for Auto.';
  return hasWideBounds
    ? `Wide is forced, on ${substeps} substeps and against bounds of its own.`
    : 'Wide is forced. These bounds are for Auto, and under load misses are expected.';
}

/** @param {SceneInfo} info @param {Status} status */
export function showVerdict(info, status) {
  byId('judgement').hidden = Boolean(info.exhibit);
  if (info.exhibit) return;
  const judged = status.ended && !status.disturbed;
  Object.assign(byId('verdict'), verdict(info, status));
  const note = forcedSolverNote(info, status);
  Object.assign(byId('forced'), { textContent: note, hidden: !note });
  byId('figures').replaceChildren(...status.figures.map((figure) => figureRow(figure, judged)));
}
