// What the review asks before it acts. Those that change many entries resolve with a sentence.
import { newest } from "./api.js";
import { count, dialog, field, fill, h, number, submitOnEnter } from "./dom.js";

const KEY_NAMES = { Enter: "↵", ArrowDown: "↓", ArrowUp: "↑", ArrowRight: "→ or j", ArrowLeft: "← or k" };
const entries = (total) => count(total, "entry", "entries");
const text = (name, value = "") => h("input", { type: "text", name, value, required: true, maxlength: 200, dir: "auto", autocomplete: "off" });
const share = (name, value) => h("input", { type: "number", name, value, min: 0, max: 100, step: "any", required: true });
const titled = (title, word) => [`${title} `, h("bdi", null, word)];

export const translation = (entry, submit) =>
  dialog({ title: titled("Add a translation of", entry.source), body: field("Translation", text("add")), action: "Add", submit });

export const correction = (entry, { target }, edit) =>
  dialog({
    title: titled("Correct", target),
    body: field("Translation", text("add", target), "It is accepted, and the candidate is rejected."),
    action: "Correct",
    submit: ({ add }) => edit({ add, instead_of: target }),
  });

export function note(entry, submit) {
  const area = h("textarea", { name: "note", rows: 3, maxlength: 10000, dir: "auto", onkeydown: submitOnEnter }, entry.note);
  area.selectionStart = entry.note.length;
  return dialog({ title: titled("A note on", entry.source), body: field("Note", area, "Exports carry it. Shift+Enter starts a new line."), action: "Save", submit });
}

export const headword = (entry, parts, edit) =>
  dialog({
    title: "Edit the headword",
    body: [field("Headword", text("headword", entry.source)),
      h("fieldset.choices.row", null, h("legend.caption", null, "Parts of speech"),
        parts.map((pos) => h("label", null, h("input", { type: "checkbox", name: pos, checked: entry.pos.includes(pos) }), pos)))],
    action: "Save",
    submit: ({ headword, ...ticked }) => edit({ headword, pos: [...new Set([...entry.pos, ...parts])].filter((pos) => ticked[pos]) }),
  });

export const name = (current) =>
  dialog({
    title: "Who is reviewing?",
    body: field("Your name", text("name", current ?? ""), "It is stored with each decision. Undo takes back only your own."),
    action: "Save",
    submit: (given) => given.name.trim(),
  });

export function bulk(session) {
  const [input, preview, signal] = [share("least", 90), h("p", { role: "status" }, "Counting…"), newest()];
  input.oninput = () => input.validity.valid && session.countAbove(input.value / 100, signal()).then(
    (found) => fill(preview, `This accepts translations in ${entries(found.entries)}. One undo takes them all back.`), () => {});
  input.oninput();
  return dialog({
    title: "Accept all above a confidence",
    body: [field("Least confidence, in %", input, "Of all open entries, whatever the search and the filters."), preview],
    action: "Accept",
    submit: async ({ least }) => `Accepted ${entries((await session.post("accept-above", { confidence: least / 100 })).entries)}.`,
  });
}

export const learning = (session) =>
  dialog({
    title: "Learn from my decisions",
    body: h("p", null, "The candidates of all open entries are ranked again, by what has been accepted and rejected one by one. No decision changes."),
    action: "Learn",
    async submit() {
      const learned = await session.learn();
      const decisions = count(learned.decisions, "decision");
      return learned.entries ? `Ranked ${entries(learned.entries)} again, from ${decisions}.` : `The drafted ranking predicts your ${decisions} best, so it stands.`;
    },
  });

export const importing = (session) =>
  dialog({
    title: "Import decisions",
    body: field("File", h("input", { type: "file", name: "file", required: true }), "Decisions from a review page, or a reviewed workbook."),
    action: "Import",
    async submit({ file }) {
      const { imported, new_headwords: added, conflicts } = await session.importFile(file);
      const kept = conflicts.length ? ` The draft's own decision stands on ${count(conflicts.length, "pair")}, such as ${conflicts[0].join(" – ")}.` : "";
      return `Imported ${count(imported, "decision")}${added ? `, with ${number(added)} on new headwords` : ""}.${kept}`;
    },
  });

export function exporting(session, formats) {
  const precision = field("Precision, in %", share("precision", 90), "Seeds and accepted translations are always kept.");
  const scope = h("select", { name: "scope", onchange: () => (precision.hidden = scope.value !== "likely") },
    h("option", { value: "accepted" }, "The accepted translations"), h("option", { value: "likely" }, "Those, and the likeliest others"), h("option", { value: "all" }, "All but the rejected"));
  precision.hidden = true;
  return dialog({
    title: "Export the dictionary",
    body: [field("Format", h("select", { name: "format" }, formats.map(([label, value]) => h("option", { value }, `${label} (.${value})`)))), field("Entries", scope), precision],
    action: "Download",
    submit: (given) => session.exportAs({ format: given.format, accepted: given.scope === "accepted", all: given.scope === "all", min_precision: given.scope === "likely" ? given.precision / 100 : null }),
  });
}

export const keys = (commands) =>
  dialog({
    title: "Keys",
    body: h("dl.keys", null, [["1–9", ["Accept that candidate"]], ...Object.entries(commands), ["Esc", ["Leave a field"]]].map(([name, [label]]) =>
      h("div", null, h("dt", null, h("kbd", null, KEY_NAMES[name] ?? name)), h("dd", null, label)))),
    cancel: "Close",
  });
