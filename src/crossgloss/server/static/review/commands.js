// The review's keys. Each has a label, an action, and perhaps a test of whether it applies just now.
import { define, open } from "../dialogs.js";
import { html, key, shortcut } from "../parts.js";
import { review } from "../state.js";
import { countAbove } from "./draft_dialogs.js";
import { chooseLine, chooseNext, chosenCandidate as candidate, chosenLine, decide, isDeaf, move, reorder, save, undo } from "./moves.js";
import { currentEntry, reviewer, seen } from "./session.js";

const KEY_NAMES = { Enter: "↵", ArrowDown: "↓", ArrowUp: "↑", ArrowRight: "→", ArrowLeft: "←", "Shift+ArrowUp": "⇧↑", "Shift+ArrowDown": "⇧↓" };
const ALIASES = { j: "ArrowRight", k: "ArrowLeft" };

const entry = currentEntry;
const senses = () => [...new Set(entry()?.candidates.map(({ sense }) => sense))];
const pairs = (name, values) => values.map((value) => [name, value]);

function ask(name, values = []) {
  review.found = [];
  open(name, seen(entry()), values);
}

function acceptAndGoOn() {
  if (candidate() && !entry().headword_rejected) decide("accepted");
  move(1);
}

function toggleHeadword() {
  const rejects = !entry().headword_rejected;
  save("edits", { headword_rejected: rejects }, `the headword ${rejects ? "rejected" : "restored"}`);
  if (rejects) move(1);
}

function formOfLine() {
  const { text, start, end } = chosenLine() ?? {}, shown = text && [...text].slice(start, end).join("").toLowerCase();
  return review.form ?? entry().forms.find((form) => form.toLowerCase() === shown) ?? "";
}

const COMMANDS = {
  Enter: ["Accept, and go on", acceptAndGoOn, entry],
  a: ["Accept", () => decide("accepted"), candidate],
  r: ["Reject", () => (decide("rejected"), chooseNext(1)), candidate],
  z: ["Withdraw the decision", () => decide("undecided"), candidate],
  c: ["Correct", () => ask("correction", [["add", candidate().target], ["instead_of", candidate().target]]), candidate],
  t: ["Add translation", () => ask("translation"), entry],
  n: ["Note", () => ask("note", [["note", entry().note], ["before", entry().note]]), entry],
  e: ["Edit headword", () => ask("headword", [["headword", entry().source], ...pairs("pos", entry().pos)]), entry],
  x: ["Reject headword", toggleHeadword, entry],
  m: ["Merge", () => ask("merge"), entry],
  p: ["Split", () => ask("split", [["headword", entry().source]]), entry],
  f: ["Move a form", () => ask("form", [["form", formOfLine()]]), () => entry()?.forms.length],
  d: ["Split a sense", () => ask("sense", [["targets", candidate().target]]), () => entry()?.candidates[1]],
  g: ["Join senses", () => ask("senses", pairs("senses", senses())), () => senses().length > 1],
  v: ["Label headword", () => ask("labels", [["usage", entry().usage.join(", ")], ["target", ""]]), entry],
  y: ["Label translation", () => ask("labels", [["usage", candidate().usage.join(", ")], ["target", candidate().target]]), candidate],
  "Shift+ArrowUp": ["Move up", () => reorder(-1), () => entry()?.candidates[1]],
  "Shift+ArrowDown": ["Move down", () => reorder(1), () => entry()?.candidates[1]],
  ".": ["Next line", () => chooseLine(1), chosenLine],
  ",": ["Previous line", () => chooseLine(-1), chosenLine],
  q: ["Make it the example", () => save("example", { text: chosenLine().text, target: candidate()?.target }, "the example"), chosenLine],
  h: ["Add entry", () => open("entry", null, [["headword", review.filters.q.trim()]]), () => review.order],
  u: ["Undo", undo],
  ArrowDown: ["Next candidate", () => chooseNext(1), candidate],
  ArrowUp: ["Previous candidate", () => chooseNext(-1), candidate],
  ArrowRight: ["Next entry", () => move(1)],
  ArrowLeft: ["Previous entry", () => move(-1)],
  "/": ["Search", () => document.querySelector(".filters input").select()],
  b: ["Accept above…", () => (open("bulk"), countAbove(90))],
  l: ["Learn", () => open("learning")],
  i: ["Import", () => open("import")],
  s: ["Export", () => open("export")],
  w: ["Change your name", () => open("name", null, [["name", reviewer() ?? ""]])],
  "?": ["Keys", () => open("keys")],
};

// While a search is under way, the entry on the page is about to be replaced.
const applies = (name) => !COMMANDS[name][2] || (!review.isSeeking && Boolean(COMMANDS[name][2]()));
export const focusEntry = () => document.querySelector(".entry").focus({ preventScroll: true });

export function run(name) {
  focusEntry();
  if (applies(name)) COMMANDS[name][1]();
}

export function onCommandKey(event) {
  const pressed = shortcut(event), name = ALIASES[pressed] ?? pressed;
  // A key that is held down may move, but must not decide on entries that no one has seen.
  if (!name || !review.draft || isDeaf() || (event.repeat && !/^(Arrow|[.,])/.test(name))) return;
  const numbered = /^[1-9]$/.test(name) && applies("a") && entry().candidates[name - 1];
  if (numbered) decide("accepted", numbered);
  else if (name in COMMANDS) run(name);
  else return;
  event.preventDefault();
}

export const Command = ({ name, children, ...rest }) => html`
  <button aria-keyshortcuts=${name} disabled=${!applies(name)} onClick=${() => run(name)} ...${rest}>
    ${children ?? COMMANDS[name][0]}${key(KEY_NAMES[name] ?? name)}</button>`;

define("keys", () => ({
  title: "Keys",
  body: html`<dl class="keys">${[["1–9", ["Accept that candidate"]], ...Object.entries(COMMANDS), ["j k", ["Next, previous entry"]], ["Esc", ["Clear the search"]]].map(([name, [label]]) => html`
    <div><dt><kbd>${KEY_NAMES[name] ?? name}</kbd></dt><dd>${label}</dd></div>`)}</dl>`,
}));
