// Draws a checked text, and one claim's passages where they stand in their documents.
import { capital, fill, h, percent, slicer, spoken } from "./dom.js";

const MARKS = { supported: "✓", contradicted: "✕", not_found: "?" };
// How much of a long document is shown on each side of a passage.
const CONTEXT = 4000;

export const tally = ({ counts, support, model }) =>
  h("p.row", { role: "status", title: `In the opinion of ${model}` }, h("b", null, support === null ? "Nothing was checked, since the text makes no claim." : `Support ${percent(support)}`),
    Object.entries(counts).filter(([, total]) => total).map(([verdict, total]) =>
      h("span.badge", { "data-verdict": verdict }, `${total} ${spoken(verdict)}`)));

export const unread = (parts) => parts.map(({ source, page, reason }) =>
  h("p.unread", null, h("b", null, "Not read: "), h("bdi", null, page ? `${source}, page ${page}` : source), `: ${reason}.`));

const wrongCitations = (claim) => (claim.verdict === "supported" ? claim.citations.filter((cited) => !cited.supported) : []);

// Gives the slice from `start` to `end`, in which each span is replaced by what `wrap` makes of it.
function spliced(slice, start, end, spans, wrap) {
  let position = start;
  const parts = spans.toSorted((a, b) => a.start - b.start).map((span) => {
    if (span.start < position) return null;
    const before = slice(position, span.start);
    position = span.end;
    return [before, wrap(span)];
  });
  return [parts, slice(position, end)];
}

const blamed = (slice, claim) =>
  spliced(slice, claim.start, claim.end, claim.unsupported, ({ start, end }) => h("mark", null, slice(start, end)));

export function markedText(text, claims, passedOver, choose) {
  const slice = slicer(text);
  const spans = [...claims.map((claim, index) => ({ ...claim, index })), ...passedOver];
  return spliced(slice, 0, undefined, spans, (span) => span.reason
    ? h("span.passed", { title: `Not a claim: ${spoken(span.reason)}` }, slice(span.start, span.end))
    : h("span.claim", { role: "button", "data-verdict": span.verdict, onclick: () => choose(span.index) },
      blamed(slice, span), h("sup", { role: "img", "aria-label": spoken(span.verdict) }, MARKS[span.verdict] + (span.dispute || wrongCitations(span).length ? "!" : ""))));
}

export function claimDetails(panel, claim, documents, onEdit) {
  const cite = (label, found) => found?.passage && { label, source: found.source, ...found.passage };
  const main = cite(claim.verdict === "supported" ? "Supported by" : "Contradicted by", claim) ?? cite("Closest", claim.closest);
  const holds = (passage) => main?.source === passage.source && passage.start <= main.start && main.end <= passage.end;
  const citations = [
    main && { ...claim.passages.find(holds), ...main },
    cite("Disputed by", claim.dispute),
    ...claim.passages.filter((passage) => !holds(passage)).map((passage) => ({ label: "Also read", ...passage })),
  ].filter(Boolean);
  const view = h(".document", { tabindex: 0, role: "region", "aria-label": "The passage in its document", dir: "auto" });
  const tabs = citations.map((cited, index) => h("button", { onclick: () => open(index) },
    h("b", null, cited.label), h("bdi", null, [cited.source, cited.page ? `page ${cited.page}` : `line ${cited.line}`].join(", "))));
  const headings = h("p.hint");

  function open(index) {
    const { source, start, end, speaker, headings: above = [] } = citations[index];
    const slice = slicer(documents.get(source) ?? "");
    const mark = h("mark", null, slice(start, end));
    tabs.forEach((tab, at) => (tab.ariaPressed = at === index));
    fill(headings, [...above, speaker].filter(Boolean).join(" › "));
    fill(view, start > CONTEXT && "… ", slice(Math.max(0, start - CONTEXT), start), mark, slice(end, end + CONTEXT), slice(end + CONTEXT, end + CONTEXT + 1) && " …");
    view.scrollTop = mark.offsetTop - view.clientHeight / 3;
  }

  const within = slicer(claim.text);
  panel.dataset.verdict = claim.verdict;
  fill(panel,
    h("header.row", null, h("h2", null, capital(spoken(claim.verdict))), h("span.muted", null, `support ${percent(claim.support)}`),
      h("button.push", { onclick: onEdit }, "Edit the sentence")),
    h("p.sentence", { dir: "auto" }, blamed((start, end) => within(start - claim.start, end - claim.start), claim)),
    wrongCitations(claim).map(({ marker, source, instead }) => h("p.unread", { dir: "auto" }, h("b", null, "Miscited: "),
      `${marker} ${source ? `is ${source}, which does not back it` : "is none of the sources"}${instead ? `; cite ${instead}` : ""}.`)),
    citations.length ? [h(".citations.row", null, tabs), headings, view] : h("p.muted", null, "Nothing in the sources is about this."));
  if (citations.length) open(0);
}
