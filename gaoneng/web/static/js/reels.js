// Cutting a reel, and watching it.

import { activity } from "./activity.js";
import { fill, h, set, whenChanged } from "./dom.js";
import { icon } from "./icons.js";
import { jobRow } from "./jobs.js";
import { checkbox, dialog, field } from "./widgets.js";
import { clock, size, t } from "./words.js";

/** The fields of a form whose values go to `cut`. */
export const reelFields = (withComments) => [
  field(
    t("openingTitle"),
    h("input", { name: "title", maxlength: 200, placeholder: t("optional") }),
  ),
  h(
    ".choices",
    withComments && checkbox("danmaku", t("burnIn")),
    checkbox("vertical", t("vertical")),
  ),
];

/** Queue clips, each with its `video`, and show the cutting and then the reel. */
export async function cut(clips, { title, danmaku, vertical, split } = {}) {
  const job = await activity.request("POST", "reels", {
    clips: clips.map(({ video, start, end, title }) => ({
      video,
      start,
      end,
      title: [...title].slice(0, 200).join(""),
    })),
    title,
    danmaku: Boolean(danmaku),
    vertical: Boolean(vertical),
    split: Boolean(split),
  });
  const { element, update } = jobRow(job);
  const place = h("div", element, h("p.hint", t("cutsMeanwhile")));
  const { signal } = dialog(t("reel"), place);
  const showReel = whenChanged((done) => fill(place, reelPlayer(done)));
  // A failed job may be retried from its row, so this goes on until the dialog closes.
  const show = () => {
    const now = activity.jobs.find(({ id }) => id === job.id);
    if (now) (now.state === "done" ? showReel : update)(now);
  };
  activity.on("change", show, signal);
  show();
}

export function reelPlayer(job, preload = "auto") {
  const { files } = job.result;
  const address = (place) => `/api/reels/${job.id}/${place}`;
  const video = h("video.reel", { controls: true, playsinline: true, preload, src: address(0) });
  const play = (place, at) => {
    if (!video.src.endsWith(address(place))) set(video, { src: address(place) });
    video.currentTime = at;
    video.play().catch(() => {});
  };
  const save = (file, place, look, label) =>
    h(
      `a.button${look}`,
      { href: address(place), download: file.name, "aria-label": `${t("download")} ${file.name}` },
      icon("download"),
      label,
    );
  const chapters = files.flatMap((file, place) =>
    file.chapters.map(({ at, title }) =>
      h(
        "li",
        h(
          "button",
          { onclick: () => play(place, at) },
          h("time", clock(files[1] ? file.duration : at)),
          h("span", title || t("untitled")),
        ),
        files[1] && save(file, place, ".tool"),
      ),
    ),
  );
  return h(
    ".reel-player",
    video,
    h("ol.lines", chapters),
    job.notes.map((note) => h("p.hint", note)),
    !files[1] &&
      h(
        ".actions",
        h("span.hint", `${clock(files[0].duration)} · ${size(files[0].bytes)}`),
        save(files[0], 0, ".primary", t("download")),
      ),
  );
}
