// Offsets count code points, as Python does, whereas a string here counts UTF-16 units.
const excerpts = JSON.parse(document.getElementById("excerpts").textContent).map((text) => [...text]);
const claims = [...document.querySelectorAll(".claim")];
const findings = [...document.querySelectorAll(".finding")];

function addContext(view) {
  const characters = excerpts[view.dataset.excerpt];
  const [start, end] = [Number(view.dataset.start), Number(view.dataset.end)];
  view.replaceChildren(characters.slice(0, start).join(""), view.querySelector(".passage"), characters.slice(end).join(""));
}

function select(chosen) {
  claims.forEach((claim, index) => {
    claim.ariaPressed = index === chosen;
    findings[index].hidden = index !== chosen;
  });
  for (const view of findings[chosen].querySelectorAll(".document")) {
    addContext(view);
    const passage = view.querySelector(".passage");
    view.scrollTop = passage.offsetTop - Math.max(8, (view.clientHeight - passage.offsetHeight) / 2);
  }
}

claims.forEach((claim, index) => {
  claim.onclick = () => select(index);
  claim.onkeydown = (event) => {
    const step = { Enter: 0, " ": 0, ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step === undefined || !claims[index + step]) return;
    event.preventDefault();
    claims[index + step].focus();
    select(index + step);
  };
});
if (claims.length) select(Math.max(0, claims.findIndex((claim) => claim.dataset.verdict !== "supported")));
