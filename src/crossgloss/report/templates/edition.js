// Browsers cannot put a page's first and last headword above it, so this sets the pages itself.
const element = (tag, className, ...children) => {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
};

function fillLeaf(blocks, start, number) {
  const [head, columns] = [element("header", ""), element("div", "columns")];
  document.body.append(element("div", "leaf", head, columns));
  let end = start;
  while (end < blocks.length && columns.scrollWidth <= columns.clientWidth + 1) {
    columns.append(...blocks.slice(end, (end += 20)).map((block) => block.cloneNode(true)));
  }
  const { left, right } = columns.getBoundingClientRect();
  const isOutside = (block) => [...block.getClientRects()].some((box) => box.left > right || box.right < left);
  const set = [...columns.children];
  let kept = set.some(isOutside) ? set.findIndex(isOutside) : set.length;
  if (set[kept - 1]?.tagName === "H2") kept -= 1;
  kept = Math.max(kept, 1);
  set.slice(kept).forEach((block) => block.remove());
  const words = [...columns.querySelectorAll(".headword")].map((word) => word.textContent);
  head.append(element("b", "", words[0] ?? ""), element("span", "", number), element("b", "", words.at(-1) ?? ""));
  return start + kept;
}

addEventListener("beforeprint", () => {
  const blocks = [...document.querySelectorAll("#entries h2, #entries article")];
  for (let [start, number] = [0, 1]; start < blocks.length; number += 1) start = fillLeaf(blocks, start, number);
});
addEventListener("afterprint", () => document.querySelectorAll(".leaf").forEach((leaf) => leaf.remove()));
