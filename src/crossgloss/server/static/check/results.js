// The checked text, and beside it the chosen claim with its passages.
import { define, open } from "../dialogs.js";
import { capital, classes, count, Failure, Field, html, key, message, number, percent, roving, spoken, Waiting, word } from "../parts.js";
import { check } from "../state.js";
import { choose, chosenClaim, citationsOf, decide, decisionOn, findingOf, goTo, isFlagged, rewrite, run, save, showPassage, step, wrongCitations } from "./actions.js";
import { Document, gathered, marked, styled } from "./document.js";

const SIGNS = { supported: "✓", contradicted: "✕", not_found: "?", disputed: "✓✕", miscited: "✓?", dismissed: "–" };

const onClaim = (action) => () => chosenClaim() && action(chosenClaim());
export const COMMANDS = {
  j: () => step(1),
  k: () => step(-1),
  c: onClaim((claim) => decide(claim.key, "confirmed")),
  d: onClaim((claim) => open("dismiss", { key: claim.key, isFlagged: isFlagged(claim) }, [["note", decisionOn(claim)?.note ?? ""]])),
  z: onClaim((claim) => decide(claim.key, null)),
  e: onClaim(({ start, end, text }) => open("sentence", { start, end }, [["sentence", text]])),
};

define("dismiss", (claim, values) => ({
  title: claim.isFlagged ? "Dismiss this flag" : "Dismiss this verdict",
  body: html`<${Field} label="Note" hint="Why the model is wrong. The report shows it.">
    <textarea name="note" rows="3" maxlength="10000" dir="auto" defaultValue=${values.get("note")} /><//>`,
  action: "Dismiss",
  submit: (given) => decide(claim.key, "dismissed", given.get("note").trim()),
}));

define("sentence", (claim, values) => ({
  title: "Edit the sentence",
  body: html`<${Field} label="Sentence" hint="Leave it empty to remove it.">
    <textarea name="sentence" rows="4" dir="auto" defaultValue=${values.get("sentence")} /><//>`,
  action: "Check again",
  submit: (given) => rewrite(claim, given.get("sentence").trim()),
}));

const Command = ({ name, children, ...rest }) =>
  html`<button aria-keyshortcuts=${name} onClick=${COMMANDS[name]} ...${rest}>${children}${key(name)}</button>`;

export const Unread = ({ parts }) => parts.map(({ source, page, reason }) =>
  html`<p class="notice"><b>Not read: </b>${word(page ? `${source}, page ${page}` : source)}: ${reason}.</p>`);

function Headline() {
  const { checked, claims, step: now } = check;
  if (check.error) return html`<b>The check did not finish</b>`;
  if (!checked) return html`<${Waiting}>${now.total ? `${now.task}: ${now.done} of ${now.total} ${now.unit}` : `${now.task}…`}<//>`;
  const { supported, ...faults } = checked.counts;
  return html`
    <p class="row" role="status" title="In the opinion of ${checked.model}">
      <b>${claims.length ? `${number(supported)} of ${count(claims.length, "sentence")} supported` : "Nothing was checked, since the text makes no claim."}</b>
      ${Object.entries(faults).map(([name, total]) => total > 0 && html`<span class="badge" data-finding=${name}>${total} ${spoken(name)}</span>`)}
    </p>`;
}

function Text() {
  const spans = [...check.claims.map((claim, index) => ({ ...claim, index })), ...(check.checked?.passed_over ?? [])];
  const begun = new Set();

  // A claim may run over several cells. Its first part is the button.
  function wrapped({ span, runs }) {
    if (!span) return styled(runs);
    if (span.reason) return html`<span class="passed" title="Not a claim: ${spoken(span.reason)}">${styled(runs)}</span>`;
    const [isFirst, isChosen, decision] = [begun.size < begun.add(span).size, span.index === check.chosen, decisionOn(span)?.decision];
    const finding = decision === "dismissed" ? decision : findingOf(span);
    const button = isFirst && { role: "button", "aria-pressed": isChosen, tabindex: span.index === (check.chosen ?? 0) ? 0 : -1 };
    return html`<span class=${classes({ claim: true, chosen: isChosen, confirmed: decision === "confirmed" })} data-finding=${finding} onClick=${() => choose(span.index)} ...${button}>
      ${isFirst && html`<i class="sign" role="img" aria-label=${spoken(finding)} data-sign=${SIGNS[finding]} />`}${marked(runs, span.unsupported)}</span>`;
  }

  return html`
    <section class=${classes({ "panel prose": true, stale: !check.checked })} aria-label="The checked text" onKeyDown=${roving(".claim[role]")}>
      <${Document} blocks=${check.blocks} draw=${(runs) => gathered(runs, spans).map(wrapped)} />
    </section>`;
}

