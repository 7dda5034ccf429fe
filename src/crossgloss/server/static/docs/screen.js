// The API, in Swagger UI. The server has its files, which are fetched only for this screen.
import { authorization } from "../api.js";
import { html } from "../parts.js";
import { PREFIX, shell, unkept } from "../state.js";

export const LINK = "API";
export const TITLE = "The HTTP API";

const dark = matchMedia("(prefers-color-scheme: dark)");
let isLoaded = false;

const fetched = (tag, attributes) =>
  new Promise((onload, onerror) => document.head.prepend(Object.assign(document.createElement(tag), attributes, { onload, onerror })));

// Swagger UI gives its controls no names, and its answers cannot be scrolled by keyboard.
function makeAccessible() {
  for (const control of document.querySelectorAll("#viewer :is(input, select, textarea):not([aria-label])")) {
    control.ariaLabel = control.closest("[data-param-name]")?.dataset.paramName ?? "Request body";
  }
  for (const answer of document.querySelectorAll("#viewer pre:not([tabindex])")) answer.tabIndex = 0;
}

export async function enter() {
  if (isLoaded) return;
  isLoaded = true;
  try {
    await Promise.all([fetched("link", { rel: "stylesheet", href: "viewer/swagger-ui.css" }), fetched("script", { src: "viewer/swagger-ui-bundle.js" })]);
  } catch {
    return ([isLoaded, shell.error] = [false, new Error("the API's viewer could not be loaded.")]);
  }
  (dark.onchange = () => document.documentElement.classList.toggle("dark-mode", dark.matches))();
  new MutationObserver(makeAccessible).observe(document.getElementById("viewer"), { childList: true, subtree: true });
  SwaggerUIBundle({
    url: `${PREFIX}/openapi.json`,
    dom_id: "#viewer",
    validatorUrl: null,
    tryItOutEnabled: true,
    syntaxHighlight: false,
    defaultModelsExpandDepth: -1,
    requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, ...authorization() } }),
  });
}

// The viewer holds what is typed into it, so the browser is to ask before a reload.
export const Screen = () => html`<div id="viewer" class="panel" onInput=${() => unkept.add("viewer")} />`;
