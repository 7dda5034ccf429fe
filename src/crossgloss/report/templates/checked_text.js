// How many characters of a document are shown on each side of a passage.
const CONTEXT = 10000;

// Offsets count code points, as Python does, whereas a string here counts UTF-16 units.
const documents = JSON.parse(document.getElementById("documents").textContent).map((text) => [...text]);
const claims = [...document.querySelectorAll(".claim")];
const findings = [...document.querySelectorAll(".finding")];

function addContext(view) {
  const characters = documents[view.dataset.document];
  const [start, end] = [Number(view.dataset.start), Number(view.dataset.end)];
  const before = characters.slice(Math.max(0, start - CONTEXT), start).join("");
  const after = characters.slice(end, end + CONTEXT).join("");
  view.replaceChildren(
    (start > CONTEXT ? "…" : "") + before,
    view.querySelector(".passage"),
    after + (end + CONTEXT < characters.length ? "…" : ""),
  );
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
