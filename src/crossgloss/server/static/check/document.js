// Draws the blocks of a document, as the server has laid them out, with some spans of it wrapped.
import { html, slicer } from "../parts.js";

// Cuts runs of text where a span begins or ends, and gathers the pieces by the span that they lie in.
export function gathered(runs, spans) {
  const groups = [];
  for (const [start, end, text, styles] of runs) {
    const near = spans.filter((span) => span.start < end && start < span.end), slice = slicer(text);
    const cuts = [...new Set([start, end, ...near.flatMap((span) => [span.start, span.end])])].filter((at) => start <= at && at <= end).sort((a, b) => a - b);
    cuts.slice(0, -1).forEach((from, index) => {
      const [to, span] = [cuts[index + 1], near.find((each) => each.start <= from && from < each.end)];
      if (!groups.length || groups.at(-1).span !== span) groups.push({ span, runs: [] });
      groups.at(-1).runs.push([from, to, slice(from - start, to === end ? undefined : to - start), styles]);
    });
  }
  return groups;
}

export const styled = (runs) => runs.map(([, , text, styles]) => styles.reduce((inner, tag) => html`<${tag}>${inner}<//>`, text));

export const marked = (runs, spans) => gathered(runs, spans).map((group) => (group.span ? html`<mark>${styled(group.runs)}</mark>` : styled(group.runs)));

const isRow = (block) => block?.kind === "row" || block?.kind === "header";

// `draw` makes the content of one block or cell from its runs.
export function Document({ blocks, draw }) {
  const parts = [];
  blocks.forEach((block, index) => {
    const isNextRow = isRow(block) && isRow(blocks[index - 1]) && !(block.kind === "header" && blocks[index - 1].kind === "row");
    if (isNextRow) parts.at(-1).push(block);
    else parts.push([block]);
  });
  return parts.map((part) => {
    const [{ kind, cells: [runs], mark, indent }] = part;
    if (isRow(part[0])) return html`<div class="table" tabindex="0"><table><tbody>${part.map((row) => html`
      <tr>${row.cells.map((cell) => html`<${row.kind === "header" && cell.length ? "th" : "td"} dir="auto">${draw(cell)}<//>`)}</tr>`)}</tbody></table></div>`;
    if (kind === "item") return html`<p class="item" dir="auto" data-mark=${mark} style=${{ "--indent": indent.length }}>${draw(runs)}</p>`;
    return html`<${{ heading: "h3", code: "pre" }[kind] ?? "p"} dir="auto">${draw(runs)}<//>`;
  });
}
