// What the review asks before it acts on the whole draft.
import { call, download, newest, query, unlessAborted } from "../api.js";
import { define } from "../dialogs.js";
import { count, Field, html, number } from "../parts.js";
import { review, shell } from "../state.js";
import { entries, report } from "./moves.js";
import { pathOf, post, setReviewer, settled, write } from "./session.js";

const nextCount = newest();
const Share = ({ name, values }) => html`<input type="number" name=${name} defaultValue=${values.get(name) ?? 90} min="0" max="100" step="any" required />`;
const Select = ({ name, values, options }) =>
  html`<select name=${name}>${options.map(([value, label]) => html`<option value=${value} defaultSelected=${value === values.get(name)}>${label}</option>`)}</select>`;

define("name", (_, values) => ({
  title: "Who is reviewing?",
  body: html`<${Field} label="Your name" hint="It is stored with each decision. Undo takes back only your own.">
    <input type="text" name="name" defaultValue=${values.get("name") ?? ""} required maxlength="200" dir="auto" /><//>`,
  action: "Save",
  submit: (given) => setReviewer(given.get("name").trim()),
}));

export function countAbove(least) {
  review.preview = "Counting…";
  call(pathOf("accept-above"), { body: { confidence: least / 100, dry_run: true }, signal: nextCount() }).then(
    (found) => (review.preview = `This accepts translations in ${entries(found.entries)}. One undo takes them all back.`),
    unlessAborted(() => (review.preview = "")));
}

define("bulk", (_, values) => ({
  title: "Accept all above a confidence",
  body: html`
    <${Field} label="Least confidence, in %" hint="Of all open entries, whatever the search and the filters."><${Share} name="least" values=${values} /><//>
    <p role="status">${review.preview}</p>`,
  action: "Accept",
  watch: (given) => countAbove(given.get("least")),
  submit: async (given) => report(`Accepted ${entries((await post("accept-above", { confidence: given.get("least") / 100 })).entries)}.`),
}));

define("learning", () => ({
  title: "Learn from my decisions",
  body: html`<p>The candidates of all open entries are ranked again, by what has been accepted and rejected one by one. No decision changes.</p>`,
  action: "Learn",
  async submit() {
    await settled();
    const learned = await call(pathOf("learn"), { method: "POST" }), decisions = count(learned.decisions, "decision");
    report(learned.entries ? `Ranked ${entries(learned.entries)} again, from ${decisions}.` : `The drafted ranking predicts your ${decisions} best, so it stands.`);
  },
}));

define("import", () => ({
  title: "Import decisions",
  body: html`<${Field} label="File" hint="Decisions from a review page, or a reviewed workbook with its notes."><input type="file" name="file" required /><//>`,
  action: "Import",
  async submit(given) {
    const { imported, notes, new_headwords: added, conflicts, warnings = [] } = await write((reviewer) => call(`${pathOf("imports")}?${query({ reviewer })}`, { file: given.get("file") }));
    report([
      `Imported ${count(imported, "decision")}${notes ? ` and ${count(notes, "note")}` : ""}${added ? `, with ${number(added)} new among the headwords` : ""}.`,
      conflicts.length && `The draft's own decision stands on ${count(conflicts.length, "pair")}, such as ${conflicts[0].join(" – ")}.`,
      ...warnings,
    ].filter(Boolean).join(" "));
  },
}));

const SCOPES = [["accepted", "The accepted translations"], ["likely", "Those, and the likeliest others"], ["all", "All but the rejected"]];

define("export", (_, values) => ({
  title: "Export the dictionary",
  body: html`
    <${Field} label="Format"><${Select} name="format" values=${values} options=${shell.server.formats.map(([label, value]) => [value, `${label} (.${value})`])} /><//>
    <${Field} label="Entries"><${Select} name="scope" values=${values} options=${SCOPES} /><//>
    ${values.get("scope") === "likely" && html`
      <${Field} label="Precision, in %" hint="Seeds and accepted translations are always kept."><${Share} name="precision" values=${values} /><//>`}`,
  action: "Download",
  async submit(given) {
    const { format, scope, precision } = Object.fromEntries(given);
    const options = { format, accepted: scope === "accepted", all: scope === "all", min_precision: precision && precision / 100 };
    await settled();
    await download(`${pathOf("export")}?${query(options)}`, `${review.draft}.${format === "ifo" ? "zip" : format.split("-")[0]}`);
  },
}));
