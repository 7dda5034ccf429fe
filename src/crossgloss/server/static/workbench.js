// The frame of the page, which shows the screen that the address names.
import { call } from "./api.js";
import * as check from "./check/screen.js";
import { Dialogs } from "./dialogs.js";
import * as docs from "./docs/screen.js";
import * as explain from "./explain/screen.js";
import { Failure, html } from "./parts.js";
import * as review from "./review/screen.js";
import { afterDrawing, drawWith, PREFIX, shell } from "./state.js";
import { render } from "./vendor/preact.js";

// Each has a `LINK`, a `TITLE`, a `Screen`, an `enter`, and perhaps an `onKey`.
const SCREENS = { check, explain, review, docs };
const visited = new Set();

function follow() {
  const named = location.pathname.slice(PREFIX.length + 1);
  shell.screen = named in SCREENS ? named : shell.server.drafts.length ? "review" : "check";
  if (shell.screen !== named) history.replaceState(null, "", shell.screen);
  document.title = `${SCREENS[shell.screen].TITLE} · crossgloss`;
  visited.add(shell.screen);
  SCREENS[shell.screen].enter();
}

function onLink(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", event.currentTarget.href);
  follow();
  // Left on the link, the focus would take the Enter that is meant for the screen.
  afterDrawing(() => document.querySelector("h1").focus({ preventScroll: true }));
}

const addressOf = (name) => SCREENS[name].address?.() ?? name;

const Workbench = () => html`
  <header class="masthead">
    <span class="wordmark"><img src="static/icon.svg" alt="" width="22" height="22" /><span>crossgloss</span></span>
    <nav aria-label="Jobs">
      ${Object.entries(SCREENS).map(([name, { LINK }]) => html`
        <a href=${addressOf(name)} aria-current=${name === shell.screen ? "page" : null} onClick=${shell.server && onLink}>${LINK}</a>`)}
    </nav>
  </header>
  <main>
    <h1 class="unseen" tabindex="-1">${SCREENS[shell.screen]?.TITLE ?? "crossgloss"}</h1>
    <${Failure} error=${shell.error} retry=${start} />
    ${[...visited].map((name) => html`<div key=${name} class="screen ${name}" hidden=${name !== shell.screen}><${SCREENS[name].Screen} /></div>`)}
  </main>
  <${Dialogs} />
  <div id="toast" role="status">${shell.toast && html`<p>${shell.toast}</p>`}</div>`;

async function start() {
  try {
    [shell.server, shell.error] = [await call("/api/workbench"), null];
    follow();
  } catch (error) {
    shell.error = error;
  }
}

addEventListener("popstate", () => shell.server && follow());
addEventListener("keydown", (event) => event.target.closest("dialog") || document.querySelector("dialog[open]") || SCREENS[shell.screen]?.onKey?.(event));
// A browser would leave the page to show a dropped file.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && !event.target.matches("[type=file]") && event.preventDefault());
}
drawWith(() => render(html`<${Workbench} />`, document.getElementById("workbench")));
start();
