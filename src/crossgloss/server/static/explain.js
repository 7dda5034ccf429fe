// Explain: a pair, its verdict, a card for each method, and words that can be struck out.
import { call, newest } from "./api.js";
import { capital, count, debounce, empty, failure, field, fill, h, message, percent, rove, slicer, spoken, waiting } from "./dom.js";

const SIDES = ["premise", "hypothesis"];
const SUMMARIES = {
  gradient: "How sharply the verdict depends on each word",
  occlusion: "What is lost when one word is hidden",
  lime: "A simple model, fitted to many altered pairs",
  anchors: "The words that hold the verdict while others change",
  attention: "The words that the model itself weighs most",
  tagger: "The words that people would mark",
};
const EXAMPLES = [
  ["Two children are smiling and waving from the deck of a ferry.", "The kids on the boat are frowning."],
  ["A violinist plays for coins outside the railway station.", "A musician is performing outdoors."],
  ["A woman is reading a letter on a bench.", "A woman reads a letter from her son."],
];

export function explainScreen() {
  const inputs = SIDES.map((side) => h("textarea", { name: side, rows: 2, dir: "auto", oninput: () => soon() }));
  const methods = h("fieldset.methods.row");
  const verdict = h("section.verdict.panel", { "aria-label": "The verdict", hidden: true });
  const cards = h(".cards");
  const welcome = empty("Why did the model say so?",
    h("p", null, "Type what is known and a claim about it. The words that decided the verdict are marked, and a click on any word strikes it out."),
    h(".examples", null, EXAMPLES.map((pair) => h("button", { onclick: () => take(pair) }, h("span", null, pair[0]), h("b", null, pair[1])))));
  const [nextPair, nextStrike] = [newest(), newest()];
  const soon = debounce(explainPair, 500);
  const sizes = new ResizeObserver((changes) => changes.forEach(({ target }) => drawLinks(target)));
  let model, pair, signal, whole, struck;

  async function loadMethods() {
    fill(methods, waiting("Loading the model. The first time, it is downloaded…"));
    try {
      model = await call("/api/explain/methods");
    } catch (error) {
      return fill(methods, failure(error, loadMethods));
    }
    fill(methods, h("legend.unseen", null, "Methods to compare"),
      model.methods.map((name, index) =>
        h("label", { title: SUMMARIES[name] }, h("input", { type: "checkbox", value: name, checked: !index, onchange: showMethods }), name)),
      h("bdi.hint.push", null, model.model));
    explainPair();
  }

  function take(texts) {
    inputs.forEach((input, side) => (input.value = texts[side]));
    explainPair();
  }

  function explainPair() {
    soon.cancel();
    signal = nextPair();
    nextStrike();
    pair = inputs.every((input) => input.value.trim()) && { premise: inputs[0].value, hypothesis: inputs[1].value };
    whole = null;
    struck = { premise: new Set(), hypothesis: new Set() };
    welcome.hidden = Boolean(pair);
    verdict.hidden = true;
    sizes.disconnect();
    fill(cards);
    if (pair && model) showMethods();
  }

  function showMethods() {
    if (!pair) return;
    const chosen = [...methods.querySelectorAll(":checked")].map((box) => box.value);
    const shown = new Map([...cards.children].map((card) => [card.dataset.method, card]));
    fill(cards, chosen.map((name) => shown.get(name) ?? methodCard(name)));
  }

  function methodCard(name) {
    const card = rove(h("article.gloss", { "data-method": name }), ".word");
    const heading = h("header", null, h("h2", null, name), h("p.hint", null, SUMMARIES[name]));
    const load = async () => {
      fill(card, heading, waiting("Asking the model…"));
      try {
        const found = await call("/api/explain", { body: { ...pair, method: name }, signal });
        card.dataset.label = found.label;
        card.classList.toggle("linked", found.links.length > 0);
        fill(card, heading, drawing(found, strike));
        markStruck();
        sizes.observe(card);
        if (!whole) showVerdict((whole = found));
      } catch (error) {
        if (error.name !== "AbortError") fill(card, heading, failure(error, load));
      }
    };
    load();
    return card;
  }

  function markStruck() {
    for (const word of cards.querySelectorAll(".word")) {
      word.ariaPressed = struck[word.dataset.side].has(Number(word.dataset.token));
    }
  }

  async function strike(side, index) {
    if (side) struck[side].delete(index) || struck[side].add(index);
    else for (const name of SIDES) struck[name].clear();
    markStruck();
    const body = { ...pair, without_premise: [...struck.premise], without_hypothesis: [...struck.hypothesis] };
    const signal = nextStrike();
    try {
      const changed = struck.premise.size + struck.hypothesis.size > 0;
      showVerdict(changed ? await call("/api/explain/verdict", { body, signal }) : whole);
    } catch (error) {
      if (error.name !== "AbortError") fill(verdict.querySelector(".change"), failure(error));
    }
  }

  function showVerdict(now) {
    const labels = Object.keys(whole.probabilities);
    // The bars are kept from one verdict to the next, so that they slide.
    if (verdict.hidden) {
      fill(verdict, h("div", { role: "status" }, h("h2"), h(".change.row")),
        h("ul", null, labels.map((label) =>
          h("li", { "data-label": label, "--before": whole.probabilities[label] },
            h("span", null, spoken(label)), h(".meter", null, h("i")), h("output", { "aria-live": "off" })))));
    }
    verdict.hidden = false;
    verdict.dataset.label = now.label;
    verdict.classList.toggle("changed", now !== whole);
    fill(verdict.querySelector("h2"), capital(spoken(now.label)), " ", h("span", null, percent(now.probabilities[now.label], 1)));
    verdict.querySelectorAll("li").forEach((row, index) => {
      row.style.setProperty("--share", now.probabilities[labels[index]]);
      fill(row.lastChild, percent(now.probabilities[labels[index]], 1));
    });
    const words = SIDES.flatMap((side) => [...struck[side]].sort((a, b) => a - b).map((at) => whole[side].tokens[at].text));
    fill(verdict.querySelector(".change"), now === whole
      ? h("p.hint", null, "Click a word to strike it out, and watch the verdict move.")
      : [h("p.hint", null, "Without ", words.map((word) => [h("s", null, word), " "]),
          `(it was ${spoken(whole.label)} ${percent(whole.probabilities[whole.label], 1)})`),
        h("button.quiet", { onclick: () => strike() }, "Put back")]);
  }

  loadMethods();
  return h("div", null,
    h(".ask.panel", null, field("Premise: what is known", inputs[0]), field("Hypothesis: the claim", inputs[1]), methods),
    welcome, verdict, cards);
}

