const [words, kind, shown] = ["words", "kind", "shown"].map((id) => document.getElementById(id));
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replace(/\s+/g, " ").toLowerCase();
const rows = [...document.querySelectorAll("article")].map((element) => ({
  element,
  kinds: element.dataset.kinds.split(","),
  text: plain([...element.querySelectorAll("[data-sought]")].map((part) => part.textContent).join(" ")),
}));

function filter() {
  const wanted = plain(words.value).split(" ");
  for (const { element, kinds, text } of rows) {
    element.hidden = !((!kind.value || kinds.includes(kind.value)) && wanted.every((word) => text.includes(word)));
  }
  shown.textContent = `${rows.filter((row) => !row.element.hidden).length} of ${rows.length} shown`;
}

words.oninput = kind.onchange = filter;
// A browser fills the fields in again when one goes back to the page.
addEventListener("pageshow", filter);