function Passages({ claim }) {
  const citations = citationsOf(claim), cited = citations[check.cited];
  if (!cited) return html`<p class="muted">Nothing in the sources is about this.</p>`;
  const headings = [...(cited.headings ?? []), cited.speaker].filter(Boolean).join(" › ");
  return html`
    <div class="citations row">
      ${citations.map(({ label, source, page, line }, index) => html`
        <button aria-pressed=${index === check.cited} onClick=${() => showPassage(index)}><b>${label}</b>${word(`${source}, ${page ? `page ${page}` : `line ${line}`}`)}</button>`)}
    </div>
    ${headings && html`<p class="hint">${headings}</p>`}
    <div class="document" tabindex="0" role="region" aria-label="The passage in its document">
      ${check.excerpt?.blocks ? html`<${Document} blocks=${check.excerpt.blocks} draw=${(runs) => marked(runs, [cited])} />` : html`<p dir="auto">${cited.text}</p>`}
    </div>
    <${Failure} error=${check.excerpt?.error} retry=${() => showPassage(check.cited)} />`;
}

function Details({ claim }) {
  const { decision, note } = decisionOn(claim) ?? {};
  return html`
    <section class="details panel" aria-label="The chosen claim" data-finding=${findingOf(claim)}>
      <header class="row">
        <h2>${capital(spoken(findingOf(claim)))}</h2><span class="muted">support ${percent(claim.support)}</span>
        <div class="row push">
          <${Command} name="c" aria-pressed=${decision === "confirmed"}>Confirm<//>
          <${Command} name="d" aria-pressed=${decision === "dismissed"}>Dismiss<//>
          <${Command} name="e" aria-label="Edit the sentence">Edit<//>
        </div>
      </header>
      ${decision && html`<p class="decision row"><b>${capital(decision)}${note && ":"}</b>${word(note)}<${Command} name="z" class="quiet push">Withdraw<//></p>`}
      ${claim.dispute && html`<p class="notice">One passage supports this, and another contradicts it.</p>`}
      ${wrongCitations(claim).map(({ marker, source, instead }) => html`
        <p class="notice" dir="auto">${marker} ${source ? `is ${source}, which does not back it` : "is none of the sources"}${instead && `; cite ${instead}`}.</p>`)}
      <${Passages} claim=${claim} />
    </section>`;
}

export function Results() {
  const [flags, isDecided] = [check.claims.filter(isFlagged), (claim) => decisionOn(claim)?.decision];
  return html`
    <div class="bar row">
      <div class="state"><${Headline} /></div>
      <div class="row push">
        <button onClick=${() => goTo("")}>Change the input</button>
        <button disabled=${!check.checked} onClick=${() => save("report", "report.html")}>Download the report</button>
        <button disabled=${!check.checked || !check.claims.some(isDecided)} title="Your decisions, as rows for claims calibrate"
          onClick=${() => save("labels", "labels.jsonl")}>Download the labels</button>
      </div>
    </div>
    <div class="notes">
      <${Failure} error=${check.error} retry=${run} />
      <${Unread} parts=${check.checked?.unread ?? []} />
      ${check.warnings.map((warning) => html`<p class="notice">${message(warning)}</p>`)}
      ${flags.length > 0 && html`<div class="flags row">
        <span class="hint">${flags.filter(isDecided).length} of ${count(flags.length, "flag")} decided</span>
        <${Command} name="k" class="quiet">Previous flag<//><${Command} name="j" class="quiet">Next flag<//></div>`}
    </div>
    <div class="findings"><${Text} />${chosenClaim() && html`<${Details} claim=${chosenClaim()} />`}</div>`;
}
