// Draws an entry: its headword and forms, its candidates, its examples and its concordance.
import { capital, classes, count, html, key, Meter, number, percent, slicer, spoken, word } from "../parts.js";
import { review } from "../state.js";
import { Command, focusEntry } from "./commands.js";
import { choose, chosenCandidate, chosenLine, decide, lines, showForm } from "./moves.js";

export const MARKS = { open: "", accepted: "✓", rejected: "✕" };
const FORMS_SHOWN = 12;
const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
const parted = (parts) => parts.filter(Boolean).map((part, index) => [index > 0 && " · ", part]);

export const headword = ({ source, homograph }) => [word(source), homograph && html`<sup>${homograph}</sup>`];

export function gloss({ candidates }) {
  const accepted = candidates.filter(({ decision }) => decision === "accepted");
  return word((accepted.length ? accepted : candidates.filter(({ decision }) => !decision).slice(0, 1)).map(({ target }) => target).join(", "));
}

const labels = ({ usage, offensive }) => [
  usage.map((label) => html`<span class="badge">${word(label)}</span>`),
  offensive && html`<span class="badge offensive" title="No export holds it until it is accepted">offensive</span>`,
];

function Heading({ entry }) {
  const form = (text, at) => html`<button aria-pressed=${text === review.form} title="Show its lines" onClick=${() => (showForm(text), focusEntry())}>
    ${word(text)}${entry.form_counts[at] > 0 && html`<small>${number(entry.form_counts[at])}</small>`}</button>`;
  const forms = entry.forms.map(form);
  return html`
    <header>
      <div class="row">
        <h2 class=${classes({ struck: entry.headword_rejected })}>${headword(entry)}</h2>
        ${entry.pos.map((pos) => html`<i class="pos">${pos}</i>`)}
        ${entry.name && html`<span class="badge">name</span>`}${labels(entry)}
        ${entry.doubtful && html`<span class="badge doubtful">may be a form of another word</span>`}
        <span class="badge push ${entry.status}">${entry.headword_rejected ? "headword rejected" : entry.status}</span>
      </div>
      <p class="hint">${parted([
        entry.frequency != null && `${count(entry.frequency, "time")} in the texts`,
        entry.drafted_as !== entry.source && ["drafted as ", word(entry.drafted_as)],
        entry.merged.length > 0 && ["merged with ", word(entry.merged.join(", "))],
      ])}</p>
      <div class="forms">
        ${forms.slice(0, FORMS_SHOWN)}
        ${forms.length > FORMS_SHOWN && html`<details key=${entry.id}><summary class="hint">${count(forms.length - FORMS_SHOWN, "more form")}</summary>${forms.slice(FORMS_SHOWN)}</details>`}
      </div>
    </header>`;
}

function Candidate({ candidate, index, senses }) {
  const { target, confidence, decision, known, evidence, pos, sense, reviewer } = candidate;
  const [isAdded, isChosen] = [evidence.includes("reviewer"), candidate === chosenCandidate()];
  const toggle = (wanted, verb) => html`<button class=${wanted} aria-label="${verb} ${target}" aria-pressed=${decision === wanted} title=${verb}
    onClick=${() => (decide(decision === wanted ? "undecided" : wanted, candidate), focusEntry())}>${MARKS[wanted]}</button>`;
  return html`
    <li class=${classes({ [decision ?? "open"]: true, chosen: isChosen })} aria-current=${isChosen || null} onClick=${() => choose(target)}>
      ${index < 9 ? key(index + 1) : html`<span />`}
      <div>
        <p class="row"><b>${word(target)}</b>
          ${senses.length > 1 && html`<span class="sense badge">sense ${senses.indexOf(sense) + 1}</span>`}${pos && html`<i class="pos">${pos}</i>`}${labels(candidate)}</p>
        <p class="hint">${parted([
          !isAdded && capital(evidence.map(spoken).join(", ")),
          decision && `${capital(isAdded && decision === "accepted" ? "added" : decision)} by ${reviewer}`,
        ])}</p>
      </div>
      ${known ? html`<span class="badge">seed</span>` : isAdded ? html`<span />`
        : html`<div class="likelihood" title="The chance that it is right"><${Meter} share=${confidence} />${percent(confidence)}</div>`}
      <div class="row">${toggle("accepted", "Accept")}${toggle("rejected", "Reject")}</div>
    </li>`;
}

function Quotation({ text, start, end, translation, source, sense, reviewer }) {
  const slice = slicer(text);
  return html`
    <p dir="auto">${slice(0, start)}<mark>${slice(start, end)}</mark>${slice(end)}</p>
    <p class="muted">${translation && [word(translation), " "]}<cite>${parted([source, sense && `sense ${sense}`, reviewer && `chosen by ${reviewer}`])}</cite></p>`;
}

export function Entry({ entry }) {
  const senses = [...new Set(entry.candidates.map(({ sense }) => sense))].sort((a, b) => a - b);
  const last = entry.history.findLast(({ undone }) => !undone);
  return html`
    <${Heading} entry=${entry} />
    ${entry.candidates.length
      ? html`<ol class="candidates" aria-label="Candidates">${entry.candidates.map((candidate, index) => html`<${Candidate} key=${candidate.target} ...${{ candidate, index, senses }} />`)}</ol>`
      : html`<p class="hint">It has no translation. Add one, or reject the headword.</p>`}
    <div class="mending row" role="group" aria-label="Mend the entry">
      <${Command} name="x" class="quiet">${entry.headword_rejected ? "Restore headword" : "Reject headword"}<//>
      ${["e", "m", "p", "f", "d", "g", "v", "y", "Shift+ArrowUp", "Shift+ArrowDown"].map((name) => html`<${Command} name=${name} class="quiet" />`)}
    </div>
    ${entry.examples.length > 0 && html`
      <section><h3 class="caption">Examples</h3><ul class="sentences examples">${entry.examples.map((each) => html`<li><${Quotation} ...${each} /></li>`)}</ul></section>`}
    ${entry.note && html`<section><h3 class="caption">Note</h3><p class="remark" dir="auto">${entry.note}</p></section>`}
    ${last && html`<p class="hint last">Last changed by ${word(last.reviewer)}, ${when(last.time)}</p>`}
    <footer class="row">
      <${Command} name="Enter" class="primary">Accept, next<//><${Command} name="c" /><${Command} name="t">Add<//><${Command} name="n" />
      <div class="row push arrows">
        <${Command} name="ArrowLeft" class="quiet" aria-label="Previous entry">←<//><${Command} name="ArrowRight" class="quiet" aria-label="Next entry">→<//>
      </div>
    </footer>`;
}

export const Concordance = () => html`
  <section class="concordance panel" aria-label="Concordance">
    <header class="row">
      <h3 class="caption">In the texts</h3>
      ${lines() && review.concordance.form && html`<button class="quiet" title="Show all forms" onClick=${() => showForm(null)}>${word(review.concordance.form)} ✕</button>`}
      <${Command} name="q" class="quiet push" />
    </header>
    ${lines()?.length === 0 ? html`<p class="hint">The draft has no line with this word.</p>` : html`
      <ol class="sentences" key=${review.current} tabindex="0" aria-label="Lines">${lines()?.map((line, index) => html`
        <li class=${classes({ chosen: line === chosenLine() })} aria-current=${line === chosenLine() || null} onClick=${() => (review.line = index)}><${Quotation} ...${line} /></li>`)}
      </ol>`}
  </section>`;
