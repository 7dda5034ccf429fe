// Keeps the page in step with the draft on disk. Reads and writes take turns, so neither overtakes the other.
import { call, newest, query } from "../api.js";
import { prompt } from "../dialogs.js";
import { toast, word } from "../parts.js";
import { review, shell, unkept } from "../state.js";

export const ROWS_IN_VIEW = Math.ceil(screen.height / 30);
const REVIEWER = "crossgloss.reviewer";
const [LISTED_AHEAD, READ_AHEAD, POLL_MILLISECONDS, PATIENCE_MILLISECONDS] = [500, 20, 1000, 20_000];
const nextSearch = newest();
// By entry: the draft's version at which it was read, and how often it has been found changed by someone else.
const readAt = new Map(), surprises = new Map();
let turn = Promise.resolve(), isLookDue = false, listed = null, searchSignal = nextSearch();

export const pathOf = (route, draft = review.draft) => `/api/drafts/${encodeURIComponent(draft)}${route && "/"}${route}`;
export const reviewer = () => localStorage.getItem(REVIEWER) ?? shell.server.reviewer;
export const setReviewer = (name) => (localStorage.setItem(REVIEWER, name), name);
export const position = () => (review.order?.includes(review.current) ? review.order.indexOf(review.current) : (review.order?.length ?? 0));
export const currentEntry = () => review.entries.get(review.current);
// An entry as the reviewer sees it now, to be named in a change that is sent later.
export const seen = (entry) => ({ draft: review.draft, entry, surprises: surprises.get(entry.id) ?? 0 });

function inTurn(task) {
  const result = turn.then(task);
  turn = result.catch(() => {});
  return result;
}

function hold(entries, isOwn) {
  const held = new Map(review.entries);
  for (const entry of entries) {
    if (!isOwn && held.has(entry.id) && held.get(entry.id).revision !== entry.revision) surprises.set(entry.id, (surprises.get(entry.id) ?? 0) + 1);
    held.set(entry.id, entry);
  }
  review.entries = held;
}

// Starts the list afresh, after the filters have changed or many entries have.
export function search() {
  [searchSignal, listed, review.isSeeking] = [nextSearch(), null, true];
  look();
}

export function openDraft(name) {
  if (name !== review.draft) review.current = null;
  Object.assign(review, { draft: name, summary: null, order: null, entries: new Map(), concordance: null });
  readAt.clear();
  search();
}

export function look() {
  if (isLookDue) return;
  isLookDue = true;
  inTurn(async () => {
    isLookDue = false;
    const signal = AbortSignal.any([searchSignal, AbortSignal.timeout(PATIENCE_MILLISECONDS)]);
    try {
      // The version is read first, so what follows is at least as new.
      const summary = await call(pathOf(""), { signal });
      await readList(summary.version, signal);
      await readEntries(summary.version, signal);
      await readConcordance(summary.version, signal);
      if (summary.version !== review.summary?.version || review.error) Object.assign(review, { summary, error: null });
    } catch (error) {
      if (error.name !== "AbortError") review.error = error;
    }
  });
}

// What has been passed keeps its place, and all else that matches follows, so no entry is skipped however the order shifts.
async function readList(version, signal) {
  const needed = listed ? Math.max(review.reached, review.firstRow + ROWS_IN_VIEW) : 0;
  if (listed?.version === version && needed + LISTED_AHEAD / 2 < listed.limit) return;
  // Whoever looks a word up wants it in any state.
  const filters = { ...review.filters, ...(review.filters.q.trim() && { status: "" }) }, limit = needed + LISTED_AHEAD;
  const { total, ids } = await call(`${pathOf("ids")}?${query({ ...filters, limit })}`, { signal });
  const isReload = !review.order && review.current;
  const passed = listed ? review.order.slice(0, review.reached + 1) : isReload && !ids.includes(review.current) ? [review.current] : [];
  const order = [...new Set([...passed, ...ids])];
  if (!listed) Object.assign(review, { current: isReload || (order[0] ?? null), chosen: null, form: null, line: 0, firstRow: 0, reached: 0 });
  else review.current ??= order[review.order.length] ?? null;
  Object.assign(review, { order, total, isSeeking: false });
  review.reached = Math.max(review.reached, position());
  listed = { version, limit };
}

