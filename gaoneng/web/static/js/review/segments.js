// Playing what browsers cannot, from segments that the server converts as they are needed.

import { ask } from "../api.js";
import { sleep } from "../dom.js";
import { toast } from "../widgets.js";
import { t } from "../words.js";

const AHEAD = 3; // segments
const KEPT_SECONDS = 120; // either side of the playhead
const RETRY_MS = 1500;

/** Feeds `media` until `signal` aborts or something fails, so it ends only by throwing. */
export async function playSegments(media, video, playback, signal) {
  const { segment_type: type, segment_seconds: length } = playback;
  const Source = window.MediaSource ?? window.ManagedMediaSource;
  if (!Source?.isTypeSupported(type)) throw new Error(t("cannotPlay"));
  const next = (target, ...names) =>
    new Promise((resolve) => {
      const heard = new AbortController();
      heard.signal.onabort = resolve;
      for (const name of names)
        target.addEventListener(name, () => heard.abort(), { signal: heard.signal });
    });

  const source = new Source();
  media.disableRemotePlayback = true; // without which an iPhone opens no source
  media.src = URL.createObjectURL(source);
  await next(source, "sourceopen");
  URL.revokeObjectURL(media.src);
  source.duration = video.seconds;
  const buffer = source.addSourceBuffer(type);

  // A sliver after the last whole segment may hold no frame.
  const lastOne = () => Math.max(Math.ceil((video.seconds - 0.1) / length) - 1, 0);
  let [last, end] = [lastOne(), video.seconds];
  const current = () => Math.min(Math.floor(media.currentTime / length), last);
  const isHeld = (number) => {
    const middle = (number * length + Math.min((number + 1) * length, video.seconds)) / 2;
    const { buffered } = buffer;
    return Array.from(buffered, (_, at) => at).some(
      (at) => buffered.start(at) <= middle && middle <= buffered.end(at),
    );
  };
  const forget = async (start, end) => {
    if (start >= end) return;
    buffer.remove(start, end);
    await next(buffer, "updateend");
  };

  let [wanted, fetching] = [null, new AbortController()];
  const isNear = (number) => number >= current() && number <= current() + AHEAD;
  media.addEventListener("seeking", () => isNear(wanted) || fetching.abort(), { signal });

  // A recording may be damaged in places, which are skipped.
  const damaged = new Set();
  const isLacking = (number) => number <= last && !damaged.has(number) && !isHeld(number);

  for (let appended; ; signal.throwIfAborted()) {
    if (end < video.seconds) {
      // It is live. What was its last segment was cut short, and is fetched again.
      await forget(last * length, Infinity);
      damaged.delete(last);
      [last, end, appended] = [lastOne(), video.seconds, undefined];
      source.duration = end;
    }
    const edge = Math.floor((media.currentTime + 0.3) / length);
    if (damaged.has(edge) && edge < last && !media.paused)
      media.currentTime = (edge + 1) * length + 0.05;
    const near = Array.from({ length: AHEAD + 1 }, (_, step) => current() + step);
    wanted = near.find((number) => number !== appended && isLacking(number));
    if (wanted === undefined) {
      const hasEnded = !video.live && isNear(last) && isHeld(last);
      if (hasEnded && source.readyState === "open") source.endOfStream();
      await next(media, "timeupdate", "seeking", "play", "emptied", "grow");
      continue;
    }
    let bytes;
    try {
      fetching = new AbortController();
      const options = { signal: AbortSignal.any([signal, fetching.signal]) };
      bytes = await (await ask(`videos/${video.id}/segments/${wanted}`, options)).arrayBuffer();
    } catch (error) {
      if (error.status === 404) throw error;
      if (error.status) {
        damaged.add(wanted);
        toast(error.message, "error");
      } else if (error.name !== "AbortError") await sleep(RETRY_MS);
      continue;
    }
    await forget(0, media.currentTime - KEPT_SECONDS);
    await forget(media.currentTime + KEPT_SECONDS, source.duration);
    buffer.timestampOffset = wanted * length;
    buffer.appendBuffer(bytes);
    await next(buffer, "updateend");
    appended = wanted;
  }
}
