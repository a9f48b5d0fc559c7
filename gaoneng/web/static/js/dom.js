// Building elements. A string is always text: nothing in this page parses markup.

const SVG_TAGS = new Set(["svg", "path"]);

/** h("a.button.primary", { href, onclick }, "Open"). The attributes may be left out. */
export function h(description, ...children) {
  const [tag, ...classes] = description.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag || "div");
  if (classes.length) element.classList.add(...classes);
  if (children[0]?.constructor === Object) set(element, children.shift());
  return fill(element, ...children);
}

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") {
      for (const [property, each] of Object.entries(value))
        element.style.setProperty(property, each);
    } else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value == null || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

/** Replace an element's children. Lists are flattened, and what is false or empty is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/**
 * Keep an element's children in step with a list, so that focus and pictures survive a change.
 * `make(item)` gives { element, update(item) }.
 */
export function keyed(parent, make, keyOf = (item) => item) {
  let made = new Map();
  return (items) => {
    const before = made;
    made = new Map(items.map((item) => [keyOf(item), before.get(keyOf(item)) ?? make(item)]));
    for (const [key, { element }] of before) if (!made.has(key)) element.remove();
    items.forEach((item, place) => {
      const { element, update } = made.get(keyOf(item));
      update?.(item);
      if (parent.children[place] !== element) parent.insertBefore(element, parent.children[place]);
    });
  };
}

/** A function that calls `draw` only when its arguments differ from the last time. */
export function whenChanged(draw) {
  let last;
  return (...values) => {
    const now = JSON.stringify(values);
    if (now !== last) draw(...values);
    last = now;
  };
}

export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
export const percent = (share) => `${100 * share}%`;
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

export class Emitter extends EventTarget {
  on(name, listener, signal) {
    this.addEventListener(name, (event) => listener(event.detail), { signal });
  }

  emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
