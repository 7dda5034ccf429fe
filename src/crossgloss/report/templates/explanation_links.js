// Draws each link as a curve between its two words. Without scripts the links are still listed.
function drawLinks(card) {
  const svg = card.querySelector("svg");
  const origin = svg.getBoundingClientRect();
  svg.replaceChildren();
  for (const chip of card.querySelectorAll(".links li")) {
    const words = ["premise", "hypothesis"].map((side) =>
      card.querySelector(`.${side} [data-token="${chip.dataset[side]}"]`),
    );
    const [from, to] = words.map((word) => word.getBoundingClientRect());
    const [x1, x2] = [from, to].map((box) => box.left + box.width / 2 - origin.left);
    const [y1, y2] = [from.bottom - origin.top, to.top - origin.top];
    const bend = (y2 - y1) * 0.75;
    const score = Number(chip.dataset.score);
    const path = document.createElementNS(svg.namespaceURI, "path");
    path.setAttribute("d", `M${x1},${y1} C${x1},${y1 + bend} ${x2},${y2 - bend} ${x2},${y2}`);
    path.setAttribute("stroke-width", 0.75 + 1.5 * score);
    path.setAttribute("opacity", 0.15 + 0.7 * score);
    svg.append(path);
    const parts = [chip, path, ...words];
    const light = (on) => () => parts.forEach((part) => part.classList.toggle("lit", on));
    for (const part of [chip, ...words]) {
      part.onmouseenter = part.onfocus = light(true);
      part.onmouseleave = part.onblur = light(false);
    }
  }
}

function watchLinks(root) {
  const sizes = new ResizeObserver((changes) => changes.forEach(({ target }) => drawLinks(target)));
  for (const card of root.querySelectorAll(".gloss:has(.links li)")) {
    card.classList.add("linked");
    sizes.observe(card);
  }
}
