// Over the picture, so in full screen too: which clip each key will change, and what the last did.

import { fill, h, set, whenChanged } from "../dom.js";
import { attempt } from "../widgets.js";
import { clock, t } from "../words.js";

const SAID_MS = 5000;

export const nameOf = (clip) => `${clock(clip.start)} ${clip.title || t("untitled")}`;

/** Put a field in place of `shown` until Enter or Esc. `save` is given what was typed. */
export function editInPlace(shown, value, label, save) {
  const input = h("input", { value, maxlength: 200, "aria-label": label });
  const finish = (keeps) => {
    input.onblur = null;
    input.replaceWith(shown);
    if (keeps) attempt(() => save(input.value.trim()));
  };
  input.onclick = (event) => event.stopPropagation();
  input.onblur = () => finish(true);
  input.onkeydown = (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.stopPropagation();
    finish(event.key === "Enter");
  };
  shown.replaceWith(input);
  input.select();
  input.focus();
}

export function keyPrompt(player, clips, targets) {
  const [aims, said] = [h(".aims"), h("p.said", { role: "status" })];
  const line = ([keys, text, verdict]) =>
    h(
      "p",
      { "data-verdict": verdict },
      keys.map((key) => h("kbd", key)),
      h("span", text),
    );
  const showLines = whenChanged((lines) => fill(aims, lines.map(line)));
  function draw() {
    const [{ selected }, { mark }] = [clips, targets];
    const trimmed = { I: targets.trimmed("start"), O: targets.trimmed("end") };
    const keysOf = (clip) => Object.keys(trimmed).filter((key) => trimmed[key] === clip);
    const others = new Set(Object.values(trimmed).filter((clip) => clip && clip !== selected));
    const lines = [...others].map((clip) => [keysOf(clip), nameOf(clip), clip.verdict]);
    if (selected)
      lines.push([["K", "X", "R", ...keysOf(selected)], nameOf(selected), selected.verdict]);
    if (mark !== null) lines.push([["O"], t("newClipFrom", { start: clock(mark, true) }), "kept"]);
    showLines(lines);
  }
  player.on("tick", draw);
  clips.on("change", draw);
  targets.on("change", draw);

  let timer;
  function say(text) {
    set(fill(said, text), { hidden: false });
    clearTimeout(timer);
    timer = setTimeout(() => (said.hidden = true), SAID_MS);
  }
  said.hidden = true;
  const edit = (value, label, save) => editInPlace(aims, value, label, save);
  return { element: h(".prompt", said, aims), say, edit };
}

/** What an edit did, for `say`. `before` and `after` are null where the clip is not there. */
export function describe({ clip, before, after }) {
  const name = nameOf(clip);
  if (!before || !after) return t(after ? "did.add" : "did.delete", { name });
  if (after.verdict) return t(`did.${after.verdict}`, { name });
  if ("title" in after) return t("did.rename", { name });
  const [side, length] = ["start" in after ? "start" : "end", clip.end - clip.start];
  return t(`did.${side}`, { name, time: clock(clip[side], true), length: +length.toFixed(1) });
}
