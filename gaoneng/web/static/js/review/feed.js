// The comments near the playhead, fetched a block at a time, so that a long stream costs no more.

import { get } from "../api.js";
import { Emitter } from "../dom.js";

const BLOCK_SECONDS = 30;
const BLOCKS_KEPT = 40;
const RETRY_MS = 3000;
const MOST_FETCHES = 3; // dragging the playhead passes hundreds of blocks

/** Emits "load" when more have come, and "shift" when they have moved. */
export class Feed extends Emitter {
  #blocks = new Map();
  #fetches = 0;
  #shift = null;

  constructor(video, signal) {
    super();
    Object.assign(this, { video, signal });
  }

  /** Those from `start` up to `end` that are here already. The rest are sent for. */
  between(start, end) {
    if (!this.#shift) return this.#stored(start, end);
    const { seconds, ...scope } = this.#shift;
    const moves = ({ time }) => (time >= scope.start || !scope.start) && time < scope.end;
    const moved = this.#stored(start - seconds, end - seconds).filter(moves);
    return [
      ...this.#stored(start, end).filter((comment) => !moves(comment)),
      ...moved.map((comment) => ({ ...comment, time: comment.time + seconds })),
    ].sort((one, other) => one.time - other.time);
  }

  /** Show those from `start` to `end` as if `seconds` were added; or with null, as stored. */
  preview(shift) {
    this.#shift = shift;
    this.emit("shift");
  }

  /** The comments near what was a live video's end were not all there yet. */
  forgetFrom(time) {
    for (const number of this.#blocks.keys())
      if ((number + 2) * BLOCK_SECONDS > time) this.#blocks.delete(number);
  }

  #stored(start, end) {
    const [first, last] = [Math.max(start, 0), end].map((time) => Math.floor(time / BLOCK_SECONDS));
    const found = [];
    for (let block = first; block <= last; block++) {
      for (const comment of this.#block(block)) {
        if (comment.time >= start && comment.time < end) found.push(comment);
      }
    }
    this.#block(Math.max(last + 1, 0));
    return found;
  }

  #block(number) {
    if (!this.#blocks.has(number) && this.#fetches < MOST_FETCHES) this.#fetch(number);
    return this.#blocks.get(number) ?? [];
  }

  async #fetch(number) {
    this.#blocks.set(number, []);
    if (this.#blocks.size > BLOCKS_KEPT) this.#blocks.delete(this.#blocks.keys().next().value);
    const span = `start=${number * BLOCK_SECONDS}&end=${(number + 1) * BLOCK_SECONDS}`;
    this.#fetches++;
    const said = await get(`videos/${this.video}/comments?${span}`, this.signal).catch(() => null);
    this.#fetches--;
    if (!said) return setTimeout(() => this.#blocks.delete(number), RETRY_MS);
    const comment = (time, at) => ({
      time,
      text: said.texts[at].trim().slice(0, 300),
      mode: said.modes[at],
      colour: said.colours[at],
    });
    this.#blocks.set(
      number,
      said.times.map(comment).filter(({ text }) => text),
    );
    this.emit("load");
  }
}
