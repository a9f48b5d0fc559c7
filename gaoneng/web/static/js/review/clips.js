// A video's clips. A change shows at once, is saved in order, and can be undone.

import { get, send } from "../api.js";
import { Emitter, sleep } from "../dom.js";
import { toast } from "../widgets.js";

const EDITABLE = ["start", "end", "title", "verdict"];
const RETRY_MS = 1500;
export const SHORTEST = 0.5;

const pick = (source, keys) => Object.fromEntries(keys.map((key) => [key, source[key]]));

// Shared by all videos, so that a page opened anew waits for what the last one had yet to save.
let [queue, unsaved] = [Promise.resolve(), 0];
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

/**
 * Emits "change", "pick" when the user chooses a clip, "edit" with { clip, before, after },
 * "saving" with its state, and "refused" when the server would not have a change.
 */
export class Clips extends Emitter {
  /** Best first. */
  all = [];
  selected = null;
  edits = 0;
  #done = [];
  #undone = [];

  constructor(video) {
    super();
    this.video = video;
  }

  get inTimeOrder() {
    return this.all.toSorted((one, other) => one.start - other.start);
  }

  get unrejected() {
    return this.inTimeOrder.filter((clip) => clip.verdict !== "rejected");
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  judged(verdict) {
    return this.all.filter((clip) => clip.verdict === verdict);
  }

  /** Take the server's list. A clip stays the same object, which the history refers to. */
  load(clips) {
    const known = new Map(this.all.map((clip) => [clip.id, clip]));
    this.all = clips.map((clip) =>
      Object.assign(known.get(clip.id) ?? { video: this.video }, clip),
    );
    this.select(this.all.includes(this.selected) ? this.selected : null);
  }

  select(clip) {
    this.selected = clip;
    this.emit("change");
  }

  /** Select a clip, or none, at the user's wish. */
  pick(clip) {
    this.emit("pick", clip);
    this.select(clip);
  }

  add(start, end) {
    const clip = {
      video: this.video,
      start,
      end,
      title: "",
      verdict: "kept",
      quotes: [],
      by_hand: true,
    };
    this.#record({ clip, before: null, after: {} });
  }

  change(clip, values) {
    const keys = Object.keys(values).filter((key) => values[key] !== clip[key]);
    if (keys.length) this.#record({ clip, before: pick(clip, keys), after: pick(values, keys) });
  }

  remove(clip) {
    this.#record({ clip, before: {}, after: null });
  }

  undo() {
    return this.#replay(this.#done, this.#undone, "before");
  }

  redo() {
    return this.#replay(this.#undone, this.#done, "after");
  }

  /** Gives the number of edits so far, once they are all saved. */
  async saved() {
    const { edits } = this;
    await queue;
    return edits;
  }

  /** What the server holds once all is saved, with whatever another tab has changed. */
  async stored() {
    const edits = await this.saved();
    const { clips } = await get(`videos/${this.video}`);
    if (edits !== this.edits) return this.stored();
    this.load(clips);
    return this;
  }

  #record(step) {
    this.#done.push(step);
    this.#undone = [];
    this.#apply(step.clip, step.after);
    this.emit("edit", step);
  }

  #replay(from, to, side) {
    const step = from.pop();
    if (!step) return null;
    to.push(step);
    this.#apply(step.clip, step[side]);
    return step.clip;
  }

  /** Null `values` take the clip away; any others bring it back if need be. */
  #apply(clip, values) {
    const path = `videos/${this.video}/clips`;
    const wasHere = this.all.includes(clip);
    Object.assign(clip, values);
    const create = async () => {
      const made = await send("POST", path, pick(clip, EDITABLE));
      Object.assign(clip, pick(made, ["id", "quotes", "reaction", "by_hand"]));
      clip.title ||= made.title;
      this.emit("change");
    };
    const ifGone = (instead) => (error) =>
      error.status === 404 ? instead() : Promise.reject(error);
    if (!values) {
      this.all = this.all.filter((other) => other !== clip);
      this.#save(() => send("DELETE", `${path}/${clip.id}`).catch(ifGone(() => {})));
    } else if (wasHere) {
      // A new analysis may have dropped the clip just before the user decided on it.
      this.#save(() => send("PATCH", `${path}/${clip.id}`, values).catch(ifGone(create)));
    } else {
      this.all.push(clip);
      this.#save(create);
    }
    this.pick(values ? clip : null);
  }

  #save(request) {
    this.edits++;
    unsaved++;
    this.emit("saving", "saving");
    queue = queue.then(async () => {
      await this.#persist(request);
      if (!--unsaved) this.emit("saving", "saved");
    });
  }

  async #persist(request) {
    for (;;) {
      try {
        return await request();
      } catch (error) {
        if (error.status >= 400 && error.status < 500 && error.status !== 401) {
          toast(error.message, "error");
          return this.emit("refused");
        }
        this.emit("saving", "unsaved");
        await sleep(RETRY_MS);
      }
    }
  }
}