// The markup of explanation_card.html, with words that can be pressed.
function drawing(found, strike) {
  const text = (side, index) => h("bdi", null, found[side].tokens[index].text);
  const curves = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  curves.ariaHidden = true;
  const pair = h(".pair", null, curves, SIDES.map((side) => [
    h("h3", null, side),
    h(`.sentence.${side}`, { dir: "auto" }, words(found[side], side, strike)),
  ]));
  pair.querySelector(".word").tabIndex = 0;
  return [
    pair,
    found.notes?.map((note) => h("p.note", null, message(note))),
    h("footer", null,
      h("ul.links", { "aria-label": "Links between the sentences" }, found.links.map(({ premise, hypothesis, score }) =>
        h("li", { "data-premise": premise, "data-hypothesis": hypothesis, "data-score": score },
          text("premise", premise), " ↔ ", text("hypothesis", hypothesis)))),
      h("p", null, count(found.model_calls, "model call"))),
  ];
}

function words({ text, tokens }, side, strike) {
  const slice = slicer(text);
  const largest = tokens.reduce((most, token) => Math.max(most, Math.abs(token.score)), 0) || 1;
  return tokens.map((token, index) => [
    slice(tokens[index - 1]?.end ?? 0, token.start),
    h(`${token.selected ? "mark" : "span"}.word${token.score === null ? ".unread" : ""}`, {
      role: "button", tabindex: -1, "data-side": side, "data-token": index, "--strength": token.score / largest,
      title: token.score === null ? "not seen by the model" : `score ${token.score.toPrecision(3)}`,
      onclick: () => strike(side, index),
    }, token.text),
  ]);
}
