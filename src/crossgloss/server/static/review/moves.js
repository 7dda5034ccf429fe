// Moves among the entries, their candidates and their lines, and makes the changes that take one key.
import { count, toast, word } from "../parts.js";
import { afterDrawing, review } from "../state.js";
import { change, currentEntry, look, position, post, search, seen } from "./session.js";

export const ROW_PIXELS = 34;
// When the page turns back to an entry, the keys already under way were meant for another.
const DEAF_MILLISECONDS = 700;
let deafUntil = 0;

export const isDeaf = () => performance.now() < deafUntil;
export const entries = (total) => count(total, "entry", "entries");
export const lines = () => (review.concordance?.id === review.current ? review.concordance.lines : null);
export const chosenLine = () => lines()?.[Math.min(review.line, lines().length - 1)];
const reveal = (selector) => afterDrawing(() => document.querySelector(selector)?.scrollIntoView({ block: "nearest" }));
const within = (index, items) => Math.max(0, Math.min(index, items.length - 1));

// A candidate is chosen by its word, which holds when the ranking shifts.
export function chosenCandidate() {
  const candidates = currentEntry()?.candidates ?? [];
  return candidates.find(({ target }) => target === review.chosen) ?? candidates.find(({ decision }) => decision !== "rejected") ?? candidates[0];
}

// Opens an entry, which is put into the list here if the filters have left it out. Null is the end of the list.
export function goTo(id) {
  if (id && !review.order.includes(id)) [review.order, review.reached] = [review.order.toSpliced(position(), 0, id), review.reached + 1];
  Object.assign(review, { current: id, chosen: null, form: null, line: 0 });
  review.reached = Math.max(review.reached, position());
  review.said = currentEntry() ? `${currentEntry().source}: ${chosenCandidate()?.target ?? "no candidate"}` : "";
  look();
  afterDrawing(() => {
    const [list, top] = [document.querySelector(".desk .rows"), position() * ROW_PIXELS];
    list.scrollTop = Math.min(top - ROW_PIXELS, Math.max(list.scrollTop, top + 4 * ROW_PIXELS - list.clientHeight));
  });
}

export const move = (step) => review.order && goTo(review.order[Math.max(0, position() + step)] ?? null);

export function choose(target) {
  [review.chosen, review.said] = [target, target];
  reveal(".candidates .chosen");
}

export function chooseNext(step) {
  const { candidates } = currentEntry();
  choose(candidates[within(candidates.indexOf(chosenCandidate()) + step, candidates)].target);
}

export function chooseLine(step) {
  review.line = within(within(review.line, lines() ?? []) + step, lines() ?? []);
  review.said = chosenLine()?.text;
  reveal(".concordance .chosen");
}

export function showForm(form) {
  Object.assign(review, { form: form === review.form ? null : form, line: 0 });
  look();
}

// The page goes on at once, but marks nothing until it is stored. What was not stays listed, and the page comes back to it.
export async function save(route, body, what, subject = seen(currentEntry())) {
  try {
    await change(subject, route, body);
  } catch ({ message }) {
    const { draft, entry } = subject;
    review.failures = [...review.failures, { draft, entry, route, body, what, message }];
    deafUntil = performance.now() + DEAF_MILLISECONDS;
    if (draft === review.draft && review.order?.includes(entry.id)) goTo(entry.id);
  }
}

export const forget = (failure) => (review.failures = review.failures.filter((each) => each !== failure));

export function retry(failure) {
  forget(failure);
  save(failure.route, failure.body, failure.what, seen(review.entries.get(failure.entry.id) ?? failure.entry));
}

export function decide(decision, { target } = chosenCandidate()) {
  review.chosen = target;
  save("decisions", { target, decision }, `${target} ${decision}`);
}

// Sends the order only as far as the two that swap, so that a rerun is free to rank the rest.
export function reorder(step) {
  const targets = currentEntry().candidates.map(({ target }) => target), { target } = chosenCandidate();
  const planned = review.planned?.id === review.current ? review.planned.targets : targets;
  const [from, to] = [planned.indexOf(target), planned.indexOf(target) + step];
  if (from < 0 || !planned[to]) return;
  const plan = { id: review.current, targets: planned.with(from, planned[to]).with(to, target) };
  [review.chosen, review.planned] = [target, plan];
  save("order", { targets: plan.targets.slice(0, Math.max(from, to) + 1) }, "the order").then(() => review.planned === plan && (review.planned = null));
}

export async function undo() {
  try {
    const { entry, entries: total, action } = await post("undo", {});
    if (action === "accept_above" || action === "import") return report(`Undid the changes to ${entries(total)}.`);
    if (entry) goTo(entry.id);
    toast("Undid the last change", entry && [" to ", word(entry.source)], ".");
  } catch (error) {
    toast(`Nothing was undone: ${error.message}`);
  }
}

// Tells of a change to many entries, after which the list starts afresh.
export function report(outcome) {
  toast(outcome);
  search();
}
