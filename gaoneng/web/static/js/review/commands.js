// All that a reviewer can do, and the keys that do it. Buttons and the help read this one table.

import { clamp, h } from "../dom.js";
import { attempt, dialog, toast } from "../widgets.js";
import { clock, t } from "../words.js";
import { SHORTEST } from "./clips.js";
import { describe, nameOf } from "./prompt.js";

const NEW_CLIP = { before: 5, after: 15 };
const PRINTED = {
  Comma: ",",
  Period: ".",
  BracketLeft: "[",
  BracketRight: "]",
  Semicolon: ";",
  Quote: "'",
};
const KEY_NAMES = {
  " ": "Space",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

/** Gives each command's `keys` and `run`, by the name of its label. */
export function commandsFor({ player, clips, targets, timeline, prompt, view, hit }) {
  clips.on("edit", (step) => prompt.say(describe(step)));
  targets.on("forgotten", (mark) => prompt.say(t("markForgotten", { start: clock(mark) })));
  const now = () => Math.round(player.time * 1000) / 1000;
  const skip = (seconds) => () => player.seek(player.time + seconds);

  function show(clip) {
    if (!clip) return;
    timeline.reveal(clip);
    player.seek(clip.start);
    if (clips.all.includes(clip)) clips.pick(clip);
  }

  function neighbour(step) {
    const order = view.order();
    if (clips.selected) return show(order[order.indexOf(clips.selected) + step]);
    const byTime = clips.inTimeOrder;
    show(
      step > 0
        ? byTime.find((clip) => clip.end > now())
        : byTime.findLast((clip) => clip.start < now()),
    );
  }

  /** A command that needs a clip on or near the screen. */
  const onSelected = (action) => () =>
    clips.selected ? action(clips.selected) : prompt.say(t("selectFirst"));

  /** Decide on a clip and go on to the next undecided one. The same again takes it back. */
  function judge(verdict, clip, goOn = true) {
    // A card's own button says which clip it is for, so that clip comes on screen.
    if (clip !== clips.selected) show(clip);
    if (clip.verdict === verdict && !goOn) return clips.change(clip, { verdict: "open" });
    clips.change(clip, { verdict });
    const order = view.order();
    const after = order.indexOf(clip) + 1;
    const next = [...order.slice(after), ...order].find((each) => each.verdict === "open");
    if (goOn) next ? show(next) : toast(t("allReviewed"));
  }

  function markIn() {
    const clip = targets.trimmed("start");
    if (clip) clips.change(clip, { start: now() });
    else targets.setMark(now());
  }

  function markOut() {
    const [clip, { mark }] = [targets.trimmed("end"), targets];
    if (clip) clips.change(clip, { end: now() });
    else if (mark !== null && now() >= mark + SHORTEST) clips.add(mark, now());
    else prompt.say(t("markInFirst"));
  }

  /** In its card if that can be seen, and else over the picture. */
  function rename(clip) {
    const save = (title) => clips.change(clip, { title });
    if (!view.renameInCard(clip, save)) prompt.edit(clip.title, t("rename"), save);
  }

  const replay = (direction) => () => {
    const clip = clips[direction]();
    show(clip);
    if (clip) prompt.say(t(`did.${direction}`, { name: nameOf(clip) }));
  };

  function addClip() {
    if (view.clipFromText()) return;
    const around = { start: now() - NEW_CLIP.before, end: now() + NEW_CLIP.after };
    const { start, end } = hit && hit.start <= now() && now() < hit.end ? hit : around;
    clips.add(...[start, end].map((time) => clamp(time, 0, player.duration)));
  }

  const nudge = (side, seconds) =>
    onSelected((clip) => {
      const [least, most] =
        side === "start" ? [0, clip.end - SHORTEST] : [clip.start + SHORTEST, player.duration];
      clips.change(clip, { [side]: clamp(clip[side] + seconds, least, most) });
      player.seek(clip[side]);
    });

  const discard = (clip) => (clip.by_hand ? clips.remove(clip) : judge("rejected", clip));
  const toggleHighlights = () => {
    if (!clips.unrejected.length && !player.highlights) return toast(t("noClips"));
    player.setHighlights(player.highlights ? null : () => clips.unrejected);
  };

  const table = {
    playPause: [[" "], () => player.toggle()],
    highlightsOnly: [["H"], toggleHighlights],
    back5: [["ArrowLeft"], skip(-5)],
    forward5: [["ArrowRight"], skip(5)],
    back1: [["Shift+ArrowLeft"], skip(-1)],
    forward1: [["Shift+ArrowRight"], skip(1)],
    backFrame: [[","], () => player.step(-1)],
    forwardFrame: [["."], () => player.step(1)],
    previousClip: [["ArrowUp"], () => neighbour(-1)],
    nextClip: [["ArrowDown"], () => neighbour(1)],
    keep: [["K"], onSelected((clip) => judge("kept", clip))],
    reject: [["X"], onSelected((clip) => judge("rejected", clip))],
    markIn: [["I"], markIn],
    markOut: [["O"], markOut],
    startEarlier: [["["], nudge("start", -1)],
    endLater: [["]"], nudge("end", 1)],
    addClip: [["A"], addClip],
    rename: [["R"], onSelected(rename)],
    deleteClip: [["Delete", "Backspace"], onSelected(discard)],
    deselect: [["Escape"], () => clips.pick(null)],
    undo: [["Z", "Ctrl+Z"], replay("undo")],
    redo: [["Shift+Z", "Ctrl+Shift+Z", "Ctrl+Y"], replay("redo")],
    zoomIn: [["+", "="], () => timeline.zoom(0.5)],
    zoomOut: [["-"], () => timeline.zoom(2)],
    danmaku: [["D"], () => view.toggleDanmaku()],
    captions: [["C"], () => view.toggleCaptions()],
    lineUp: [["L"], () => view.alignment.toggle()],
    commentsEarlier: [[";"], () => view.alignment.nudge(-1)],
    commentsLater: [["'"], () => view.alignment.nudge(1)],
    mute: [["M"], () => (player.media.muted = !player.media.muted)],
    speed: [["S"], () => view.nextSpeed()],
    fullScreen: [["F"], () => view.toggleFullScreen()],
    export: [["E"], () => view.export()],
    shortcuts: [["?"], () => showHelp(commands)],
  };
  const commands = Object.fromEntries(
    Object.entries(table).map(([name, [keys, run]]) => [
      name,
      { keys, run, hint: keyName(keys[0]) },
    ]),
  );
  return { commands, show, judge, rename };
}

const keyName = (key) => key.replace(/^ $|Arrow\w+|Escape/, (name) => KEY_NAMES[name]);

function keyOf(event) {
  // With a Chinese input method on, `key` may not be the letter that is printed on the key.
  const typed =
    event.key === "Process" ? (PRINTED[event.code] ?? event.code.replace("Key", "")) : event.key;
  const isSymbol = /^[^a-z ]$/i.test(typed);
  const name = typed.length === 1 ? typed.toUpperCase() : typed;
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.shiftKey && !isSymbol ? "Shift+" : ""}${name}`;
}

export function listenForKeys(commands, signal) {
  const listener = (event) => {
    if (
      event.altKey ||
      event.target.closest("input, select, textarea") ||
      document.querySelector("dialog")
    )
      return;
    if (event.key === " " && event.target.closest("button, summary")) return;
    const [name, command] =
      Object.entries(commands).find(([, { keys }]) => keys.includes(keyOf(event))) ?? [];
    if (!command) return;
    event.preventDefault();
    // A key held a moment too long must not judge clips unseen.
    const isOnceOnly = ["keep", "reject", "deleteClip", "addClip", "playPause"].includes(name);
    if (!(event.repeat && isOnceOnly)) attempt(command.run);
  };
  addEventListener("keydown", listener, { signal });
  // Only the keyboard leaves the focus on a button, so that after a click Space still plays.
  const letGo = ({ detail, target }) => detail && target.closest("button")?.blur();
  addEventListener("click", letGo, { signal, capture: true });
}

function showHelp(commands) {
  const line = ([name, { hint }]) => h("div", h("dt", t(name)), h("dd", h("kbd", hint)));
  dialog(
    t("shortcuts"),
    h("dl.shortcuts", Object.entries(commands).map(line)),
    h("p.hint", t("markText")),
  );
}
