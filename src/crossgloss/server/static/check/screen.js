// Check: a text and its sources, and then the results.
import { bound, classes, count, Failure, Field, html, key, message, shortcut, Waiting, word } from "../parts.js";
import { check, shell } from "../state.js";
import { follow, goTo, RESULTS, submit } from "./actions.js";
import { COMMANDS, Results, Unread } from "./results.js";
import { addFile, removeFile, setEncoding, upload } from "./sources.js";

export const LINK = "Check";
export const TITLE = "Check a text against its sources";
export const enter = follow;
export const address = () => `check${check.showsResults ? RESULTS : ""}`;

const EXAMPLE = {
  text: "The Wend dam opened in 1931. It is 90 metres tall. The reservoir supplies three towns with water. A Swiss engineer designed it.",
  pasted: "The Wend dam opened in 1931, after four years of work. The dam is 40 metres tall. Its reservoir supplies water to three towns in the valley.",
};
const ENCODINGS = {
  cp1252: "Western European", cp1250: "Central European", cp1257: "Baltic", cp1251: "Cyrillic", cp1253: "Greek", cp1254: "Turkish",
  cp1255: "Hebrew", cp1256: "Arabic", cp932: "Japanese", gb18030: "Simplified Chinese", cp950: "Traditional Chinese", cp949: "Korean", "utf-16-le": "UTF-16",
};

export function onKey(event) {
  const command = check.showsResults && !event.repeat && COMMANDS[shortcut(event)];
  if (command) command();
  else if (!check.showsResults && event.key === "Enter" && (event.ctrlKey || event.metaKey)) document.querySelector(".compose").requestSubmit();
  else return;
  event.preventDefault();
}

const hasFiles = (event) => shell.screen === "check" && event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => (check.isDropping = hasFiles(event)));
addEventListener("dragleave", () => (check.isDropping = false));
addEventListener("drop", (event) => {
  check.isDropping = false;
  if (!hasFiles(event)) return;
  for (const item of event.dataTransfer.items) if (item.kind === "file") addFile(item.getAsFile(), item.webkitGetAsEntry()?.isDirectory);
  if (check.showsResults) goTo("");
});

function onPick({ target }) {
  for (const file of target.files) addFile(file);
  target.value = "";
}

function Source({ file }) {
  const { read, error } = check.uploads[file.key] ?? {};
  const needsEncoding = error?.message.includes("`encoding`");
  const isPassing = error && error.status !== 400 && error.status !== 413 && !file.isFolder;
  return html`
    <li>
      <div class="row">
        ${word(file.name)}
        ${read ? html`<span class="hint">${count(read.length, "character")}</span>` : !error && html`<${Waiting}>Reading…<//>`}
        <button type="button" class="quiet push" aria-label="Remove ${file.name}" onClick=${() => removeFile(file)}>Remove</button>
      </div>
      <${Failure} error=${needsEncoding ? new Error(`${file.name}: this is not ${file.encoding ?? "UTF-8"} text; choose its encoding.`) : error}
        retry=${isPassing && (() => upload(file))} />
      ${(needsEncoding || file.encoding) && html`
        <select aria-label="The encoding of ${file.name}" value=${file.encoding ?? ""} onChange=${({ target }) => setEncoding(file, target.value)}>
          <option value="" disabled>Its encoding</option>
          ${Object.entries(ENCODINGS).map(([name, label]) => html`<option value=${name}>${label} (${name})</option>`)}
        </select>`}
      ${read && html`<${Unread} parts=${read.unread} />`}
      ${read?.warnings?.map((warning) => html`<p class="hint">${message(warning)}</p>`)}
    </li>`;
}

function Form() {
  const isEmpty = !(check.text + check.pasted + check.question).trim() && !check.files.length;
  return html`
    <form class=${classes({ "compose panel": true, target: check.isDropping })} hidden=${check.showsResults} onSubmit=${(event) => (event.preventDefault(), submit())}>
      <div>
        <${Field} label="The text to check">
          <textarea required dir="auto" placeholder="Paste a summary, an answer or an article. It may be Markdown." ...${bound(check, "text")} /><//>
        <div class="extras">
          <${Field} label="Its question, if any"><input dir="auto" ...${bound(check, "question")} /><//>
          <${Field} label="Language"><input placeholder="detected" maxlength="12" ...${bound(check, "language")} /><//>
        </div>
      </div>
      <div>
        <${Field} label="Its sources"><textarea dir="auto" placeholder="Paste a source here, or drop files on this page." ...${bound(check, "pasted")} /><//>
        <ul class="files">${check.files.map((file) => html`<${Source} key=${file.key} file=${file} />`)}</ul>
        <div class="row">
          <button type="button" onClick=${({ currentTarget }) => currentTarget.nextSibling.click()}>Add files</button>
          <input type="file" multiple hidden onChange=${onPick} />
          <span class="hint">PDF, Office, OpenDocument, HTML, EPUB, e-mail, subtitles, text, tables or JSON</span>
        </div>
      </div>
      <footer>
        <${Failure} error=${check.problem} />
        <div class="row">
          <button class="primary">Check${key("Ctrl ↵")}</button>
          ${isEmpty && html`<button type="button" class="quiet" onClick=${() => (Object.assign(check, EXAMPLE), submit())}>Try an example</button>`}
        </div>
      </footer>
    </form>`;
}

export const Screen = () => html`<${Form} />${check.showsResults && html`<${Results} />`}`;
