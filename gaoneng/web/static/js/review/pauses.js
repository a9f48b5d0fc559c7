// Where no one speaks, which a dragged edge snaps to. The server listens a minute at a time.

import { get } from "../api.js";
import { clamp, Emitter } from "../dom.js";

const BLOCK_SECONDS = 60;
const MARGIN = 0.15; // seconds of a pause that are left between an edge and the speech

/** Emits "load" when more are known. */
export class Pauses extends Emitter {
  #blocks = new Map();
  #listening = false;

  constructor(video, signal) {
    super();
    Object.assign(this, { video, signal });
  }

  /** Those known of the minutes about `time`, as [start, end]. The nearest unknown is sent for. */
  around(time) {
    const blocks = [0, -0.5, 0.5].map((step) => Math.floor(time / BLOCK_SECONDS + step));
    const wanted = [...new Set(blocks)].filter(
      (n) => n >= 0 && n * BLOCK_SECONDS < this.video.seconds,
    );
    const lacking = wanted.find((number) => !this.#blocks.has(number));
    if (lacking !== undefined && this.video.has_media && !this.#listening) this.#fetch(lacking);
    return wanted.flatMap((number) => this.#blocks.get(number) ?? []);
  }

  /** The nearest time in a pause, if that is within `reach` seconds; else null. */
  snap(time, reach) {
    const nearest = ([start, end]) => {
      const margin = Math.min(MARGIN, (end - start) / 2);
      return clamp(time, start + margin, end - margin);
    };
    const away = (other) => Math.abs(other - time);
    const [best] = this.around(time)
      .map(nearest)
      .sort((a, b) => away(a) - away(b));
    return away(best) <= reach ? Math.round(best * 100) / 100 : null;
  }

  async #fetch(number) {
    const start = number * BLOCK_SECONDS;
    const span = new URLSearchParams({
      start,
      end: Math.min(start + BLOCK_SECONDS, this.video.seconds),
    });
    this.#listening = true;
    // With no sound to be had, edges simply do not snap.
    const found = await get(`videos/${this.video.id}/pauses?${span}`, this.signal).catch(() => []);
    this.#listening = false;
    this.#blocks.set(number, found);
    this.emit("load");
  }
}
