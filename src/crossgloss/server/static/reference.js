// The API's reference, drawn from its OpenAPI description. Each route can be tried from here.
import { call, send } from "./api.js";
import { failure, field, fill, h, message, waiting } from "./dom.js";

const LONGEST_ANSWER = 20_000;

export function referenceScreen() {
  const root = h("div");
  const load = async () => {
    fill(root, waiting("Loading…"));
    try {
      fill(root, reference(await call("/openapi.json")));
    } catch (error) {
      fill(root, failure(error, load));
    }
  };
  load();
  return root;
}

function reference(api) {
  const routes = Object.entries(api.paths).flatMap(([path, verbs]) =>
    Object.entries(verbs).map(([verb, route]) => ({ path, verb: verb.toUpperCase(), ...route })));
  const resolve = (schema) => (schema?.$ref ? api.components.schemas[schema.$ref.split("/").pop()] : schema);
  return [
    h("p", null, message(api.info.description), " The same in OpenAPI: ", h("a", { href: "openapi.json" }, "openapi.json"), "."),
    [...Map.groupBy(routes, (route) => route.tags[0])].map(([tag, group]) => [
      h("h2.caption", null, tag),
      h(".panel", null, group.map((route) => routeDetails(route, resolve))),
    ]),
  ];
}

function routeDetails(route, resolve) {
  const body = resolve(route.requestBody?.content["application/json"]?.schema);
  const values = [
    ...(route.parameters ?? []).map(({ name, required, schema }) => [name, required, schema]),
    ...Object.entries(body?.properties ?? {}).map(([name, schema]) => [name, body.required?.includes(name), schema]),
  ];
  const isShown = ([name]) => name in (body?.examples?.[0] ?? {});
  values.sort((one, other) => isShown(other) - isShown(one));
  return h("details", null,
    h("summary", null, h("b", { "data-verb": route.verb }, route.verb), h("code", null, route.path), h("span.hint", null, route.summary)),
    h("div", null,
      route.description && h("p", null, message(route.description)),
      values.length > 0 && h("dl", null, values.map(([name, required, schema]) => [
        h("dt", null, h("code", null, name), required && h("span.badge", null, "required")),
        h("dd", null, message(schema.description ?? ""), " ", h("span.hint", null, typeOf(schema, resolve),
          schema.default != null && `; default ${JSON.stringify(schema.default)}`)),
      ])),
      trial(route, body)));
}

function typeOf(given, resolve) {
  const schema = resolve(given);
  if (schema.anyOf) return schema.anyOf.filter((kind) => kind.type !== "null").map((kind) => typeOf(kind, resolve)).join(" or ");
  if (schema.enum) return schema.enum.join(" | ");
  if (schema.items) return `list of ${typeOf(schema.items, resolve)}`;
  return (schema.type ?? "any") + (!Number.isSafeInteger(schema.maximum) ? "" : `, ${schema.minimum ?? ""} to ${schema.maximum}`);
}

function trial({ verb, path, parameters = [] }, body) {
  const example = path.replace(/{(\w+)}/g, (whole, name) => parameters.find((p) => p.name === name).schema.examples?.[0] ?? whole);
  const address = h("input", { value: example, pattern: "/api/.*", spellcheck: "false" });
  const json = body && h("textarea", { spellcheck: "false" }, JSON.stringify(body.examples?.[0] ?? {}, null, 2));
  const file = verb === "PUT" && h("input", { type: "file", required: true });
  const answer = h("div");
  const onsubmit = async (event) => {
    event.preventDefault();
    fill(answer, waiting("Waiting for the answer…"));
    try {
      const response = await send(address.value, { method: verb, body: json?.value && JSON.parse(json.value), file: file ? file.files[0] : undefined });
      const isJson = response.headers.get("content-type") === "application/json";
      const text = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
      fill(answer, h("p.caption", { role: "status" }, `${response.status} ${response.statusText}`),
        h("pre", { tabindex: 0 }, text.slice(0, LONGEST_ANSWER), text.length > LONGEST_ANSWER && "…"));
    } catch (error) {
      fill(answer, failure(error));
    }
  };
  return h("form", { onsubmit }, field("Address", address), json && field("Body", json), file && field("File", file),
    h(".row", null, h("button", null, "Send")), answer);
}
