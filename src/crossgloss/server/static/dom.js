// Builds the page from elements and text nodes. No string is ever parsed as HTML.

export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  const shown = children.flat(Infinity).filter((child) => child != null && child !== false);
  element.replaceChildren(...shown);
  return element;
}

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
export const number = (value) => value.toLocaleString("en");
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
export const spoken = (name) => name.replaceAll("_", " ");
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const key = (name) => h("kbd", { "aria-hidden": true }, name);
export const isTyping = ({ target }) =>
  target.isContentEditable || target.matches("textarea, select, input:not([type=checkbox], [type=range])");

export function submitOnEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}

// Offsets count code points, as Python does, whereas a string here counts UTF-16 units.
export function slicer(text) {
  const points = /[\ud800-\udfff]/.test(text) ? [...text] : null;
  return (start, end) => (points ? points.slice(start, end).join("") : text.slice(start, end));
}

// The server's messages put options and commands in backticks.
export const message = (text) =>
  capital(text).split("`").map((part, index) => (index % 2 ? h("code", null, part) : part));

export const failure = (error, retry) =>
  h(".failure", { role: "alert" },
    h("p", null, message(error.message)),
    retry && h("button", { type: "button", onclick: retry }, "Try again"));

export const waiting = (text) => h("p.waiting", { role: "status" }, text);

export const empty = (title, ...rest) => h(".empty", null, h("h2", null, title), rest);

export function debounce(action, milliseconds) {
  let timer;
  const later = () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
  return Object.assign(later, { cancel: () => clearTimeout(timer) });
}

let toastTimer;

export function toast(...content) {
  const element = fill(document.getElementById("toast"), h("p", null, content));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), 5000);
}

// Resolves with what `submit` returns, or with undefined if the dialog is dismissed.
// If `submit` fails, the dialog stays open with what was typed, and shows why.
export function dialog({ title, body, action, submit = () => true, cancel = "Cancel" }) {
  const problem = h("div");
  const confirm = action && h("button.primary", null, action);
  const form = h("form", { method: "dialog" },
    h("h2", { id: "dialog-title" }, title), body, problem,
    h("footer", null, cancel && h("button", { type: "button", onclick: () => box.close() }, cancel), confirm));
  const box = document.body.appendChild(h("dialog", { "aria-labelledby": "dialog-title" }, form));
  let result;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (!confirm || form.ariaBusy === "true") return;
    form.ariaBusy = true;
    try {
      result = await submit(Object.fromEntries(new FormData(form)));
      box.close();
    } catch (error) {
      fill(problem, failure(error));
    }
    form.ariaBusy = false;
  };
  box.showModal();
  form.querySelector("input[type=text], input[type=number]")?.select();
  return new Promise((resolve) => {
    box.onclose = () => {
      box.remove();
      resolve(result);
    };
  });
}

export const field = (label, control, hint) =>
  h("label.field", null, h("span", null, label), control, hint && h("small", null, hint));

// Makes a group one tab stop, within which the arrow keys move.
export function rove(group, selector) {
  const items = () => [...group.querySelectorAll(selector)];
  group.addEventListener("focusin", ({ target }) => {
    if (target.matches(selector)) for (const item of items()) item.tabIndex = item === target ? 0 : -1;
  });
  group.addEventListener("keydown", (event) => {
    if (!event.target.matches(selector) || isTyping(event)) return;
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (step) items()[items().indexOf(event.target) + step]?.focus();
    else if (event.key === " " || event.key === "Enter") event.target.click();
    else return;
    event.preventDefault();
  });
  return group;
}
