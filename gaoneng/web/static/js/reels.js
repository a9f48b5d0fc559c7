// Cutting a reel, and watching it.

import { activity } from "./activity.js";
import { fill, h, set, whenChanged } from "./dom.js";
import { icon } from "./icons.js";
import { jobRow } from "./jobs.js";
import { checkbox, dialog, field } from "./widgets.js";
import { clock, size, t } from "./words.js";

const CHOICES = "reelChoices"; // in localStorage
const SHAPES = ["wide", "vertical", "both"];

/** The fields of a form whose values go to `cut`, as they were last time. */
export function reelFields(withComments) {
  const last = JSON.parse(localStorage.getItem(CHOICES) ?? "{}");
  const remember = ({ target }) => {
    last[target.name] = target.type === "checkbox" ? target.checked : target.value;
    localStorage.setItem(CHOICES, JSON.stringify(last));
  };
  const choice = (name, label) =>
    checkbox(name, t(label), { checked: Boolean(last[name]), onchange: remember });
  const title = { name: "title", maxlength: 200, placeholder: t("optional"), oninput: remember };
  const shapes = SHAPES.map((value) =>
    h("option", { value, selected: value === last.shape }, t(`shape.${value}`)),
  );
  return [
    h(
      ".fields",
      field(t("openingTitle"), h("input", { ...title, value: last.title })),
      field(t("shape"), h("select", { name: "shape", onchange: remember }, shapes)),
    ),
    h(".choices", withComments && choice("danmaku", "burnIn"), choice("captions", "burnCaptions")),
  ];
}

/** What a job made, as in "Ready to post · as recorded · vertical · 10 clips". */
export function reelLabel({ result: { files, options = {} } }) {
  const kind = ["editor", "post", "split"].find((name) => options[name]) ?? "reel";
  const shapes = [...new Set(files.map(({ shape }) => shape ?? "wide"))];
  const burnt = ["danmaku", "captions"].filter((name) => options[name] && !options.post);
  const words = [kind, ...(shapes.includes("vertical") ? shapes : []), ...burnt];
  const n = files.flatMap(({ chapters }) => chapters).length / shapes.length;
  return [...words.map((word) => t(`made.${word}`)), t("clipCount", { n })].join(" · ");
}

/** Queue clips, each with its `video`, and show the cutting and then the reel. Gives the job. */
export async function cut(clips, { title, danmaku, captions, shape, split, post, editor, keepOrder } = {}) {
  const job = await activity.request("POST", "reels", {
    clips: clips.map(({ video, start, end, title }) => ({
      video,
      start,
      end,
      title: [...title].slice(0, 200).join(""),
    })),
    title,
    danmaku: Boolean(danmaku),
    captions: post || editor ? null : Boolean(captions),
    shape,
    post: Boolean(post),
    editor,
    split: Boolean(split),
    keep_order: Boolean(keepOrder),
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
  return job;
}

export function reelPlayer(job, preload = "auto") {
  const { files, options } = job.result;
  const isFolder = Boolean(files[1] || options?.post || options?.editor);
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
          h("time", clock(file.chapters[1] || !files[1] ? at : file.duration)),
          h("span", title || t("untitled"), file.shape === "vertical" && ` · ${t("made.vertical")}`),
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
    isFolder &&
      h(
        ".actions",
        h("a.button.primary", { href: `/api/archives/${job.id}`, download: true }, icon("download"), t("downloadAll")),
      ),
    !isFolder &&
      h(
        ".actions",
        h("span.hint", `${clock(files[0].duration)} · ${size(files[0].bytes)}`),
        save(files[0], 0, ".primary", t("download")),
      ),
  );
}
