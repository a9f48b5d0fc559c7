import { h } from "./dom.js";
import { icon } from "./icons.js";
import { meter } from "./widgets.js";

/** The frame of a row, for a job or an upload. */
export function row(iconName) {
  const parts = {
    title: h("strong"),
    detail: h("p"),
    notes: h(".notes"),
    actions: h(".actions"),
    bar: meter(),
  };
  const text = h(".text", parts.title, parts.detail, parts.notes, parts.bar.element);
  return { ...parts, element: h(".job", h(".badge", icon(iconName)), text, parts.actions) };
}
