// Lining the comments up with the picture: by hand with a live preview, or by the speech.

import { activity } from "../activity.js";
import { fill, h, set } from "../dom.js";
import { button, confirm, form, submit, toast, tool } from "../widgets.js";
import { clock, t } from "../words.js";

const signed = (seconds) => `${seconds > 0 ? "+" : ""}${+seconds.toFixed(1)}`.replace("-", "−");

/** `current` gives the video as the server last told it. */
export function alignment({ video, player, clips, feed, timeline, prompt, signal }, current) {
  const path = `videos/${video.id}`;
  const amount = h("input", { type: "number", step: "any", value: 0, "aria-label": t("shiftBy") });
  const [scope, stored] = [h("select", { "aria-label": t("shiftScope") }), h("span.hint")];
  let scopes = {};

  /** They are fixed where the playhead is now, so that the preview can be played through. */
  function offerScopes() {
    const [{ parts }, here] = [video, Math.round(player.time * 10) / 10];
    const part = parts.findLastIndex(({ start }) => start <= here);
    const { start, length } = parts[part] ?? {};
    scopes = {
      whole: { label: t("wholeVideo"), start: 0, end: Infinity, ask: {} },
      ...(parts[1] && {
        part: {
          label: t("partNumber", { n: part + 1 }),
          start,
          end: start + length,
          ask: { part },
        },
      }),
      rest: {
        label: t("fromHere", { start: clock(here) }),
        start: here,
        end: Infinity,
        ask: { start: here },
      },
    };
    const chosen = scope.value || "whole";
    const option = ([value, { label }]) =>
      h("option", { value, selected: value === chosen }, label);
    fill(scope, Object.entries(scopes).map(option));
    const { offsets } = current();
    const [, offset] = offsets.findLast(([from]) => from <= here) ?? [0, 0];
    fill(stored, t("movedAlready", { seconds: signed(offset) }));
    stored.hidden = reset.hidden = !offsets.some(([, each]) => each);
  }

  function preview() {
    const seconds = element.hidden ? 0 : amount.valueAsNumber || 0;
    const shift = seconds ? { ...scopes[scope.value], seconds } : null;
    feed.preview(shift);
    timeline.preview(shift);
    apply.disabled = !seconds;
  }

  function show(shown) {
    if (shown && element.hidden) offerScopes();
    element.hidden = !shown;
    set(opener, { "aria-expanded": shown });
    if (!shown) amount.value = 0;
    preview();
  }

  function nudge(seconds) {
    amount.value = +((amount.valueAsNumber || 0) + seconds).toFixed(3);
    show(true);
    prompt.say(t("shiftPreview", { seconds: signed(amount.valueAsNumber) }));
  }

  async function store(method, address, body) {
    await clips.saved();
    await activity.request(method, address, body);
    show(false);
    toast(t("shiftSaved"));
  }
  const save = () =>
    store("POST", `${path}/shift`, { seconds: amount.valueAsNumber, ...scopes[scope.value].ask });

  async function sync() {
    const queued = await activity.request("POST", `${path}/sync`);
    show(false);
    // Not this review's signal: new offsets build the review anew before the job ends.
    const job = await activity.follow(queued, () => {}, new AbortController().signal);
    if (job.state !== "done") return;
    const offsets = job.result.pieces.map(({ offset }) => signed(offset));
    toast(offsets.length ? t("synced", { seconds: offsets.join(", ") }) : t("notSynced"));
  }
  const askSync = () =>
    current().speech ? sync() : confirm(t("sync"), t("syncText"), t("sync"), sync, ".primary");

  const step = (seconds) => button(".small", null, signed(seconds), () => nudge(seconds));
  const apply = submit(t("apply"), { class: "button primary small" });
  const reset = button(".quiet.small", null, t("resetShift"), () =>
    store("PATCH", path, { offset: 0 }),
  );
  const element = form(
    ".alignment",
    save,
    h(
      ".group",
      h("span", t("earlier")),
      step(-5),
      step(-1),
      amount,
      step(1),
      step(5),
      h("span", t("later")),
    ),
    scope,
    apply,
    (video.has_media || video.speech) &&
      button(".small", "sound", t("sync"), askSync, { title: t("syncHint") }),
    h(
      ".group.rest",
      stored,
      reset,
      tool("close", t("close"), () => show(false), "Esc", ".small"),
    ),
  );
  const opener = button(".quiet.compact", "align", t("lineUpShort"), () => show(element.hidden), {
    title: `${t("lineUp")} (L)`,
    "aria-label": t("lineUp"),
  });
  element.hidden = true;
  amount.oninput = preview;
  scope.onfocus = offerScopes;
  scope.onchange = () => {
    scope.blur();
    preview();
  };
  const onKey = (event) => {
    const isOwn = element.contains(event.target) || event.target === document.body;
    if (element.hidden || !isOwn || document.querySelector("dialog")) return;
    if (event.key === "Escape") show(false);
    else if (event.key === "Enter" && event.target === document.body) apply.click();
    else return;
    event.stopPropagation();
  };
  addEventListener("keydown", onKey, { signal, capture: true });
  return { element, opener, nudge, toggle: () => show(element.hidden) };
}
