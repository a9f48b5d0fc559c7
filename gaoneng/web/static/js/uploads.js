// Files from the user: sorted into videos and sent one video at a time, whichever page is open.

import { activity } from "./activity.js";
import { get, upload } from "./api.js";
import { Emitter, fill, h, set, whenChanged } from "./dom.js";
import { grouped, identified, isByproduct, stemOf } from "./grouping.js";
import { row } from "./jobs.js";
import { attempt, button, confirm, toast, tool } from "./widgets.js";
import { size, t } from "./words.js";

class Uploads extends Emitter {
  /** Videos and subtitles that wait for their comments. */
  waiting = [];
  /** One that failed stays, with its `error`, until it is retried or dismissed. */
  sending = [];
  #last = Promise.resolve();

  /** `video`, if given, takes files that come with no comments. */
  async take(files, video) {
    const all = await Promise.all(files.map(identified));
    if (video && all.every(({ field }) => field !== "comments")) return this.#attach(all, video);
    const spare = all.filter((item) => isByproduct(item, all));
    if (spare.length) toast(t("leftOut", { n: spare.length, name: spare[0].name }));
    const groups = grouped([
      ...this.waiting.filter((old) => !files.some(({ name }) => name === old.name)),
      ...all.filter((item) => !spare.includes(item)),
    ]);
    this.waiting = groups.filter((group) => !group.comments).flatMap(Object.values);
    location.hash = "#/";
    for (const group of groups) if (group.comments) this.#send(group, null, groups.length === 1);
    this.emit("change");
  }

  clearWaiting() {
    this.waiting = [];
    this.emit("change");
  }

  async #attach(items, video) {
    const [group, ...others] = grouped(items);
    if (others.length) return toast(t("oneOfEach"), "error");
    const send = () => this.#send(group, video);
    const { name, has_media } = await get(`videos/${video}`);
    if (!(group.video && has_media)) return send();
    const text = t("replaceVideoText", { name, file: group.video.name });
    confirm(t("replaceVideo"), text, t("replace"), send);
  }

  #send(group, video, thenOpen) {
    const stop = new AbortController();
    const parts = Object.values(group);
    const item = {
      name: stemOf(group.comments ?? parts[0]),
      bytes: parts.reduce((sum, { file }) => sum + file.size, 0),
      video,
      end: () => {
        stop.abort();
        this.sending = this.sending.filter((other) => other !== item);
        this.emit("change");
      },
      retry: () => {
        item.end();
        this.#send(group, video, thenOpen);
      },
    };
    const report = (news) => {
      Object.assign(item, news);
      this.emit("change");
    };
    const go = async () => {
      const files = Object.fromEntries(parts.map(({ field, file }) => [field, file]));
      const path = video ? `videos/${video}/files` : "videos";
      const { id } = await upload(path, files, (share) => report({ share }), stop.signal);
      await activity.refresh();
      item.end();
      if (thenOpen && ["", "#/"].includes(location.hash)) location.hash = `#/videos/${id}`;
    };
    this.sending.push(item);
    report({ share: 0 });
    this.#last = this.#last.then(go).catch((error) => report({ error: error.message }));
  }
}

export const uploads = new Uploads();

/** A hidden file input; click it to let the user choose. */
export function picker(video) {
  const onchange = ({ target }) => {
    if (target.files.length) attempt(() => uploads.take([...target.files], video));
    target.value = "";
  };
  return h("input", { type: "file", multiple: true, hidden: true, onchange });
}

export function uploadRow(item) {
  const { element, title, detail, actions, bar } = row("upload");
  fill(title, item.name);
  const showState = whenChanged((failed) => {
    set(element, { "data-state": failed && "failed" });
    bar.element.hidden = failed;
    fill(
      actions,
      failed
        ? [button("", "retry", t("retry"), item.retry), tool("close", t("dismiss"), item.end)]
        : button(".quiet", null, t("cancel"), item.end),
    );
  });
  const update = () => {
    showState(Boolean(item.error));
    fill(
      detail,
      h("b.state", t(item.error ? "state.failed" : "uploading")),
      ` · ${item.error ?? `${size(item.share * item.bytes)} / ${size(item.bytes)}`}`,
    );
    bar.show(item.share);
  };
  return { element, update };
}

/** Take files that are dropped anywhere. `videoShown` tells whose review is open, if any's. */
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
    const { files, items } = event.dataTransfer;
    if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory))
      toast(t("noFolders"), "error");
    else attempt(() => uploads.take([...files], videoShown()));
  });
  const isSending = () => uploads.sending.some(({ error }) => !error);
  addEventListener("beforeunload", (event) => isSending() && event.preventDefault());
}
