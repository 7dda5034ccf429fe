// Draws an entry: as a line of the list, and as the card on which it is reviewed.
import { capital, count, h, key, percent, slicer, spoken } from "./dom.js";

const MARKS = { open: "", accepted: "✓", rejected: "✕" };
const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
const word = (text) => h("bdi", null, text);
const headword = ({ source, homograph }) => [word(source), homograph && h("sup", null, homograph)];
const FORMS_SHOWN = 12;
const offensive = () => h("span.badge.offensive", { title: "No export holds it until it is accepted" }, "offensive");

export function listItem(entry, onclick) {
  const accepted = entry.candidates.filter(({ decision }) => decision === "accepted");
  const shown = accepted.length ? accepted : entry.candidates.filter(({ decision }) => !decision).slice(0, 1);
  return h(`li.${entry.status}`, null, h("button", { tabindex: -1, onclick },
    h("b", null, headword(entry)), h("span", null, word(shown.map(({ target }) => target).join(", "))),
    h("i", { role: "img", "aria-label": entry.status }, MARKS[entry.status])));
}

export function entryCard(entry, chosen, choose) {
  const forms = entry.forms.filter((form) => form !== entry.source);
  const senses = [...new Set(entry.candidates.map(({ sense }) => sense))];
  const last = entry.history.findLast(({ undone }) => !undone);
  return [
    h("header", null,
      h(".row", null, h(entry.headword_rejected ? "h2.struck" : "h2", null, headword(entry)),
        entry.pos.map((pos) => h("i.pos", null, pos)), entry.name && h("span.badge", null, "name"), entry.offensive && offensive(),
        h(`span.badge.push.${entry.status}`, null, entry.headword_rejected ? "headword rejected" : entry.status)),
      h("p.hint", null, [
        entry.frequency != null && `${count(entry.frequency, "time")} in the texts`,
        forms.length > 0 && word(forms.slice(0, FORMS_SHOWN).join(", ")),
        forms.length > FORMS_SHOWN && count(forms.length - FORMS_SHOWN, "more form"),
        entry.drafted_as !== entry.source && ["drafted as ", word(entry.drafted_as)],
      ].filter(Boolean).map((part, index) => [index > 0 && " · ", part]))),
    entry.candidates.length
      ? h("ol.candidates", { "aria-label": "Candidates" }, entry.candidates.map((candidate, index) =>
        candidateRow(candidate, index, index === chosen, senses, choose)))
      : h("p.none.hint", null, "No translation was found. Add one, or reject the headword."),
    entry.examples.length > 0 && h("section", null, h("h3.caption", null, "Examples"), h("ul.sentences", null, entry.examples.map(example))),
    entry.note && h("section", null, h("h3.caption", null, "Note"), h("p.remark", { dir: "auto" }, entry.note)),
    last && h("p.hint.last", null, "Last changed by ", word(last.reviewer), `, ${when(last.time)}`),
  ];
}

function candidateRow(candidate, index, isChosen, senses, choose) {
  const { target, confidence, decision, known, evidence, pos, sense, reviewer } = candidate;
  const isAdded = evidence.includes("reviewer");
  const toggle = (wanted, verb) => h(`button.${wanted}`, {
    "aria-label": `${verb} ${target}`, "aria-pressed": decision === wanted, title: verb,
    onclick: (event) => { event.stopPropagation(); choose(index, decision === wanted ? "undecided" : wanted); },
  }, MARKS[wanted]);
  return h(`li.${decision ?? "open"}${isChosen ? ".chosen" : ""}`, { "aria-current": isChosen || null, onclick: () => choose(index) },
    index < 9 ? key(index + 1) : h("span"),
    h("div", null,
      h("p", null, h("b", null, word(target)), pos && h("i.pos", null, pos), candidate.offensive && [" ", offensive()]),
      h("p.hint", null, [
        senses.length > 1 && `sense ${senses.indexOf(sense) + 1}`,
        !isAdded && evidence.map(spoken).join(", "),
        decision && `${isAdded && decision === "accepted" ? "added" : decision} by ${reviewer}`,
      ].filter(Boolean).map(capital).join(" · "))),
    known ? h("span.badge", null, "seed") : isAdded ? h("span")
      : h(".likelihood", { title: "The chance that it is right" }, h(".meter", null, h("i", { "--share": confidence })), percent(confidence)),
    h(".row", null, toggle("accepted", "Accept"), toggle("rejected", "Reject")));
}

function example({ text, start, end, translation, source, sense }) {
  const slice = slicer(text);
  return h("li", null,
    h("p", { dir: "auto" }, slice(0, start), h("mark", null, slice(start, end)), slice(end)),
    h("p.muted", null, translation && [word(translation), " "], h("cite", null, source), sense && ` · sense ${sense}`));
}