async function readEntries(version, signal) {
  const near = review.order.slice(Math.max(0, position() - 2), position() + READ_AHEAD);
  const ids = [...new Set([...near, ...review.order.slice(review.firstRow, review.firstRow + ROWS_IN_VIEW)])].filter((id) => readAt.get(id) !== version);
  if (!ids.length) return;
  const found = await call(`${pathOf("among")}?${ids.map((id) => `ids=${id}`).join("&")}`, { signal });
  hold(found, false);
  for (const { id } of found) readAt.set(id, version);
  const gone = ids.filter((id) => readAt.get(id) !== version);
  if (gone.includes(review.current) && currentEntry()) toast(word(currentEntry().source), " is no longer an entry of the draft.");
  if (gone.length) drop(gone);
}

export function drop(ids) {
  const isLeft = (id) => !ids.includes(id);
  review.current = review.order.slice(position()).find(isLeft) ?? null;
  review.reached = Math.max(0, review.order.slice(0, review.reached + 1).filter(isLeft).length - 1);
  review.order = review.order.filter(isLeft);
  review.reached = Math.max(review.reached, position());
  look();
}

async function readConcordance(version, signal) {
  const entry = currentEntry();
  if (!entry) return;
  const wanted = { id: entry.id, form: entry.forms.includes(review.form) ? review.form : null, version };
  if (Object.keys(wanted).every((name) => review.concordance?.[name] === wanted[name])) return;
  const { lines } = await call(`${pathOf(`entries/${entry.id}/concordance`)}?${query({ form: wanted.form })}`, { signal });
  review.concordance = { ...wanted, lines };
}

// Runs `task` with the reviewer's name, after all earlier changes. The page asks before it is left meanwhile.
export function write(task) {
  const token = Symbol();
  unkept.add(token);
  return inTurn(async () => {
    const name = reviewer() ?? (await prompt("name"));
    if (!name) throw new Error("decisions are stored with a name; give yours first.");
    return task(name);
  }).finally(() => (unkept.delete(token), look()));
}

export function post(route, body, draft = review.draft) {
  return write(async (name) => {
    const answer = await call(pathOf(route, draft), { body: { ...body, reviewer: name } });
    if (draft === review.draft) hold([answer.entry ?? answer].filter(({ id }) => id), true);
    return answer;
  });
}

// Changes an entry, unless someone else has since it was `seen`. The failure then has the entry to look at as its `subject`.
export function change({ draft, entry, surprises: known }, route, body) {
  return write(async (name) => {
    const isOpen = draft === review.draft, now = (isOpen && review.entries.get(entry.id)) || entry;
    try {
      if (isOpen && seen(now).surprises !== known) throw new Error(`${now.history.at(-1)?.reviewer ?? "someone"} has changed it meanwhile; look at it again.`);
      const stored = await call(pathOf(route, draft), { body: { ...body, source: entry.id, revision: now.revision, reviewer: name } });
      if (draft === review.draft) hold([stored], true);
      review.said = `Saved: ${entry.source}`;
      return stored;
    } catch (error) {
      if (error.status === 409 && isOpen) hold([error.details.entry], false);
      throw Object.assign(error, { subject: isOpen ? seen(review.entries.get(entry.id) ?? entry) : null });
    }
  });
}

// A dialog that a reload has brought back is about the entry as it was then.
export function resume(subjects) {
  for (const { entry, surprises: known } of subjects) {
    hold([entry], true);
    surprises.set(entry.id, known);
  }
}

export const settled = () => inTurn(() => {});

setInterval(() => shell.screen === "review" && review.draft && !document.hidden && look(), POLL_MILLISECONDS);
