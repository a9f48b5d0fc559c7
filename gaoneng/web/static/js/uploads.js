// Files from the user: sorted into videos and sent one video at a time, whichever page is open.

import { activity } from "./activity.js";
import { upload } from "./api.js";
import { Emitter, fill, h } from "./dom.js";
import { row } from "./jobs.js";
import { attempt, button } from "./widgets.js";
import { size, t } from "./words.js";

const VIDEO = /\.(mp4|mkv|flv|ts|webm|mov|m4v|avi|m2ts|wmv|mpe?g|rmvb)$/i;
const SUBTITLES = /\.(srt|vtt)$/i;

const fieldOf = ({ name }) =>
  VIDEO.test(name) ? "video" : SUBTITLES.test(name) ? "subtitles" : "comments";
const stemOf = ({ name }) =>
  name.replace(/\.gz$/i, "").replace(/(\.(live_chat|danmaku|comments|rechat))?\.\w+$/i, "");

/** Files belong together by their stems or, if there is just one of each kind, by having come. */
function grouped(files) {
  const isOneVideo = new Set(files.map(fieldOf)).size === files.length;
  const groups = [];
  for (const file of files) {
    const fits = (group) =>
      !group[fieldOf(file)] && (isOneVideo || stemOf(Object.values(group)[0]) === stemOf(file));
    const group = groups.find(fits) ?? groups[groups.push({}) - 1];
    group[fieldOf(file)] = file;
  }
  return groups;
}

class Uploads extends Emitter {
  /** Videos and subtitles that wait for their comments. */
  waiting = [];
  sending = [];
  #last = Promise.resolve();

  /** `video`, if given, takes files that come with no comments. */
  take(files, video) {
    if (video && !files.some((file) => fieldOf(file) === "comments")) {
      return this.#send(grouped(files)[0], `videos/${video}/files`);
    }
    const groups = grouped([
      ...this.waiting.filter((old) => !files.some((f) => f.name === old.name)),
      ...files,
    ]);
    this.waiting = groups.filter((group) => !group.comments).flatMap(Object.values);
    location.hash = "#/";
    for (const group of groups)
      if (group.comments) this.#send(group, "videos", groups.length === 1);
    this.emit("change");
  }

  clearWaiting() {
    this.waiting = [];
    this.emit("change");
  }

  #send(files, path, thenOpen) {
    const stop = new AbortController();
    const each = Object.values(files);
    const bytes = each.reduce((sum, file) => sum + file.size, 0);
    const item = { name: stemOf(files.comments ?? each[0]), bytes, share: 0, stop };
    const end = () => {
      this.sending = this.sending.filter((other) => other !== item);
      this.emit("change");
    };
    const report = (share) => {
      item.share = share;
      this.emit("change");
    };
    const go = async () => {
      const { id } = await upload(path, files, report, stop.signal);
      await activity.refresh();
      if (thenOpen && ["", "#/"].includes(location.hash)) location.hash = `#/videos/${id}`;
    };
    stop.signal.addEventListener("abort", end);
    this.sending.push(item);
    report(0);
    this.#last = this.#last.then(() => attempt(go)).finally(end);
  }
}

export const uploads = new Uploads();

/** A hidden file input; click it to let the user choose. */
export function picker(video) {
  const onchange = ({ target }) => {
    if (target.files.length) uploads.take([...target.files], video);
    target.value = "";
  };
  return h("input", { type: "file", multiple: true, hidden: true, onchange });
}

export function uploadRow(item) {
  const { element, title, detail, actions, bar } = row("upload");
  fill(title, item.name);
  fill(
    actions,
    button(".quiet", null, t("cancel"), () => item.stop.abort()),
  );
  const update = () => {
    fill(
      detail,
      h("b.state", t("uploading")),
      ` · ${size(item.share * item.bytes)} / ${size(item.bytes)}`,
    );
    bar.show(item.share);
  };
  return { element, update };
}

/** Take files that are dropped anywhere. `videoShown` tells whose page is open, if any's. */
export function acceptDrops(videoShown) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const showVeil = (shown) => document.body.classList.toggle("dropping", shown);
  document.body.dataset.drop = t("dropNow");
  addEventListener("dragover", (event) => {
    if (hasFiles(event)) event.preventDefault();
    showVeil(hasFiles(event));
  });
  addEventListener("dragleave", (event) => event.relatedTarget || showVeil(false));
  addEventListener("drop", (event) => {
    showVeil(false);
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    uploads.take([...event.dataTransfer.files], videoShown());
  });
  addEventListener("beforeunload", (event) => uploads.sending.length && event.preventDefault());
}
