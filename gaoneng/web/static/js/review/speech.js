// What is said: captions over the picture, and a transcript beside it.

import { activity } from "../activity.js";
import { get, send } from "../api.js";
import { Emitter, fill, h, keyed, set, whenChanged } from "../dom.js";
import { picker } from "../uploads.js";
import { button, confirm, notice, tool } from "../widgets.js";
import { clock, t } from "../words.js";
import { editInPlace } from "./prompt.js";

const READING_MS = 4000; // after the user scrolls, the transcript waits so long to follow again

/** A video's lines in order of their starts. Emits "change". */
export class Speech extends Emitter {
  lines = [];
  #version = "";

  constructor(video, signal) {
    super();
    Object.assign(this, { path: `videos/${video}`, signal });
  }

  async update(version) {
    if (version === this.#version) return;
    this.#version = version;
    const lines = await get(`${this.path}/speech`, this.signal);
    if (version !== this.#version) return;
    this.lines = lines;
    this.emit("change");
  }

  /** The place of the last line that has begun, or -1. */
  placeAt(time) {
    let [low, high] = [0, this.lines.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.lines[middle].start <= time + 0.002) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  async correct({ start }, text) {
    await send("PATCH", `${this.path}/speech`, { start, text });
    await activity.refresh();
  }
}

export function captions(player, speech) {
  const element = h(".captions");
  const show = whenChanged((texts) =>
    fill(
      element,
      texts.map((text) => h("p", text)),
    ),
  );
  const draw = () => {
    const place = speech.placeAt(player.time);
    const begun = speech.lines.slice(Math.max(place - 2, 0), place + 1); // two may speak at once
    show(begun.filter(({ end }) => player.time < end).map(({ text }) => text));
  };
  player.on("tick", draw);
  speech.on("change", draw);
  return element;
}

export function transcriptPanel({ video, player, clips, speech, signal }, show) {
  const [list, input, lineOf] = [h("ol.spoken"), picker(video.id), new WeakMap()];
  const scrolling = h(".scrolling", list);
  let [current, scrolledAt] = [null, -Infinity];

  const transcribe = (all) => () =>
    confirm(
      t(all ? "transcribeAll" : "transcribeClips"),
      t("transcribeText"),
      t("transcribe"),
      () => activity.request("POST", `videos/${video.id}/transcription`, { all }),
      ".primary",
    );
  const empty = notice(
    "subtitles",
    t("noTranscript"),
    t("noTranscriptText"),
    video.has_media && button(".primary", null, t("transcribeClips"), transcribe(false)),
    video.has_media && button("", null, t("transcribeAll"), transcribe(true)),
    button("", "upload", t("addSubtitles"), () => input.click()),
  );

  /** The stretch of the lines that the selected text lies in. */
  function selected() {
    const selection = getSelection();
    if (selection.isCollapsed || !list.contains(selection.anchorNode)) return null;
    const range = selection.getRangeAt(0);
    const ends = [range.startContainer, range.endContainer];
    const [first, last] = ends.map((node) => (node.closest ? node : node.parentNode).closest("li"));
    if (!lineOf.has(first) || !lineOf.has(last)) return null;
    // A triple click ends at the very start of the next line.
    const isOver = last !== first && !range.endOffset && !last.lastChild.contains(ends[1]);
    return {
      start: lineOf.get(first).start,
      end: lineOf.get(isOver ? last.previousSibling : last).end,
    };
  }

  /** False if no text is selected. */
  function makeClip() {
    const span = selected();
    if (!span) return false;
    getSelection().removeAllRanges();
    clips.add(span.start, Math.min(span.end, player.duration));
    show(clips.selected);
    return true;
  }

  function correct(item) {
    const line = lineOf.get(item);
    player.media.pause();
    const save = (text) => text !== line.text && speech.correct(line, text);
    editInPlace(item.querySelector("span"), line.text, t("correct"), save);
  }

  const make = button(".primary.small", "add", t("clipFromText"), makeClip, {
    onmousedown: (event) => event.preventDefault(), // which would drop the selection
  });
  const pencil = tool("edit", t("correct"), () => current && correct(current), null, ".small");
  const more =
    video.has_media && button(".quiet.small", null, t("transcribeAll"), transcribe(true));
  const hint = h("span.hint", t("transcriptHint"));
  const foot = h("footer.actions", hint, make, pencil, more);
  const element = h(".transcript", empty, scrolling, foot, input);

  const row = (line) => {
    const item = h("li", h("time", clock(line.start)), h("span", line.text));
    lineOf.set(item, line);
    return { element: item };
  };
  const showLines = keyed(list, row, JSON.stringify);
  function follow() {
    const item = !element.hidden && list.children[speech.placeAt(player.time)];
    if (!item || item === current) return;
    current?.removeAttribute("aria-current");
    current = set(item, { "aria-current": "true" });
    const isBusy = selected() || performance.now() - scrolledAt < READING_MS;
    const top = item.offsetTop - scrolling.scrollTop;
    if (!isBusy && (top < 0 || top > 0.75 * scrolling.clientHeight))
      scrolling.scrollTop = item.offsetTop - scrolling.clientHeight / 3;
  }
  function open() {
    if (element.hidden) return;
    empty.hidden = speech.lines.length > 0;
    scrolling.hidden = foot.hidden = !empty.hidden;
    showLines(speech.lines);
    follow();
  }
  const showSelection = () => (hint.hidden = !(make.hidden = !selected()));

  list.onclick = ({ target }) => {
    const line = lineOf.get(target.closest("li"));
    if (line && !selected()) player.seek(line.start);
  };
  list.ondblclick = ({ target }) => target.matches("span") && correct(target.parentNode);
  for (const name of ["wheel", "touchmove"])
    scrolling.addEventListener(name, () => (scrolledAt = performance.now()), { passive: true });
  document.addEventListener("selectionchange", showSelection, { signal });
  showSelection();
  player.on("tick", follow);
  speech.on("change", open);
  return { element, open, makeClip };
}
