// What every screen is built of. Values become text or attributes, and are never parsed as HTML.
import { shell } from "./state.js";
import htm from "./vendor/htm.js";
import { h } from "./vendor/preact.js";

export const html = htm.bind(h);

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
export const number = (value) => value.toLocaleString("en");
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
export const spoken = (name) => name.replaceAll("_", " ");
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");
export const word = (text) => html`<bdi>${text}</bdi>`;
export const key = (name) => html`<kbd aria-hidden="true">${name}</kbd>`;

// Offsets count code points, as Python does, whereas a string here counts UTF-16 units.
export function slicer(text) {
  const points = /[\ud800-\udfff]/.test(text) ? [...text] : null;
  return (start, end) => (points ? points.slice(start, end).join("") : text.slice(start, end));
}

// The server's messages put options and commands in backticks. One may open with a file's name, which keeps its case.
export const message = (text) =>
  (/^\S*\.\w+[:,]/.test(text) ? text : capital(text)).split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

export const Failure = ({ error, retry, children }) => error && html`
  <div class="failure" role="alert">
    <p>${message(error.message)}</p>
    <div class="row">${children}${retry && html`<button type="button" onClick=${() => retry()}>Try again</button>`}</div>
  </div>`;

export const Waiting = ({ children }) => html`<p class="waiting" role="status">${children}</p>`;

export const Empty = ({ title, children }) => html`<div class="empty"><h2>${title}</h2>${children}</div>`;

export const Field = ({ label, hint, children }) =>
  html`<label class="field"><span>${label}</span>${children}${hint && html`<small>${hint}</small>`}</label>`;

export const Meter = ({ share }) => html`<div class="meter"><i style=${{ "--share": share }} /></div>`;

// The attributes that tie a control to a field of the state.
export const bound = (state, name, then) => ({
  name,
  value: state[name],
  onInput(event) {
    state[name] = event.target.value;
    then?.();
  },
});

export function debounce(action, milliseconds) {
  let timer;
  const later = () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
  return Object.assign(later, { cancel: () => clearTimeout(timer) });
}

const hideToastSoon = debounce(() => (shell.toast = null), 6000);

export function toast(...content) {
  shell.toast = content;
  hideToastSoon();
}

export const isTyping = ({ target }) => target.matches("textarea, select, input:not([type=checkbox], [type=radio])");

// Names the key of a shortcut, or gives null if the key is meant for a control or for the browser.
export function shortcut(event) {
  const isPress = event.key === "Enter" && event.target.matches("button, a, summary");
  if (isPress || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return null;
  return event.key.length === 1 ? event.key.toLowerCase() : `${event.shiftKey ? "Shift+" : ""}${event.key}`;
}

// A handler that makes a group one tab stop, within which the arrow keys move.
export const roving = (selector) => (event) => {
  if (!event.target.matches(selector)) return;
  const items = [...event.currentTarget.querySelectorAll(selector)];
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (step) items[items.indexOf(event.target) + step]?.focus();
  else if (event.key === " " || event.key === "Enter") event.target.click();
  else return;
  event.preventDefault();
};
