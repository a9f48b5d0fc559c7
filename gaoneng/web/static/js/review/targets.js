// Which clip a key will change. Keep, reject and rename take the selected clip, and the selection
// follows the playhead. Mark in and out may take the clip that the playhead has just left, since
// playing past a clip's end is how it is lengthened.

import { Emitter } from "../dom.js";
import { SHORTEST } from "./clips.js";

const NEAR_SECONDS = 30; // further from a clip than this, no key changes it
const MARK_REACH = 600; // a jump to further than this from a new clip's start forgets that start
const JUMP_SECONDS = 2;
const SLACK = 0.002; // a seek to a clip's edge may land just outside it

const distance = (clip, time) => Math.max(clip.start - time, time - clip.end, 0);

/** Emits "change" when the mark does, and "forgotten" with a mark that a jump has dropped. */
export class Targets extends Emitter {
  /** Where a new clip will start, or null. */
  mark = null;
  /** While set, as when an edge is dragged, the selection stays where it is. */
  held = false;
  #picked = null; // by the user, and not by the playhead
  #left = null;
  #dismissed = null;
  #lastTime = 0;

  constructor(player, clips) {
    super();
    Object.assign(this, { player, clips });
    player.on("tick", (time) => this.#follow(time));
    clips.on("pick", (clip) => {
      [this.#picked, this.#left] = [clip, null];
      this.#dismissed = clip ? null : this.#under(player.time);
      this.setMark(null);
    });
  }

  setMark(time) {
    this.mark = time;
    this.emit("change");
  }

  /** The clip whose "start" or "end" would move to the playhead, if any. */
  trimmed(side) {
    if (this.mark !== null) return null;
    const { time } = this.player;
    const fits = (clip) =>
      this.clips.all.includes(clip) &&
      distance(clip, time) <= NEAR_SECONDS &&
      (side === "start" ? time <= clip.end - SHORTEST : time >= clip.start + SHORTEST);
    if (fits(this.#picked)) return this.#picked;
    const away = (clip) => Math.abs(clip[side] - time);
    return [this.clips.selected, this.#left].filter(fits).sort((a, b) => away(a) - away(b))[0];
  }

  #under(time) {
    const holds = (clip) => clip && distance(clip, time) <= SLACK;
    return holds(this.clips.selected) ? this.clips.selected : this.clips.all.find(holds);
  }

  #follow(time) {
    const jumped = Math.abs(time - this.#lastTime) > JUMP_SECONDS;
    this.#lastTime = time;
    if (this.held) return;
    if (this.mark !== null && jumped && Math.abs(time - this.mark) > MARK_REACH) {
      this.emit("forgotten", this.mark);
      this.setMark(null);
    }
    const near = (clip) => (clip && distance(clip, time) <= NEAR_SECONDS ? clip : null);
    const [under, { selected }] = [this.#under(time), this.clips];
    this.#picked = near(this.#picked);
    if (under !== this.#dismissed) this.#dismissed = null;
    const next = under && !this.#dismissed ? under : near(selected);
    if (next === selected) return;
    this.#left = selected;
    this.clips.select(next);
  }
}
