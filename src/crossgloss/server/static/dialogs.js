// Dialogs. An open one is data, with what has been typed into it, so a reload brings it back.
import { Failure, html, toast } from "./parts.js";
import { shell } from "./state.js";

const KINDS = {};
const answers = new Map();

// A prompt ends with the page that waits for its answer.
shell.dialogs = shell.dialogs.filter(({ screen }) => screen).map((dialog) => ({ ...dialog, isBusy: false }));

// `describe(subject, values)` gives a `title`, a `body`, and perhaps an `action` with its `submit` and a `watch` of the values.
export const define = (name, describe) => (KINDS[name] = describe);

// Opens a dialog on the present screen. `values` are pairs of a control's name and its value.
export function open(name, subject, values = [], screen = shell.screen) {
  const id = Math.random();
  shell.dialogs = [...shell.dialogs, { id, name, subject, values, screen }];
  return id;
}

// Resolves with what the dialog's `submit` returns, or with undefined if it is dismissed.
export const prompt = (name) => new Promise((resolve) => answers.set(open(name, null, [], null), resolve));

const amend = (id, changes) => (shell.dialogs = shell.dialogs.map((each) => (each.id === id ? { ...each, ...changes } : each)));

function close(id, answer) {
  document.getElementById(id)?.close();
  shell.dialogs = shell.dialogs.filter((each) => each.id !== id);
  answers.get(id)?.(answer);
  answers.delete(id);
}

function show(element) {
  element?.showModal();
  element?.querySelector("input[type=text], input[type=number]")?.select();
  const area = element?.querySelector("textarea");
  area?.setSelectionRange(area.value.length, area.value.length);
}

function Dialog({ id, name, subject, values, isBusy, error }) {
  const { title, body, action, submit, watch } = KINDS[name](subject, new URLSearchParams(values));

  function onInput({ currentTarget }) {
    const given = new FormData(currentTarget);
    amend(id, { values: [...given] });
    watch?.(given);
  }

  // If it fails, the dialog stays with what was typed. A failure may bring a newer `subject` to look at.
  async function onSubmit(event) {
    event.preventDefault();
    if (isBusy || !action) return;
    amend(id, { isBusy: true, error: null });
    try {
      close(id, await submit(new FormData(event.currentTarget)));
    } catch (failure) {
      if (!shell.dialogs.some((each) => each.id === id)) toast(`Not done: ${failure.message}`);
      amend(id, { isBusy: false, error: { message: failure.message }, subject: failure.subject ?? subject });
    }
  }

  function onKeyDown(event) {
    if (event.key === "Escape" && isBusy) event.preventDefault();
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("textarea")) return;
    event.preventDefault();
    event.currentTarget.requestSubmit();
  }

  return html`
    <dialog id=${id} ref=${show} aria-labelledby="title-${id}" onClose=${() => close(id)} onCancel=${(event) => isBusy && event.preventDefault()}>
      <form aria-busy=${Boolean(isBusy)} ...${{ onInput, onSubmit, onKeyDown }}>
        <h2 id="title-${id}">${title}</h2>
        ${body}
        <${Failure} error=${error} />
        <footer>
          <button type="button" disabled=${isBusy} onClick=${() => close(id)}>${action ? "Cancel" : "Close"}</button>
          ${action && html`<button class="primary">${action}</button>`}
        </footer>
      </form>
    </dialog>`;
}

export const Dialogs = () =>
  shell.dialogs.filter(({ screen }) => !screen || screen === shell.screen).map((dialog) => html`<${Dialog} key=${dialog.id} ...${dialog} />`);
