// Runs a check, and takes down what the editor makes of its findings.
import { call, download, lines, newest, unlessAborted } from "../api.js";
import { slicer, toast } from "../parts.js";
import { afterDrawing, check } from "../state.js";
import { PASTED, sourceNamed, uploaded } from "./sources.js";

export const RESULTS = "#results";
const [nextCheck, nextExcerpt] = [newest(), newest()];

export const wrongCitations = (claim) => (claim.verdict === "supported" ? claim.citations.filter((cited) => !cited.supported) : []);
export const findingOf = (claim) => (claim.dispute ? "disputed" : wrongCitations(claim).length ? "miscited" : claim.verdict);
export const isFlagged = (claim) => findingOf(claim) !== "supported";
export const chosenClaim = () => check.claims[check.chosen];
export const decisionOn = (claim) => check.decisions[claim.key];

// Goes to the form or to the results, whichever the address names.
export function follow() {
  const showsResults = location.hash === RESULTS;
  if (showsResults === check.showsResults) return uploaded();
  check.showsResults = showsResults;
  if (showsResults) return run();
  nextCheck();
  afterDrawing(() => document.querySelector(".compose textarea").focus());
}

export function goTo(hash) {
  history.pushState(null, "", `check${hash}`);
  follow();
}

export async function submit() {
  await uploaded();
  const problem = check.files.some(({ key }) => check.uploads[key].error) ? "a file could not be read; mend that or remove it to go on."
    : !check.files.length && !check.pasted.trim() && "paste a source, or add a file.";
  check.problem = problem && new Error(problem);
  if (problem) return;
  check.chosen = null;
  goTo(RESULTS);
}

// The server keeps uploads only for a while, and the page still has the files.
async function withUploads(request) {
  await uploaded();
  return request().catch(async (error) => {
    if (error.status !== 404) throw error;
    await uploaded(true);
    return request();
  });
}

export async function run() {
  const signal = nextCheck();
  Object.assign(check, { blocks: [], claims: [], checked: null, warnings: [], error: null, excerpt: null, step: { task: "Waiting for the model" } });
  try {
    check.blocks = await call("/api/layout", { body: { text: check.text }, signal });
    await withUploads(async () => {
      const uploads = check.files.map(({ key }) => check.uploads[key]);
      for (const { error } of uploads) if (error) throw error;
      const body = {
        text: check.text, evidence: check.pasted.trim() ? { [PASTED]: check.pasted } : {}, documents: uploads.map(({ read }) => read.id),
        question: check.question.trim() || null, language: check.language.trim() || null, earlier: check.id,
      };
      for await (const arrived of lines("/api/check/stream", { body, signal })) arrived.forEach(take);
    });
    if (!check.checked) throw new Error("the server stopped before the end.");
  } catch (error) {
    if (!signal.aborted) check.error = error;
  }
}

function take({ step, claim, checked, id, warnings = [], error }) {
  if (error) throw new Error(error);
  if (step) check.step = step;
  if (claim) {
    // A decision is on a sentence with its finding, so it outlasts an edit elsewhere.
    const repeats = check.claims.filter(({ text }) => text === claim.text).length;
    check.claims = [...check.claims, { ...claim, key: [findingOf(claim), repeats, claim.text].join(" ") }];
  }
  if (!checked) return;
  Object.assign(check, { checked, id, warnings });
  if (check.claims.length) choose(Math.min(check.chosen ?? Math.max(0, check.claims.findIndex(isFlagged)), check.claims.length - 1));
}

export function citationsOf(claim) {
  const cite = (label, found) => found?.passage && { label, source: found.source, ...found.passage };
  const main = cite(claim.verdict === "supported" ? "Supported by" : "Contradicted by", claim) ?? cite("Closest", claim.closest);
  const holds = (passage) => main?.source === passage.source && passage.start <= main.start && main.end <= passage.end;
  const others = claim.passages.filter((passage) => !holds(passage)).map((passage) => ({ label: "Also read", ...passage }));
  return [main && { ...claim.passages.find(holds), ...main }, cite("Disputed by", claim.dispute), ...others].filter(Boolean);
}

export function choose(index) {
  check.chosen = index;
  showPassage(0);
  afterDrawing(() => {
    const element = document.querySelector(".claim[aria-pressed=true]");
    if (!document.querySelector("dialog[open]")) element?.focus({ preventScroll: true });
    element?.scrollIntoView({ block: "nearest" });
  });
}

export function showPassage(index) {
  const [cited, signal] = [citationsOf(chosenClaim())[index], nextExcerpt()];
  Object.assign(check, { cited: index, excerpt: null });
  if (!cited) return;
  withUploads(() => call("/api/layout", { body: { ...sourceNamed(cited.source), around: [cited.start, cited.end] }, signal })).then((blocks) => {
    check.excerpt = { blocks };
    afterDrawing(() => {
      const [view, mark] = [".document", ".document mark"].map((selector) => document.querySelector(selector));
      if (mark) view.scrollTop += mark.getBoundingClientRect().top - view.getBoundingClientRect().top - view.clientHeight / 3;
    });
  }, unlessAborted((error) => (check.excerpt = { error })));
}

// Goes round the text to the next flag, or the previous. Gives whether there is one.
export function step(by, isWanted = isFlagged) {
  const total = check.claims.length, from = check.chosen ?? (by > 0 ? -1 : 0);
  const next = check.claims.map((_, steps) => (from + by * (steps + 1) + 2 * total) % total).find((at) => isWanted(check.claims[at]));
  if (next !== undefined) choose(next);
  return next !== undefined;
}

export function decide(key, decision, note = check.decisions[key]?.note ?? "") {
  check.decisions = { ...check.decisions, [key]: { decision, note } };
  if (decision && !step(1, (claim) => isFlagged(claim) && !decisionOn(claim)?.decision)) toast("No flag is left to decide.");
}

// Puts other words in a claim's place. A line that is left with only its markup goes too, or it would cut a table or a list in two.
export function rewrite({ start, end }, sentence) {
  const slice = slicer(check.text);
  let [before, after] = [slice(0, start), slice(end)];
  const [head, tail] = [before.slice(before.lastIndexOf("\n") + 1), after.match(/^.*\n?/)[0]];
  if (!sentence && /^[\s>|*+•#_-]*(\d{1,3}[.)])?[\s|*_]*$/.test(head + tail)) {
    [before, after] = [before.slice(0, before.length - head.length), after.slice(tail.length)];
  }
  check.text = before + sentence + (sentence ? after : after.replace(/^ +/, ""));
  run();
}

export async function save(kind, name) {
  const request = () => {
    const decisions = check.claims.filter((claim) => decisionOn(claim)?.decision).map((claim) => ({ start: claim.start, ...decisionOn(claim) }));
    return download(`/api/checks/${check.id}/${kind}`, name, { body: { decisions } });
  };
  // A check that the server has forgotten is run again.
  await request().catch((error) => (error.status === 404 ? run().then(request) : Promise.reject(error))).catch((error) => toast(`Not downloaded: ${error.message}`));
}
