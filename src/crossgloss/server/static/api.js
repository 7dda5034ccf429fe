// Talks to the server. A token travels in a header and never in a cookie, so no other site can use it.
import { define, prompt } from "./dialogs.js";
import { Field, html } from "./parts.js";
import { PREFIX } from "./state.js";

const TOKEN = "crossgloss.token";
let asking = null;

if (location.hash.startsWith("#token=")) {
  sessionStorage.setItem(TOKEN, decodeURIComponent(location.hash.slice("#token=".length)));
  history.replaceState(null, "", location.pathname + location.search);
}

define("token", () => ({
  title: sessionStorage.getItem(TOKEN) ? "That token was not accepted" : "This server needs its token",
  body: html`<${Field} label="Token" hint="Whoever started the server has it in the token file.">
    <input name="token" type="password" required pattern="\\s*[!-~]+\\s*" /><//>`,
  action: "Open",
  submit: (given) => (sessionStorage.setItem(TOKEN, given.get("token").trim()), true),
}));

export function authorization() {
  const token = sessionStorage.getItem(TOKEN);
  return token ? { Authorization: `Bearer ${token}` } : {};
}

function lost(error) {
  if (error.name === "AbortError") throw error;
  throw new Error("the server does not answer. Is `crossgloss serve` still running?");
}

async function send(path, options = {}) {
  const { body, file, method = file ? "PUT" : body ? "POST" : "GET", signal } = options;
  const headers = { ...authorization(), ...(body && { "Content-Type": "application/json" }) };
  const response = await fetch(PREFIX + path, { method, headers, signal, body: file ?? JSON.stringify(body) }).catch(lost);
  if (response.ok) return response;
  if (response.status === 401 && (await (asking ??= prompt("token").finally(() => (asking = null))))) return send(path, options);
  const details = await response.json().catch(() => ({ error: `the server answered ${response.status}.` }));
  throw Object.assign(new Error(details.error), { status: response.status, details });
}

export const call = async (path, options) => (await send(path, options)).json().catch(lost);

// Yields the lines of an answer in JSON Lines, as many at a time as have arrived.
export async function* lines(path, options) {
  const reader = (await send(path, options)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read().catch(lost)).done; ) {
    const parts = (rest + chunk.value).split("\n");
    rest = parts.pop();
    yield parts.map((part) => JSON.parse(part));
  }
}

export async function download(path, name, options) {
  const href = URL.createObjectURL(await (await send(path, options)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Each call gives a fresh signal and aborts the one before, so that only the newest request counts.
export function newest() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

// Wraps a handler of failures, which is not to hear of the requests that the page itself gave up.
export const unlessAborted = (handle) => (error) => error.name !== "AbortError" && handle(error);

export const query = (values) =>
  new URLSearchParams(Object.entries(values).filter(([, value]) => value !== "" && value != null));
