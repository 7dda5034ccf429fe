// Only a screenful or two of entries is ever drawn at once; more follow as the reader scrolls.
const BATCH = 60;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const storageKey = `crossgloss-decisions-${data.key}`;
const fold = (word) => word.toLowerCase().normalize("NFC");
const plain = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
const percent = (share) => `${Math.round(100 * share)}%`;
const count = (number) => number.toLocaleString("en");

const entries = data.entries.map(([source, frequency, seed, forms, found]) => ({
  source,
  key: fold(source),
  frequency,
  seed,
  forms,
  candidates: found.map(([target, confidence, status]) => ({ target, confidence, status })),
}));

// Folded source -> folded target -> [source, target, accepted].
const decisions = new Map();
let unsaved = false;
let shown = [];

function decide(source, target, accepted) {
  const review = decisions.get(fold(source)) ?? new Map();
  if (accepted === undefined) review.delete(fold(target));
  else review.set(fold(target), [source, target, accepted]);
  if (review.size) decisions.set(fold(source), review);
  else decisions.delete(fold(source));
}

const allDecisions = () => [...decisions.values()].flatMap((review) => [...review.values()]);

// The browser may refuse storage; the review then lasts as long as the tab.
function recall() {
  try {
    return JSON.parse(localStorage.getItem(storageKey));
  } catch {
    return null;
  }
}

function remember() {
  try {
    localStorage.setItem(storageKey, JSON.stringify({ unsaved, decisions: allDecisions() }));
    window.onbeforeunload = null;
  } catch {
    window.onbeforeunload = unsaved ? (event) => event.preventDefault() : null;
  }
}

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function change(entry, target, accepted) {
  decide(entry.source, target, accepted);
  unsaved = true;
  remember();
  drawSaveButton();
}

function drawCandidate(entry, { target, confidence, status }) {
  const chip = element("span", "candidate");
  chip.style.setProperty("--confidence", confidence ?? 0);
  chip.append(element("bdi", "target", target));
  if (status === "seed") chip.append(element("span", "badge", "seed"));
  if (confidence !== undefined) chip.append(element("span", "chance", percent(confidence)));
  const verdict = () => decisions.get(entry.key)?.get(fold(target))?.[2];
  const buttons = [element("button", "accept", "✓"), element("button", "reject", "✕")];
  const press = () => buttons.forEach((b, index) => (b.ariaPressed = verdict() === !index));
  buttons.forEach((button, index) => {
    button.title = button.ariaLabel = `${button.className} ${target}`;
    button.onclick = () => {
      change(entry, target, verdict() === !index ? undefined : !index);
      press();
    };
  });
  press();
  chip.append(...buttons);
  return chip;
}

function drawCandidates(entry) {
  const listed = new Set(entry.candidates.map(({ target }) => fold(target)));
  const others = [...(decisions.get(entry.key) ?? [])]
    .filter(([key]) => !listed.has(key))
    .map(([, [, target]]) => ({ target }));
  const correction = element("input", "correction");
  correction.placeholder = "correct…";
  correction.ariaLabel = `your own translation of ${entry.source}`;
  const box = element("div", "candidates");
  correction.onchange = () => {
    const target = correction.value.trim().replace(/\s+/g, " ");
    correction.value = "";
    if (!target) return;
    change(entry, target, true);
    box.querySelectorAll(".candidate").forEach((chip) => chip.remove());
    correction.before(...drawCandidates(entry).querySelectorAll(".candidate"));
  };
  box.append(...[...entry.candidates, ...others].map((c) => drawCandidate(entry, c)), correction);
  return box;
}

function drawEntry(entry) {
  const head = element("div", "head");
  head.append(element("bdi", "source", entry.source), " ");
  if (entry.frequency !== null) {
    head.append(element("span", "frequency", `${count(entry.frequency)}×`), " ");
  }
  if (entry.seed) head.append(element("span", "badge", "seed"));
  if (entry.forms.some((form) => form !== entry.source)) {
    const forms = entry.forms.join(", ");
    head.append(Object.assign(element("div", "forms", forms), { title: forms }));
  }
  const item = element("li", "entry");
  item.append(head, drawCandidates(entry));
  return item;
}

function drawMore() {
  const drawn = byId("entries").childElementCount;
  byId("entries").append(...shown.slice(drawn, drawn + BATCH).map(drawEntry));
}

function drawSaveButton() {
  const total = allDecisions().length;
  byId("save").textContent = `Save ${total ? count(total) : ""} decision${total === 1 ? "" : "s"}`;
  byId("save").disabled = !total;
  byId("save").classList.toggle("unsaved", unsaved && total > 0);
}

const KINDS = {
  all: () => true,
  new: (entry) => !entry.seed,
  seeds: (entry) => entry.seed,
  undecided: (entry) => !decisions.has(entry.key),
  decided: (entry) => decisions.has(entry.key),
};

// Searching ignores case and accents. Headwords come first, then whole words, then parts of words.
function search(found, typed) {
  const [exact, query] = [fold(typed), plain(typed)];
  const tiers = [[], [], [], []];
  for (const entry of found) {
    const words = () => [entry.source, ...entry.forms, ...entry.candidates.map((c) => c.target)];
    entry.text ??= plain(`\n${words().join("\n")}\n`);
    if (!entry.text.includes(query)) continue;
    const whole = entry.text.indexOf(`\n${query}\n`);
    tiers[entry.key === exact ? 0 : whole === 0 ? 1 : whole > 0 ? 2 : 3].push(entry);
  }
  return tiers.flat();
}

function filter() {
  const least = byId("confidence").valueAsNumber / 100;
  const query = byId("search").value.trim();
  const wanted = KINDS[byId("kind").value];
  shown = entries.filter((entry) => entry.candidates[0].confidence >= least && wanted(entry));
  if (query) shown = search(shown, query);

  const fresh = shown.filter((entry) => !entry.seed && !entry.candidates[0].status);
  const expected = fresh.reduce((sum, entry) => sum + entry.candidates[0].confidence, 0);
  let summary = `${count(shown.length)} of ${count(entries.length)} entries`;
  if (fresh.length) {
    summary += ` · expected precision ${percent(expected / fresh.length)}`;
    summary += ` on the ${count(fresh.length)} new`;
  }
  byId("summary").textContent = summary;
  byId("least").textContent = percent(least);
  byId("entries").replaceChildren();
  drawMore();
}

function save() {
  const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;
  const rows = allDecisions().map(([s, t, accepted]) => [s, t, accepted ? "accept" : "reject"]);
  const lines = [["source", "target", "decision"], ...rows].map((row) => row.map(quoted).join("\t"));
  const link = document.createElement("a");
  // The byte order mark tells spreadsheets, and a build with another --encoding, that this is UTF-8.
  link.href = URL.createObjectURL(new Blob([`\ufeff${lines.join("\n")}\n`]));
  link.download = "decisions.tsv";
  link.click();
  unsaved = false;
  remember();
  drawSaveButton();
}

const earlier = recall() ?? { unsaved, decisions: data.decisions };
unsaved = earlier.unsaved;
for (const decision of earlier.decisions) decide(...decision);
byId("controls").oninput = filter;
byId("controls").onsubmit = (event) => event.preventDefault();
byId("save").onclick = save;
new IntersectionObserver((seen) => seen.at(-1).isIntersecting && drawMore(), {
  rootMargin: "800px",
}).observe(byId("more"));
drawSaveButton();
filter();
