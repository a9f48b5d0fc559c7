// All that a reviewer can do, and the keys that do it. Buttons and the help read this one table.

import { clamp, h } from "../dom.js";
import { attempt, dialog, toast } from "../widgets.js";
import { t } from "../words.js";
import { SHORTEST } from "./clips.js";

const NEAR_SECONDS = 30; // further from the selected clip than this, I and O make a new one
const NEW_CLIP = { before: 5, after: 15 };
const KEY_NAMES = {
  " ": "Space",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

/** Gives each command's `keys` and `run`, by the name of its label. */
export function commandsFor({ player, clips, timeline, view, hit }) {
  let pending = null;
  const setPending = (time) => timeline.showPending((pending = time));
  const now = () => Math.round(player.time * 1000) / 1000;
  const skip = (seconds) => () => player.seek(player.time + seconds);
  const stepFrame = (frames) => () => {
    player.media.pause();
    player.seek(player.time + frames / player.frameRate);
  };

  function show(clip) {
    if (!clip) return;
    setPending(null);
    if (clips.all.includes(clip)) clips.select(clip);
    timeline.reveal(clip);
    player.seek(clip.start);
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

  const current = () =>
    clips.selected ?? clips.inTimeOrder.find((clip) => clip.start <= now() && now() < clip.end);

  /** Decide on a clip and go on to the next undecided one. The same again takes it back. */
  function judge(verdict, clip = current(), goOn = true) {
    if (!clip) return toast(t("selectFirst"));
    if (clip.verdict === verdict && !goOn) return clips.change(clip, { verdict: "open" });
    clips.change(clip, { verdict });
    const order = view.order();
    const after = order.indexOf(clip) + 1;
    const next = [...order.slice(after), ...order].find((each) => each.verdict === "open");
    if (goOn) next ? show(next) : toast(t("allReviewed"));
  }

  function markIn() {
    const clip = current();
    const fits = clip && now() >= clip.start - NEAR_SECONDS && now() <= clip.end - SHORTEST;
    if (fits && pending === null) return clips.change(clip, { start: now() });
    clips.select(null);
    setPending(now());
  }

  function markOut() {
    const clip = pending === null ? current() : null;
    const start = pending ?? (clip && now() <= clip.end + NEAR_SECONDS ? clip.start : null);
    if (start === null || now() < start + SHORTEST) return toast(t("markInFirst"));
    if (clip) clips.change(clip, { end: now() });
    else clips.add(start, now());
    setPending(null);
  }

  function addClip() {
    const around = { start: now() - NEW_CLIP.before, end: now() + NEW_CLIP.after };
    const { start, end } = hit && hit.start <= now() && now() < hit.end ? hit : around;
    clips.add(...[start, end].map((time) => clamp(time, 0, player.duration)));
  }

  const nudge = (side, seconds) => () => {
    const clip = current();
    if (!clip) return;
    const [least, most] =
      side === "start" ? [0, clip.end - SHORTEST] : [clip.start + SHORTEST, player.duration];
    clips.change(clip, { [side]: clamp(clip[side] + seconds, least, most) });
    player.seek(clip[side]);
  };

  const discard = () => {
    if (clips.selected?.by_hand) clips.remove(clips.selected);
    else judge("rejected");
  };
  const deselect = () => {
    setPending(null);
    clips.select(null);
  };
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
    backFrame: [[","], stepFrame(-1)],
    forwardFrame: [["."], stepFrame(1)],
    previousClip: [["ArrowUp"], () => neighbour(-1)],
    nextClip: [["ArrowDown"], () => neighbour(1)],
    keep: [["K"], () => judge("kept")],
    reject: [["X"], () => judge("rejected")],
    markIn: [["I"], markIn],
    markOut: [["O"], markOut],
    startEarlier: [["["], nudge("start", -1)],
    endLater: [["]"], nudge("end", 1)],
    addClip: [["A"], addClip],
    rename: [["R"], () => current() && view.rename(current())],
    deleteClip: [["Delete", "Backspace"], discard],
    deselect: [["Escape"], deselect],
    undo: [["Z", "Ctrl+Z"], () => show(clips.undo())],
    redo: [["Shift+Z", "Ctrl+Shift+Z", "Ctrl+Y"], () => show(clips.redo())],
    zoomIn: [["+", "="], () => timeline.zoom(0.5)],
    zoomOut: [["-"], () => timeline.zoom(2)],
    danmaku: [["D"], () => view.toggleDanmaku()],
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
  return { commands, show, judge };
}

const keyName = (key) => key.replace(/^ $|Arrow\w+|Escape/, (name) => KEY_NAMES[name]);

function keyOf(event) {
  // With a Chinese input method on, `key` may not be the letter that is printed on the key.
  const typed = event.key === "Process" ? event.code.replace("Key", "") : event.key;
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
    const [name, command] =
      Object.entries(commands).find(([, { keys }]) => keys.includes(keyOf(event))) ?? [];
    if (!command) return;
    // On release too, or Space would also press the button that was last clicked.
    event.preventDefault();
    // A key held a moment too long must not judge clips unseen.
    const isOnceOnly = ["keep", "reject", "deleteClip", "addClip", "playPause"].includes(name);
    if (event.type === "keydown" && !(event.repeat && isOnceOnly)) attempt(command.run);
  };
  for (const type of ["keydown", "keyup"]) addEventListener(type, listener, { signal });
}

function showHelp(commands) {
  const line = ([name, { hint }]) => h("div", h("dt", t(name)), h("dd", h("kbd", hint)));
  dialog(
    t("shortcuts"),
    h("dl.shortcuts", Object.entries(commands).map(line)),
    h("p.hint", t("markText")),
  );
}
