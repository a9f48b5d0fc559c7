// The HTTP API, drawn from its OpenAPI description.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { heading, link, loader } from "../widgets.js";
import { t } from "../words.js";

export function referencePage({ place, signal }) {
  const body = h("section.stack");
  fill(place, heading(t("api"), null, link("", "/openapi.json", "openapi.json")), body);
  const load = () => Promise.all(["../openapi.json", "reference"].map((path) => get(path, signal)));
  loader(body, load, operations)();
}

const prose = (text) =>
  h(
    "span.hint",
    text.split("`").map((part, place) => (place % 2 ? h("code", part) : part)),
  );

function operations([{ paths, components }, info]) {
  /** A schema as one would write its type. */
  const shape = (schema, indent = "") => {
    if (schema.$ref) return shape(components.schemas[schema.$ref.split("/").at(-1)], indent);
    if (schema.anyOf) return schema.anyOf.map((each) => shape(each, indent)).join(" | ");
    if (schema.enum) return schema.enum.map((each) => `"${each}"`).join(" | ");
    if (schema.type === "array")
      return `[${(schema.prefixItems ?? [schema.items]).map((each) => shape(each, indent)).join(", ")}]`;
    if (!schema.properties) return schema.format === "binary" ? "file" : (schema.type ?? "any");
    const lines = Object.entries(schema.properties).map(
      ([name, each]) =>
        `${indent}  ${name}${schema.required?.includes(name) ? "" : "?"}: ${shape(each, `${indent}  `)}\n`,
    );
    return `{\n${lines.join("")}${indent}}`;
  };
  const bodies = (arrow, { content = {} } = {}) =>
    Object.entries(content).map(([type, { schema }]) =>
      h("pre", `${arrow} ${type} ${shape(schema)}`),
    );
  const operation = (path, method, { description, parameters = [], requestBody, responses }) =>
    h(
      "details.panel.operation",
      h("summary", h("code", `${method.toUpperCase()} ${path}`), prose(description)),
      parameters
        .filter((each) => each.in === "query")
        .map(({ name, schema }) => h("pre", `?${name}=${shape(schema)}`)),
      bodies("→", requestBody),
      bodies("←", responses[200]),
    );
  const refusals = Object.entries(info.refusals).map(([status, meaning]) =>
    h("li", h("code", status), " ", meaning),
  );
  return [
    h(
      ".panel.stack",
      prose(info.description),
      h("pre.example", `curl -H "Authorization: Bearer TOKEN" ${location.origin}/api/videos`),
      prose(t("refusalsText")),
      h("ul.refusals", refusals),
    ),
    Object.entries(paths).map(([path, methods]) =>
      Object.entries(methods).map((each) => operation(path, ...each)),
    ),
  ];
}
