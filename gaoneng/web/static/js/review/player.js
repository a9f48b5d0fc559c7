// Playing: the video if there is one, else a clock that behaves like it.

import { get } from "../api.js";
import { clamp, Emitter, h } from "../dom.js";
import { t } from "../words.js";
import { playSegments } from "./segments.js";

const LEAD = 0.05; // seconds; a seek may land a frame short of where it was sent

/** As much of a video element as the player uses. */
class Stopwatch extends EventTarget {
  paused = true;
  #rate = 1;
  #time = 0;
  #since = 0;

  get currentTime() {
    return this.#time + (this.paused ? 0 : (this.#rate * (performance.now() - this.#since)) / 1000);
  }

  set currentTime(time) {
    [this.#time, this.#since] = [time, performance.now()];
  }

  get playbackRate() {
    return this.#rate;
  }

  set playbackRate(rate) {
    this.currentTime += 0;
    this.#rate = rate;
  }

  async play() {
    this.#become(false, "play");
  }

  pause() {
    this.#become(true, "pause");
  }

  #become(paused, event) {
    this.currentTime += 0;
    this.paused = paused;
    this.dispatchEvent(new Event(event));
  }
}

/** Emits "tick" with the time at each frame and seek, "state", "grow", and "fault" with why. */
export class Player extends Emitter {
  #frameRate = 30;
  #stepped = null;
  isPreview = false;
  /** While highlights alone are played: a function that gives them in time order. */
  highlights = null;
  #frame;

  constructor(video, signal) {
    super();
    this.duration = video.seconds;
    this.media = video.has_media
      ? h("video", { playsinline: true, preload: "auto" })
      : new Stopwatch();
    const listen = (name, listener) => this.media.addEventListener(name, listener, { signal });
    for (const name of ["play", "pause", "volumechange"]) listen(name, () => this.#changed());
    // A hidden page draws no frames, but must still skip to the next highlight.
    listen("timeupdate", () => document.hidden && this.#tick());
    signal.addEventListener("abort", () => {
      cancelAnimationFrame(this.#frame);
      this.media.pause();
      this.media.removeAttribute?.("src");
      this.media.load?.();
    });
    if (video.has_media)
      this.#open(video, signal).catch(
        (error) => signal.aborted || this.emit("fault", error.message),
      );
  }

  get time() {
    const { currentTime } = this.media;
    return Math.abs(currentTime - this.#stepped?.middle) < 1e-4 ? this.#stepped.start : currentTime;
  }

  get playing() {
    return !this.media.paused;
  }

  grow(duration) {
    this.duration = duration;
    this.media.dispatchEvent(new Event("grow"));
    this.emit("grow");
  }

  seek(time) {
    this.media.currentTime = clamp(time, 0, this.duration);
    this.emit("tick", this.time);
  }

  /** It seeks to a frame's middle, as rounding may put its very start in the frame before. */
  step(frames) {
    this.media.pause();
    const last = Math.max(Math.round(this.duration * this.#frameRate) - 1, 0);
    const frame = clamp(Math.floor(this.time * this.#frameRate + 0.01) + frames, 0, last);
    this.#stepped = { start: frame / this.#frameRate, middle: (frame + 0.5) / this.#frameRate };
    this.seek(this.#stepped.middle);
  }

  play() {
    if (this.highlights ? !this.#ahead() : this.time >= this.duration - LEAD) this.seek(0);
    // It is refused if a pause or another source comes first, and "fault" tells of the rest.
    this.media.play().catch(() => {});
  }

  toggle() {
    if (this.playing) this.media.pause();
    else this.play();
  }

  setHighlights(highlights) {
    this.highlights = highlights;
    if (highlights) this.play();
    this.emit("state");
  }

  #ahead() {
    return this.highlights().find((clip) => clip.end > this.time);
  }

  #changed() {
    this.emit("state");
    this.#tick();
  }

  #tick() {
    cancelAnimationFrame(this.#frame);
    if (this.playing) {
      const next = this.highlights && this.#ahead();
      const hasRunOut = this.media instanceof Stopwatch && this.time > this.duration;
      if (hasRunOut || (this.highlights && !next)) return this.media.pause();
      if (next && this.time < next.start - LEAD) this.media.currentTime = next.start;
      this.#frame = requestAnimationFrame(() => this.#tick());
    }
    this.emit("tick", this.time);
  }

  /** The file itself if the browser can show it, and segments made from it otherwise. */
  async #open(video, signal) {
    const { media } = this;
    const playback = await get(`videos/${video.id}/playback`, signal);
    this.#frameRate = playback.frame_rate;
    const failure = (alsoIf = () => false) =>
      new Promise((resolve) => {
        media.addEventListener("error", resolve, { signal });
        media.addEventListener("loadedmetadata", () => alsoIf() && resolve(), { signal });
      });
    if (playback.direct && !video.live) {
      // A browser keeps media by its address, even once the file has been replaced.
      media.src = `/api/videos/${video.id}/media?files=${video.files}`;
      // A browser that lacks the picture's codec may play the sound alone.
      await failure(() => !media.videoWidth);
    }
    const { time, playing } = this;
    this.isPreview = true;
    this.#frameRate = Math.min(playback.frame_rate, playback.segment_frame_rate);
    const segments = playSegments(media, video, playback, signal);
    this.seek(time);
    if (playing) this.play();
    this.emit("state");
    await Promise.race([segments, failure()]);
    throw new Error(t("cannotPlay"));
  }
}
