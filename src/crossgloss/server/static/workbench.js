// Shows the screen that the address names. A screen is built once, and keeps its work while hidden.
import { call, PREFIX } from "./api.js";
import { checkScreen } from "./check.js";
import { failure, fill, h } from "./dom.js";
import { explainScreen } from "./explain.js";
import { referenceScreen } from "./reference.js";
import { reviewScreen } from "./review.js";

const SCREENS = {
  "/check": ["Check a text against its sources", checkScreen],
  "/explain": ["Explain a verdict", explainScreen],
  "/review": ["Review a draft dictionary", reviewScreen],
  "/docs": ["The HTTP API", referenceScreen],
};
const main = document.querySelector("main");
const links = document.querySelectorAll(".masthead a");
const built = new Map();
const screenOf = ({ pathname }) => pathname.slice(PREFIX.length);

function show(server) {
  if (!SCREENS[screenOf(location)]) history.replaceState(null, "", server.drafts.length ? "review" : "check");
  const path = screenOf(location);
  const [title, build] = SCREENS[path];
  document.title = `${title} · crossgloss`;
  for (const link of links) link.ariaCurrent = screenOf(link) === path ? "page" : null;
  if (!built.has(path)) {
    built.set(path, main.appendChild(h(`.screen.${path.slice(1)}`)));
    built.get(path).append(h("h1.unseen", { tabindex: -1 }, title), build(server));
  }
  for (const [other, screen] of built) screen.hidden = other !== path;
}

async function start() {
  try {
    const server = await call("/api/workbench");
    fill(main);
    window.onpopstate = () => show(server);
    for (const link of links) {
      link.onclick = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        history.pushState(null, "", link.pathname);
        show(server);
        // Left on the link, the focus would take the Enter that is meant for the screen.
        built.get(screenOf(link)).firstChild.focus({ preventScroll: true });
      };
    }
    show(server);
  } catch (error) {
    fill(main, h("h1.unseen", null, "crossgloss"), failure(error, start));
  }
}

start();
