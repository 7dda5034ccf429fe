// What the review asks before it changes one entry. A dialog's subject is that entry as it was seen.
import { call, newest, query } from "../api.js";
import { define } from "../dialogs.js";
import { Field, html, toast, word } from "../parts.js";
import { review, shell } from "../state.js";
import { gloss, headword } from "./entry.js";
import { goTo } from "./moves.js";
import { change, drop, pathOf, post } from "./session.js";

const nextLookUp = newest();
const titled = (title, text) => [`${title} `, word(text)];
const listed = (text) => text.split(/[,;]/).map((each) => each.trim()).filter(Boolean);

const Text = ({ label, hint, name, values, ...rest }) => html`
  <${Field} ...${{ label, hint }}><input type="text" name=${name} defaultValue=${values.get(name) ?? ""} required maxlength="200" dir="auto" autocomplete="off" ...${rest} /><//>`;

// `options` are values, or pairs of a value and what is shown for it.
const Choices = ({ legend, name, options, values, type = "checkbox" }) => options.length > 0 && html`
  <fieldset class="choices row ${type}">
    <legend class="caption">${legend}</legend>
    ${options.map((option) => (Array.isArray(option) ? option : [option, word(option)])).map(([value, label]) => html`
      <label key=${value}><input type=${type} name=${name} value=${value} defaultChecked=${values.has(name, String(value))} />${label}</label>`)}
  </fieldset>`;

const Classes = ({ values }) => html`<${Choices} legend="Parts of speech" name="pos" options=${shell.server.parts_of_speech} values=${values} />`;
const Targets = ({ legend, entry, values }) => html`<${Choices} ...${{ legend, values }} name="targets" options=${entry.candidates.map(({ target }) => target)} />`;

const Other = ({ label, values }) => html`
  <${Text} label=${label} name="q" values=${values} />
  <${Choices} legend="Entries" name="other" type="radio" values=${values}
    options=${review.found.map((entry) => [entry.id, html`<span><b>${headword(entry)}</b> <i>${entry.pos.join(", ")}</i> ${gloss(entry)}</span>`])} />`;

async function lookUp(given, own, signal) {
  const q = given.get("q").trim();
  const found = q ? (await call(`${pathOf("entries")}?${query({ q, limit: 7 })}`, { signal })).entries : [];
  return (review.found = found.filter(({ id }) => id !== own.id));
}

const watchOther = (own) => (given) => lookUp(given, own, nextLookUp()).catch(() => {});

// The entry that is ticked, or else the only one of just that headword.
async function otherEntry(given, own) {
  nextLookUp();
  const found = await lookUp(given, own);
  const meant = found.filter(({ id, source }) => (given.has("other") ? String(id) === given.get("other") : source === given.get("q").trim()));
  if (meant.length !== 1) throw new Error(found.length ? "choose one of the entries in the list." : "no other entry has that word; to make one, split this entry.");
  return meant[0];
}

async function addTranslation(subject, edits) {
  const { id, history } = await change(subject, "edits", edits);
  if (id === review.current) review.chosen = history.findLast(({ target }) => target).target;
}

define("translation", (subject, values) => ({
  title: titled("Add a translation of", subject.entry.source),
  body: html`<${Text} label="Translation" name="add" values=${values} />`,
  action: "Add",
  submit: (given) => addTranslation(subject, { add: given.get("add") }),
}));

define("correction", (subject, values) => ({
  title: titled("Correct", values.get("instead_of")),
  body: html`
    <${Text} label="Translation" hint="It is accepted, and the candidate is rejected." name="add" values=${values} />
    <input type="hidden" name="instead_of" value=${values.get("instead_of")} />`,
  action: "Correct",
  submit: (given) => addTranslation(subject, Object.fromEntries(given)),
}));

define("note", (subject, values) => ({
  title: titled("A note on", subject.entry.source),
  body: html`
    <${Field} label="Note" hint="Exports carry it. Shift+Enter starts a new line.">
      <textarea name="note" rows="3" maxlength="10000" dir="auto" defaultValue=${values.get("note")} /><//>
    <input type="hidden" name="before" value=${values.get("before")} />
    ${subject.entry.note !== values.get("before") && html`<p class="notice remark"><b>To save replaces this newer note: </b>${word(subject.entry.note)}</p>`}`,
  action: "Save",
  submit: (given) => change(subject, "edits", { note: given.get("note") }),
}));

