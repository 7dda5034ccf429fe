// Check: a text and its sources, then the verdicts as they come in, each beside its passages.
import { call, download, lines, newest, query } from "./api.js";
import { claimDetails, markedText, tally, unread } from "./check_results.js";
import { count, dialog, failure, field, fill, h, key, message, rove, slicer, submitOnEnter, waiting } from "./dom.js";

const PASTED = "Pasted evidence";
const EXAMPLE = [
  "The Wend dam opened in 1931. It is 90 metres tall. The reservoir supplies three towns with water. A Swiss engineer designed it.",
  "The Wend dam opened in 1931, after four years of work. The dam is 40 metres tall. Its reservoir supplies water to three towns in the valley.",
];

export function checkScreen() {
  const text = h("textarea", { name: "text", required: true, dir: "auto", placeholder: "Paste a summary, an answer or an article." });
  const pasted = h("textarea", { name: "evidence", dir: "auto", placeholder: "Paste a source here, or drop files on this page." });
  const question = h("input", { name: "question", dir: "auto" });
  const language = h("input", { name: "language", placeholder: "detected", size: 8, maxlength: 12 });
  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange: () => { addFiles([...picker.files]); picker.value = ""; } });
  const [fileList, formProblem] = [h("ul.files"), h("div")];
  const form = h("form.compose.panel", { onsubmit: (event) => { event.preventDefault(); start(); }, onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit() },
    h("div", null, field("The text to check", text), h(".extras", null, field("Its question, if any", question), field("Language", language))),
    h("div", null, field("Its sources", pasted), fileList,
      h(".row", null, h("button", { type: "button", onclick: () => picker.click() }, "Add files"), picker, h("span.hint", null, "PDF, Office, OpenDocument, HTML, EPUB, e-mail, subtitles, text, tables or JSON"))),
    h("footer", null, formProblem, h(".row", null, h("button.primary", null, "Check", key("Ctrl ↵")),
      h("button.quiet", { type: "button", onclick: () => { [text.value, pasted.value] = EXAMPLE; start(); } }, "Try an example"))));
  const [state, notes, details] = [h(".state"), h(".notes"), h("section.details.panel", { "aria-label": "The chosen claim" })];
  const body = rove(h(".prose", { dir: "auto" }), ".claim");
  const report = h("button", { onclick: saveReport }, "Download the report");
  const results = h("div", { hidden: true },
    h(".bar.row", null, state, h(".row.push", null, h("button", { onclick: backToForm }, "Change the input"), report)),
    notes, h(".findings", null, h("section.panel", { "aria-label": "The checked text" }, body), details));
  const nextCheck = newest();
  let files = [], uploads = Promise.resolve(), claims = [], chosen = null, last = null, documents = new Map();

  function addFiles(added) {
    for (const file of added) {
      files = files.filter((other) => other.file.name !== file.name);
      const item = { file };
      files.push(item);
      uploads = uploads.then(() => upload(item));
    }
    showFiles();
  }

  async function upload(item) {
    try {
      item.read = await call(`/api/documents?${query({ name: item.file.name })}`, { file: item.file });
    } catch (error) {
      [item.read, item.error] = [null, error];
    }
    showFiles();
  }

  function showFiles() {
    fill(fileList, files.map((item) => h("li", null,
      h(".row", null, h("bdi", null, item.file.name),
        item.read ? h("span.hint", null, count(item.read.text.length, "character")) : !item.error && waiting("Reading…"),
        h("button.quiet.push", { type: "button", "aria-label": `Remove ${item.file.name}`, onclick: () => { files = files.filter((other) => other !== item); showFiles(); } }, "Remove")),
      item.error && failure(item.error), item.read && unread(item.read.unread), item.read?.warnings?.map((warning) => h("p.hint", null, message(warning))))));
  }

  async function start() {
    await uploads;
    const problem = files.some(({ error }) => error) ? "a file could not be read; remove it to go on."
      : !files.length && !pasted.value.trim() && "paste a source, or add a file.";
    fill(formProblem, problem && failure(new Error(problem)));
    if (problem) return;
    [form.hidden, results.hidden, chosen] = [true, false, null];
    check();
  }

  function backToForm() {
    nextCheck();
    [form.hidden, results.hidden] = [false, true];
    text.focus();
  }

  async function check(isRetry = false) {
    const evidence = pasted.value.trim() ? { [PASTED]: pasted.value } : {};
    const asked = { text: text.value, evidence, documents: files.map(({ read }) => read?.id), question: question.value.trim() || null, language: language.value.trim() || null, earlier: last?.id };
    documents = new Map([...Object.entries(evidence), ...files.map(({ read }) => [read?.name, read?.text])]);
    [claims, report.disabled] = [[], true];
    fill(notes);
    fill(state, waiting("Waiting for the model…"));
    draw(null);
    try {
      for await (const line of lines("/api/check/stream", { body: asked, signal: nextCheck() })) take(line);
      if (report.disabled) throw new Error("the server stopped before the end.");
    } catch (error) {
      if (error.name === "AbortError") return;
      // The server keeps uploads only for a while, and the page still has the files.
      if (error.status === 404 && !isRetry) {
        for (const item of files) await upload(item);
        return check(true);
      }
      fill(state);
      fill(notes, failure(error, () => check()));
    }
  }

  function take({ step, claim, checked, id, warnings = [] }) {
    if (step) return fill(state, waiting(step.total ? `${step.task}: ${step.done} of ${step.total} ${step.unit}` : `${step.task}…`));
    if (claim) claims.push(claim);
    if (checked) {
      [last, report.disabled] = [{ id, checked }, false];
      chosen ??= claims.length ? Math.max(0, claims.findIndex(({ verdict }) => verdict !== "supported")) : null;
      fill(state, tally(checked));
      fill(notes, unread(checked.unread), warnings.map((warning) => h("p.hint", null, message(warning))));
    }
    cancelAnimationFrame(take.frame);
    take.frame = requestAnimationFrame(() => draw(checked));
  }

  function draw(checked) {
    const hadFocus = body.contains(document.activeElement);
    body.classList.toggle("busy", !checked);
    fill(body, markedText(text.value, claims, checked?.passed_over ?? [], choose));
    choose(chosen);
    if (hadFocus) body.querySelector(".claim[tabindex='0']")?.focus();
  }

  function choose(index) {
    chosen = index;
    body.querySelectorAll(".claim").forEach((element, at) => {
      element.ariaPressed = at === index;
      element.tabIndex = at === (claims[index] ? index : 0) ? 0 : -1;
    });
    if (claims[index] && details.claim === claims[index]) return;
    details.claim = claims[index];
    if (claims[index]) claimDetails(details, claims[index], documents, () => edit(claims[index]));
    else fill(details, h("p.empty", null, "Click a sentence to see the passages that its verdict rests on."));
  }

  async function edit(claim) {
    const area = h("textarea", { name: "sentence", rows: 4, dir: "auto", onkeydown: submitOnEnter }, claim.text);
    const given = await dialog({ title: "Edit the sentence", body: field("Sentence", area, "Leave it empty to remove it."), action: "Check again", submit: (values) => values });
    if (!given) return;
    const slice = slicer(text.value);
    text.value = slice(0, claim.start) + given.sentence.trim() + slice(claim.end);
    check();
  }

  async function saveReport() {
    await download(`/api/checks/${last.id}/report`, "report.html").catch((error) => fill(notes, failure(error, () => check())));
  }

  const isFileDrag = (event) => form.offsetParent && event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => isFileDrag(event) && (event.preventDefault(), form.classList.add("target")));
  document.addEventListener("dragleave", () => form.classList.remove("target"));
  document.addEventListener("drop", (event) => {
    if (!isFileDrag(event)) return;
    event.preventDefault();
    form.classList.remove("target");
    addFiles([...event.dataTransfer.files]);
  });
  return h("div", null, form, results);
}
