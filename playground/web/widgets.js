// Small pieces of the page.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id of a row of buttons */
export const buttonsIn = (id) => [...byId(id).querySelectorAll('button')];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {Node[]} children
 */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties).append(...children);
  return made;
}

/** @param {HTMLElement} button @param {boolean} pressed */
export function setPressed(button, pressed) {
  button.setAttribute('aria-pressed', String(pressed));
}

/** @param {number} value */
export const rounded = (value) =>
  Math.abs(value) < 1e6 ? String(Number(value.toPrecision(3))) : value.toPrecision(2);

/** Such as "4.91 kN". @param {number} value @param {string} unit */
export function withPrefix(value, unit) {
  if (Math.abs(value) < 1e-9) return `0 ${unit}`;
  const thousands = Math.min(Math.floor(Math.log10(Math.abs(value)) / 3), 3);
  return `${rounded(value / 1000 ** thousands)} ${['n', 'µ', 'm', '', 'k', 'M', 'G'][thousands + 3]}${unit}`;
}

let noticeTimer = 0;

/** @param {string} text @param {boolean} [lasting] */
export function notify(text, lasting = false) {
  const notice = Object.assign(byId('notice'), { textContent: text, hidden: !text });
  clearTimeout(noticeTimer);
  if (!lasting) noticeTimer = window.setTimeout(() => (notice.hidden = true), 5000);
}
