// Review: a list of entries, one of them open, and a key for everything.
import { capital, classes, debounce, Empty, Failure, html, number, percent, Waiting, word } from "../parts.js";
import { review, shell } from "../state.js";
import { Command, focusEntry, onCommandKey, run } from "./commands.js";
import { Concordance, Entry, gloss, headword, MARKS } from "./entry.js";
import "./entry_dialogs.js";
import { entries, forget, goTo, retry, ROW_PIXELS } from "./moves.js";
import { currentEntry, look, openDraft, resume, reviewer, ROWS_IN_VIEW, search } from "./session.js";

export const LINK = "Review";
export const TITLE = "Review a draft dictionary";

const FILTERS = {
  status: ["State", { open: "Open", accepted: "Accepted", rejected: "Rejected", "": "Any state" }],
  kind: ["Kind", {
    "": "Any kind", doubtful: "Doubtful headwords", withheld: "Withheld words", new: "New", known: "With a seed",
    name: "Names", phrase: "Phrases", noted: "With a note", offensive: "Offensive",
  }],
  sort: ["Order", { priority: "Frequent, likely", confidence: "Likeliest", doubt: "Least likely", frequency: "Most frequent", headword: "A to Z" }],
};
const searchSoon = debounce(search, 150);

export function enter() {
  const { drafts } = shell.server;
  if (!drafts.length) return;
  if (review.order) return look();
  openDraft(drafts.includes(review.draft) ? review.draft : drafts[0]);
  resume(shell.dialogs.map(({ subject }) => subject).filter((subject) => subject?.draft === review.draft));
}

export function onKey(event) {
  if (!shell.server.drafts.length) return;
  if (event.key !== "Escape") return onCommandKey(event);
  if (review.filters.q) filter({ q: "" });
  focusEntry();
}

function filter(changes, then = search) {
  searchSoon.cancel();
  Object.assign(review, { filters: { ...review.filters, ...changes }, isSeeking: true });
  then();
}

function leaveSearch(event) {
  event.preventDefault();
  if (review.isSeeking) filter({});
  focusEntry();
}

function Filters() {
  const { filters } = review, isLookUp = Boolean(filters.q.trim());
  const classNames = Object.fromEntries([["", "Any class"], ...shell.server.parts_of_speech.map((pos) => [pos, capital(pos)])]);
  // A withheld word may stand in an entry that is accepted.
  const onChange = ({ target: { name, value } }) => filter({ [name]: value, ...(value === "withheld" && { status: "" }) });
  return html`
    <form class="filters" role="search" onSubmit=${leaveSearch}>
      <input type="search" maxlength="200" placeholder="Search (press /)" aria-label="Search the entries" autocomplete="off"
        value=${filters.q} onInput=${({ target }) => filter({ q: target.value }, searchSoon)} />
      ${Object.entries({ ...FILTERS, pos: ["Part of speech", classNames] }).map(([name, [label, options]]) => html`
        <select name=${name} aria-label=${label} disabled=${isLookUp && name === "status"} value=${isLookUp && name === "status" ? "" : filters[name]} onChange=${onChange}>
          ${Object.entries(options).map(([value, text]) => html`<option value=${value}>${text}</option>`)}
        </select>`)}
    </form>`;
}

function onScroll({ target }) {
  review.firstRow = Math.floor(target.scrollTop / ROW_PIXELS);
  look();
}

// Only the rows in view are drawn, and only those are kept fresh.
function Rows() {
  const { firstRow } = review, order = review.order ?? [];
  const row = (id, entry = review.entries.get(id)) => html`
    <li key=${id} class=${entry?.status} aria-current=${id === review.current || null}>${entry && html`
      <button tabindex="-1" onClick=${() => (goTo(id), focusEntry())}>
        <b>${headword(entry)}</b><span>${gloss(entry)}</span><i role="img" aria-label=${entry.status}>${MARKS[entry.status]}</i>
      </button>`}</li>`;
  return html`
    <div class="rows" tabindex="0" role="group" aria-label="Entries" scrollTop=${review.isSeeking ? 0 : undefined} onScroll=${onScroll}>
      <ol style=${{ "--row": `${ROW_PIXELS}px`, "--above": firstRow, "--rows": order.length }}>${order.slice(firstRow, firstRow + ROWS_IN_VIEW).map((id) => row(id))}</ol>
    </div>`;
}

function Done() {
  const { total, accepted, rejected } = review.summary.counts, share = (part) => part / (total || 1);
  return html`
    <p><b>${number(accepted + rejected)}</b> of ${number(total)} done<span class="hint"> · ${number(accepted)} accepted, ${number(rejected)} rejected</span></p>
    <div class="meter" role="img" aria-label="${percent(share(accepted + rejected))} done">
      <i class="accepted" style=${{ "--share": share(accepted) }} /><i class="rejected" style=${{ "--share": share(rejected) }} />
    </div>`;
}

function Card() {
  if (review.order && currentEntry()) return html`<${Entry} entry=${currentEntry()} />`;
  if (review.error) return html`<${Empty} title="The entries could not be loaded" />`;
  if (!review.order || review.current) return html`<div class="empty"><${Waiting}>Loading the entries…<//></div>`;
  return review.order.length
    ? html`<${Empty} title="That was the last entry"><p>Go back, or choose other entries.</p><div class="row"><${Command} name="u" /><${Command} name="s" /></div><//>`
    : html`<${Empty} title="No entry matches"><p>Change the search or the filters.</p><${Command} name="h" /><//>`;
}

const Failures = () => review.failures.filter(({ draft }) => draft === review.draft).map((failure) => html`
  <${Failure} error=${{ message: `not saved (${failure.entry.source}, ${failure.what}): ${failure.message}` }} retry=${() => retry(failure)}>
    <button class="quiet" onClick=${() => forget(failure)}>Give it up</button>
  <//>`);

export function Screen() {
  const { drafts } = shell.server;
  if (!drafts.length) return html`
    <${Empty} title="No draft is open">
      <p>Draft a dictionary, and name it when you start the server.</p>
      <pre>${"crossgloss dictionary draft --languages hu,en \\\n  --parallel hu-en.tmx -o hu-en.draft\ncrossgloss serve hu-en.draft"}</pre>
    <//>`;
  return html`
    <div class="bar row">
      ${drafts.length === 1 ? html`<h2>${review.draft}</h2>` : html`
        <select aria-label="Draft" value=${review.draft} onChange=${({ target }) => openDraft(target.value)}>${drafts.map((name) => html`<option value=${name}>${name}</option>`)}</select>`}
      <div class="done">${review.summary && html`<${Done} />`}</div>
      <div class="row push">${["u", "h", "b", "l", "i", "s", "?"].map((name) => html`<${Command} name=${name} class="quiet" />`)}</div>
    </div>
    <div class="problems">
      <${Failure} error=${review.error && { message: `what is shown may be out of date: ${review.error.message}` }} retry=${look} />
      <${Failures} />
    </div>
    <div class=${classes({ desk: true, stale: review.error || review.isSeeking })}>
      <aside class="panel" aria-label="Search and list">
        <${Filters} /><${Rows} />
        <footer class="row">
          <p class="hint">${review.order && entries(review.total)}</p>
          <button class="quiet" onClick=${() => run("w")}>${reviewer() ? ["Reviewing as", word(reviewer())] : "Give your name"}</button>
        </footer>
      </aside>
      <section class="entry panel" tabindex="-1" aria-label="The entry"><${Card} /></section>
      ${review.order && currentEntry() && html`<${Concordance} />`}
    </div>
    <p class="unseen" role="status">${review.said}</p>`;
}