define("headword", (subject, values) => ({
  title: "Edit the headword",
  body: html`<${Text} label="Headword" name="headword" values=${values} /><${Classes} values=${values} />`,
  action: "Save",
  submit: (given) => change(subject, "edits", {
    headword: given.get("headword"),
    pos: [...new Set([...subject.entry.pos, ...given.getAll("pos")])].filter((pos) => given.getAll("pos").includes(pos)),
  }),
}));

define("entry", (_, values) => ({
  title: "Add an entry",
  body: html`
    <${Text} label="Headword" name="headword" values=${values} />
    <${Text} label="Translations" hint="Put commas between them. They are accepted." name="targets" values=${values} required=${false} />
    <${Classes} values=${values} />`,
  action: "Add",
  submit: async (given) => goTo((await post("entries", { headword: given.get("headword"), targets: listed(given.get("targets")), pos: given.getAll("pos") })).id),
}));

define("merge", (subject, values) => ({
  title: titled("Merge", subject.entry.source),
  body: html`<${Other} label="Into the entry" values=${values} /><p class="hint">That one gets its forms, translations, examples and note.</p>`,
  action: "Merge",
  watch: watchOther(subject.entry),
  async submit(given) {
    const host = await change(subject, "merge", { into: (await otherEntry(given, subject.entry)).id });
    // The host takes its place in the list, so that the review goes on from here.
    drop([host.id]);
    goTo(host.id);
    drop([subject.entry.id]);
    toast("Merged ", word(subject.entry.source), " into ", word(host.source), ".");
  },
}));

define("split", (subject, values) => ({
  title: titled("Split", subject.entry.source),
  body: html`
    <${Text} label="The other headword" hint="Its entry is made if there is none. The same spelling makes a homograph." name="headword" values=${values} />
    <${Targets} legend="The translations that leave" entry=${subject.entry} values=${values} />
    <${Choices} legend="The forms that leave" name="forms" options=${subject.entry.forms} values=${values} />
    <${Classes} values=${values} />`,
  action: "Split",
  async submit(given) {
    const other = await change(subject, "split", { headword: given.get("headword"), ...Object.fromEntries(["targets", "forms", "pos"].map((name) => [name, given.getAll(name)])) });
    goTo(other.id);
    toast("Split ", word(other.source), " from ", word(subject.entry.source), ".");
  },
}));

define("form", (subject, values) => ({
  title: titled("Move a form of", subject.entry.source),
  body: html`
    <${Field} label="The form"><select name="form">${subject.entry.forms.map((form) => html`<option defaultSelected=${form === values.get("form")}>${form}</option>`)}</select><//>
    <${Other} label="To the entry" values=${values} />`,
  action: "Move",
  watch: watchOther(subject.entry),
  async submit(given) {
    const other = await otherEntry(given, subject.entry);
    await change(subject, "move-form", { form: given.get("form"), to: other.id });
    toast("Moved ", word(given.get("form")), " to ", word(other.source), ".");
  },
}));

define("sense", (subject, values) => ({
  title: titled("Split a sense of", subject.entry.source),
  body: html`<${Targets} legend="The translations of the new sense" entry=${subject.entry} values=${values} />`,
  action: "Split",
  submit: (given) => change(subject, "split-sense", { targets: given.getAll("targets") }),
}));

define("senses", (subject, values) => ({
  title: titled("Join senses of", subject.entry.source),
  body: html`<${Choices} legend="The senses that become one" name="senses" values=${values}
    options=${[...Map.groupBy(subject.entry.candidates, ({ sense }) => sense)].map(([sense, group]) => [sense, word(group.map(({ target }) => target).join(", "))])} />`,
  action: "Join",
  submit: (given) => change(subject, "join-senses", { senses: given.getAll("senses").map(Number) }),
}));

define("labels", (subject, values) => ({
  title: titled("Usage labels of", values.get("target") || subject.entry.source),
  body: html`
    <${Text} label="Labels" hint="Put commas between them. The usual ones are ${shell.server.usage_labels.join(", ")}." name="usage" values=${values} required=${false} />
    <input type="hidden" name="target" value=${values.get("target")} />`,
  action: "Save",
  submit: (given) => change(subject, "labels", { usage: listed(given.get("usage")), target: given.get("target") || null }),
}));
