// Talks to the server. A token travels in a header and never in a cookie, so no other site can use it.
import { dialog, field, h } from "./dom.js";

const TOKEN = "crossgloss.token";
// The server may be mounted under a prefix, which this script's own address shows.
export const PREFIX = new URL("..", import.meta.url).pathname.slice(0, -1);
let asking = null;

if (location.hash.startsWith("#token=")) {
  sessionStorage.setItem(TOKEN, decodeURIComponent(location.hash.slice("#token=".length)));
  history.replaceState(null, "", location.pathname + location.search);
}

function askForToken() {
  const refused = sessionStorage.getItem(TOKEN) !== null;
  const control = h("input", { name: "token", type: "password", required: true, pattern: "\\s*[!-~]+\\s*" });
  asking ??= dialog({
    title: refused ? "That token was not accepted" : "This server needs its token",
    body: field("Token", control, "Whoever started the server has it in the token file."),
    action: "Open",
    submit: ({ token }) => (sessionStorage.setItem(TOKEN, token.trim()), true),
  }).finally(() => (asking = null));
  return asking;
}

export async function send(path, { body, file, method, signal } = {}) {
  const token = sessionStorage.getItem(TOKEN);
  const headers = {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(body && { "Content-Type": "application/json" }),
  };
  const request = { method: method ?? (file ? "PUT" : body ? "POST" : "GET"), headers, signal };
  const response = await fetch(PREFIX + path, { ...request, body: file ?? JSON.stringify(body) }).catch(lost);
  if (response.status === 401 && (await askForToken())) return send(...arguments);
  return response;
}

function lost(error) {
  if (error.name === "AbortError") throw error;
  throw new Error("the server does not answer. Is `crossgloss serve` still running?");
}

async function accepted(path, options) {
  const response = await send(path, options);
  if (response.ok) return response;
  const details = await response.json().catch(() => ({ error: `the server answered ${response.status}.` }));
  throw Object.assign(new Error(details.error), { status: response.status, details });
}

export const call = async (path, options) => (await accepted(path, options)).json().catch(lost);

// Yields each line of an answer in JSON Lines as it arrives.
export async function* lines(path, options) {
  const reader = (await accepted(path, options)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read().catch(lost)).done; ) {
    const parts = (rest + chunk.value).split("\n");
    rest = parts.pop();
    for (const line of parts.map((part) => JSON.parse(part))) {
      if (line.error) throw new Error(line.error);
      yield line;
    }
  }
}

export async function download(path, name, options) {
  const href = URL.createObjectURL(await (await accepted(path, options)).blob());
  h("a", { href, download: name }).click();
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

export const query = (values) =>
  new URLSearchParams(Object.entries(values).filter(([, value]) => value !== "" && value != null));
