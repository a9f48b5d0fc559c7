// Parts that several pages use.

import { fill, h, percent, set } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./words.js";

const [TOAST_MS, MOST_TOASTS] = [7000, 3];

/** An error stays until it is clicked or the page changes, since it says what to do. */
export function toast(message, kind = "info") {
  const note = h(
    `.toast.${kind}`,
    { onclick: () => note.remove() },
    icon(kind === "error" ? "alert" : "info"),
    h("span", message),
    kind === "error" && icon("close"),
  );
  const shelf = document.getElementById("toasts");
  for (const old of [...shelf.children]) if (old.textContent === message) old.remove();
  shelf.append(note);
  // An open dialog would cover it otherwise.
  set(shelf, { popover: "manual" }).hidePopover();
  shelf.showPopover();
  for (const old of [...shelf.children].slice(0, -MOST_TOASTS)) old.remove();
  if (kind === "error") addEventListener("hashchange", () => note.remove(), { once: true });
  else setTimeout(() => note.remove(), TOAST_MS);
}

/** Do something, and tell the user if it fails. */
export async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    if (error.name === "AbortError") return;
    toast(error.message, "error");
    if (error.status === undefined) throw error;
  }
}

/** An `attempt` that is not made again while it is under way, as by a double click. */
function oneAtATime(action) {
  let busy = false;
  return async (...values) => {
    if (busy) return;
    busy = true;
    await attempt(() => action(...values)).finally(() => (busy = false));
  };
}

/** `look` is its classes, as in ".primary". */
export function button(look, iconName, label, action, attributes = {}) {
  const run = oneAtATime(action);
  const onclick = (event) => {
    event.stopPropagation();
    run();
  };
  return h(
    `button.button${look}`,
    { type: "button", onclick, ...attributes },
    iconName && icon(iconName),
    label && h("span", label),
  );
}

/** A button that shows only its icon. */
export function tool(iconName, label, action, key, look = "") {
  const attributes = { "aria-label": label, title: key ? `${label} (${key})` : label };
  return button(`.tool${look}`, iconName, "", action, attributes);
}

export const link = (look, href, label) => h(`a.button${look}`, { href }, label);

export const checkbox = (name, label, attributes = {}) =>
  h("label.choice", h("input", { type: "checkbox", name, ...attributes }), label);

export const field = (label, control) => h("label.field", h("span", label), control);

/** A form whose `action` is given its values. */
export function form(look, action, ...children) {
  const run = oneAtATime(action);
  const onsubmit = (event) => {
    event.preventDefault();
    run(Object.fromEntries(new FormData(event.target, event.submitter)));
  };
  return h(`form${look}`, { onsubmit }, ...children);
}

export const submit = (label, attributes = {}) => h("button.button.primary", attributes, label);

/** Opens at once. Its `signal` aborts when it closes. */
export function dialog(title, ...children) {
  const closed = new AbortController();
  const close = () => box.close();
  const box = h(
    "dialog",
    {
      "aria-label": title,
      tabindex: -1,
      onmousedown: ({ target, detail }) => target === box && detail < 2 && close(),
    },
    h("header", h("h2", title), tool("close", t("close"), close)),
    h(".body", ...children),
  );
  // The second half of the double click that opened it lands on it, and is not meant for it.
  let isNew = true;
  const ignoreRepeat = (event) => {
    if (!(isNew &&= event.detail > 1)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  box.addEventListener("click", ignoreRepeat, { capture: true });
  box.onclose = () => {
    box.remove();
    closed.abort();
  };
  addEventListener("hashchange", close, { signal: closed.signal });
  document.body.append(box);
  box.showModal();
  (box.querySelector(".primary") ?? box).focus({ preventScroll: true });
  return { close, signal: closed.signal };
}

/** `look` is that of the button that agrees. */
export function confirm(title, text, label, action, look = ".danger") {
  const agree = async () => {
    box.close();
    await action();
  };
  const choices = [
    button("", null, t("cancel"), () => box.close()),
    button(look, null, label, agree),
  ];
  const box = dialog(title, h("p", text), h(".actions", choices));
}

export const notice = (iconName, title, text, ...actions) =>
  h(
    ".notice",
    h(".badge", icon(iconName)),
    h("h2", title),
    text && h("p", text),
    h(".actions", actions),
  );

export const loading = () =>
  h(".notice", { role: "status", "aria-label": t("loading") }, h(".spinner"));

export const heading = (title, text, ...actions) =>
  h(".heading", h("div", h("h1", title), text && h("p", text)), h(".actions", actions));

/** A function that fills `place` with `draw(await load())`, or with why it cannot. */
export function loader(place, load, draw) {
  let asked = 0;
  fill(place, loading());
  return async function reload() {
    const turn = ++asked;
    try {
      const answer = await load();
      if (turn === asked) fill(place, draw(answer));
    } catch (error) {
      if (error.name === "AbortError" || turn !== asked) return;
      if (error.status === undefined) throw error;
      fill(
        place,
        notice("alert", t("cannotLoad"), error.message, button("", "retry", t("retry"), reload)),
      );
    }
  };
}

/** Its `show` takes a share from 0 to 1, or null while that is unknown. */
export function meter() {
  const element = h(".meter", { role: "progressbar" }, h("i"));
  const show = (share) => {
    element.classList.toggle("unknown", share == null);
    const now = share == null ? null : Math.round(100 * share);
    set(element, { "aria-valuenow": now, style: { "--share": percent(share ?? 0) } });
  };
  return { element, show };
}

/** A video's picture at a time. Until it comes, or if it never does, what lies under it shows. */
export const still = (video, at, files = "") =>
  h("img.still", {
    alt: "",
    loading: "lazy",
    fetchpriority: "low",
    src: `/api/videos/${video}/still?at=${at.toFixed(1)}&files=${files}`,
    onerror: (event) => event.target.remove(),
  });
