// The curve under the player: a close view where clips are trimmed, over a map of the whole video.

import { chart } from "../chart.js";
import { clamp, fill, h, keyed, percent, set } from "../dom.js";
import { clock, t } from "../words.js";
import { SHORTEST } from "./clips.js";
import { Pauses } from "./pauses.js";

const [FIRST_REACH, LEAST_REACH] = [240, 10]; // seconds in the close view
const TICK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600];
const TICK_PIXELS = 90;
const [SNAP_PIXELS, MOST_SNAP] = [10, 1.5]; // an edge snaps within so many pixels, and seconds

/** Call `move` for a press on `element` and as it is dragged, and `end` on its release. */
function onDrag(element, move, end) {
  element.addEventListener("pointerdown", (press) => {
    if (press.button) return;
    press.stopPropagation();
    element.setPointerCapture(press.pointerId);
    element.onpointermove = (event) => move(event, press);
    element.onlostpointercapture = () => {
      element.onpointermove = null;
      end?.();
    };
    move(press, press);
  });
}

export class Timeline {
  #curves = [];
  #shift = null;
  #handled = null; // the time of the edge that is under the pointer
  #start = 0;
  #width = 0;
  #dragging = false;
  #parts = {};

  constructor(video, player, clips, targets, signal) {
    Object.assign(this, { player, clips, targets, duration: Math.max(video.seconds, 1) });
    this.pauses = new Pauses(video, signal);
    this.reach = Math.min(FIRST_REACH, innerWidth / 3, this.duration);
    const part = (name) => (this.#parts[name] = h(`.${name}`));
    const labels = video.labels.map(([start, end]) =>
      this.#placed(h("i.label", { title: t("fromFile") }), start, end),
    );
    // Children of a sheet are placed by their times, and the style sheet scales them to its view.
    this.close = h(
      ".close.sheet",
      part("ticks"),
      part("plot"),
      labels,
      part("found"),
      part("pauses"),
      part("spans"),
      part("pending"),
      part("head"),
      part("pointer"),
    );
    this.map = h(
      ".map.sheet",
      { style: { "--from": 0, "--reach": this.duration } },
      part("outline"),
      part("marks"),
      part("window"),
      part("needle"),
    );
    this.element = h(".timeline", this.close, this.map);
    this.showSpans = keyed(this.#parts.spans, (clip) => this.#span(clip));
    this.#showMark();
    this.#listen(signal);
  }

  #listen(signal) {
    const { player, clips, close, map } = this;
    const scrub = (event) => {
      this.#dragging = true;
      player.seek(this.#timeAt(event));
    };
    onDrag(close, scrub, () => (this.#dragging = false));
    onDrag(map, (event, press) => {
      const time = this.#shareAt(map, event) * this.duration;
      this.#view(time - this.reach / 2, this.reach);
      player.seek(time);
      const clip = clips.all.find(({ start, end }) => start <= time && time <= end);
      if (event === press && clip && this.targets.mark === null) clips.pick(clip);
    });
    close.addEventListener("pointermove", (event) => {
      fill(this.#parts.pointer, h("time", clock(this.#timeAt(event), this.reach < 120)));
      this.#parts.pointer.style.left = percent(this.#shareAt(close, event));
    });
    close.addEventListener("wheel", (event) => {
      event.preventDefault();
      const across = event.deltaX || (event.shiftKey ? event.deltaY : 0);
      if (event.shiftKey || Math.abs(across) > Math.abs(event.deltaY))
        this.#view(this.#start + (across / this.#width) * this.reach, this.reach);
      else this.zoom(2 ** clamp(event.deltaY / 300, -1, 1), this.#timeAt(event));
    });
    const resized = new ResizeObserver(() => {
      this.#width = close.clientWidth;
      this.showCurves(this.#curves);
    });
    resized.observe(close);
    signal.addEventListener("abort", () => resized.disconnect());
    player.on("tick", (time) => this.#follow(time));
    player.on("grow", () => {
      this.duration = Math.max(player.duration, 1);
      this.reach = Math.min(this.reach, this.duration);
      set(map, { style: { "--reach": this.duration } });
      this.showCurves(this.#curves);
    });
    clips.on("change", () => this.#showClips());
    this.pauses.on("load", () => this.#showPauses(this.#handled));
    this.targets.on("change", () => this.#showMark());
  }

  showCurves(curves) {
    this.#curves = curves;
    fill(
      this.#parts.outline,
      chart(this.#shifted(), 0, this.duration, Math.max(this.#width / 3, 1)),
    );
    this.#view(this.#start, this.reach);
  }

  /** Draw the curves as `Feed.preview` moves the comments. */
  preview(shift) {
    this.#shift = shift;
    this.showCurves(this.#curves);
  }

  #shifted() {
    if (!this.#shift) return this.#curves;
    const { start, end, seconds } = this.#shift;
    const moves = (second) => start <= second && second < end;
    return this.#curves.map(({ heights, tint }) => {
      const height = (own, second) => {
        const from = Math.round(second - seconds);
        return Math.max(moves(second) ? 0 : own, (moves(from) && heights[from]) || 0);
      };
      return { heights: heights.map(height), tint };
    });
  }

  #showPauses(time) {
    this.#handled = time;
    const pauses = time === null ? [] : this.pauses.around(time);
    fill(
      this.#parts.pauses,
      pauses.map((pause) => this.#placed(h("i"), ...pause)),
    );
  }

  /** The scene that a search led to. */
  showHit({ start, end }) {
    this.#placed(this.#parts.found, start, end);
  }

  #showMark() {
    const time = this.targets.mark;
    set(this.#placed(this.#parts.pending, time, time), { hidden: time === null });
  }

  /** Show `factor` times as much, with `anchor` staying where it is. */
  zoom(factor, anchor = this.player.time) {
    const reach = clamp(this.reach * factor, Math.min(LEAST_REACH, this.duration), this.duration);
    this.#view(anchor - ((anchor - this.#start) * reach) / this.reach, reach);
  }

  /** Bring a clip to the middle, with room to drag its edges. */
  reveal({ start, end }) {
    const reach = Math.min(Math.max(this.reach, 1.5 * (end - start)), this.duration);
    this.#view((start + end - reach) / 2, reach);
  }

  #view(start, reach) {
    [this.#start, this.reach] = [clamp(start, 0, this.duration - reach), reach];
    const end = this.#start + reach;
    set(this.close, { style: { "--from": this.#start, "--reach": reach } });
    this.#placed(this.#parts.window, this.#start, end);
    fill(this.#parts.plot, chart(this.#shifted(), this.#start, end, Math.max(this.#width / 2, 1)));
    const step = TICK_STEPS.find((each) => (each / reach) * this.#width >= TICK_PIXELS) ?? reach;
    const ticks = [];
    for (let at = Math.ceil(this.#start / step) * step; at < end; at += step)
      ticks.push(this.#placed(h("time", clock(at)), at, at));
    fill(this.#parts.ticks, ticks);
    this.#moveHeads(this.player.time);
  }

  #follow(time) {
    const isOutside = time < this.#start || time > this.#start + this.reach;
    if (isOutside && !this.#dragging) this.#view(time - this.reach / 4, this.reach);
    else this.#moveHeads(time);
  }

  #moveHeads(time) {
    this.#parts.head.style.transform = `translateX(${((time - this.#start) / this.reach) * this.#width}px)`;
    this.#parts.needle.style.transform = `translateX(${(time / this.duration) * this.#width}px)`;
  }

  #showClips() {
    const { all } = this.clips;
    this.showSpans(all);
    fill(
      this.#parts.marks,
      all.map((clip) => this.#placed(h(`i.${clip.verdict}`), clip.start, clip.end)),
    );
  }

  #span(clip) {
    const [name, edges] = [
      h("span"),
      { start: this.#edge(clip, "start"), end: this.#edge(clip, "end") },
    ];
    const element = h(
      ".span",
      { onpointerdown: () => this.targets.mark === null && this.clips.pick(clip) },
      name,
      edges.start,
      edges.end,
    );
    const update = () => {
      set(this.#placed(element, clip.start, clip.end), {
        "data-verdict": clip.verdict,
        "aria-current": clip === this.clips.selected,
      });
      fill(name, clip.title);
      for (const [side, edge] of Object.entries(edges)) edge.dataset.time = clock(clip[side], true);
    };
    return { element, update };
  }

  /** While an edge is dragged, the picture shows the frame under it. Alt stops its snapping. */
  #edge(clip, side) {
    const edge = h(`.edge.${side}`, { title: t(side === "start" ? "markIn" : "markOut") });
    let time;
    const move = (event, press) => {
      const [least, most] =
        side === "start" ? [0, clip.end - SHORTEST] : [clip.start + SHORTEST, this.duration];
      const moved = this.#timeAt(event) - this.#timeAt(press);
      const free = Math.round((clip[side] + moved) * 10) / 10;
      const reach = Math.min((SNAP_PIXELS * this.reach) / this.#width, MOST_SNAP);
      const snapped = event.altKey ? null : this.pauses.snap(free, reach);
      time = moved ? clamp(snapped ?? free, least, most) : clip[side];
      this.#showPauses(time);
      if (event === press) this.clips.pick(clip);
      const { start, end } = { ...clip, [side]: time };
      this.#placed(edge.parentNode, start, end);
      edge.dataset.time = clock(time, true);
      this.#dragging = this.targets.held = true;
      this.player.media.pause();
      this.player.seek(time);
    };
    edge.onpointerenter = () => this.#showPauses(clip[side]);
    edge.onpointerleave = () => this.#showPauses(null);
    onDrag(edge, move, () => {
      this.#dragging = this.targets.held = false;
      this.clips.change(clip, { [side]: time });
    });
    return edge;
  }

  #placed(element, start, end) {
    return set(element, { "data-placed": true, style: { "--start": start, "--end": end } });
  }

  #shareAt(sheet, { clientX }) {
    const { left, width } = sheet.getBoundingClientRect();
    return clamp((clientX - left) / width, 0, 1);
  }

  #timeAt(event) {
    return this.#start + this.#shareAt(this.close, event) * this.reach;
  }
}
