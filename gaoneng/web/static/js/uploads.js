// Files from the user: sorted into videos and sent one video at a time, whichever page is open.

import { activity } from "./activity.js";
import { Emitter, fill, h, keyed, set, whenChanged } from "./dom.js";
import { chosen, dropped, planned } from "./dropping.js";
import { row } from "./rows.js";
import { sendFile } from "./sending.js";
import { attempt, button, confirm, toast, tool } from "./widgets.js";
import { size, t } from "./words.js";

class Uploads extends Emitter {
  /** Videos and subtitles that wait for their comments. */
  waiting = [];
  /** One that failed stays, with its `error`, until it is retried or dismissed. */
  sending = [];
  #last = Promise.resolve();

  /** `video`, if given, takes files that come with no comments. */
  async take(items, video) {
    const earlier = this.waiting.filter((old) => !items.some(({ name }) => name === old.name));
    const [first] = video ? (await planned(items, video)).groups : [];
    if (first && first.video === video) return this.#start(first);
    const { groups, waiting, leftOut } = await planned([...earlier, ...items]);
    if (leftOut.length) toast(t("leftOut", { n: leftOut.length, name: leftOut[0].file.name }));
    this.waiting = waiting;
    location.hash = "#/";
    for (const group of groups) this.#start(group, groups.length === 1 && !waiting.length);
    this.emit("change");
  }

  /** The comments that they wait for may have been on their way, or have come in another tab. */
  async offerWaiting() {
    const offered = this.waiting;
    if (!offered.length) return;
    const { groups, waiting } = await planned(offered);
    if (offered !== this.waiting) return;
    this.waiting = waiting;
    for (const group of groups) this.#start(group);
    this.emit("change");
  }

  /** With those that the server holds for another tab, or from before a break. */
  get all() {
    const own = new Set(this.sending.flatMap(({ ids }) => [...ids]));
    return [...this.sending, ...activity.uploads.filter(({ id }) => !own.has(id))];
  }

  clearWaiting() {
    this.waiting = [];
    this.emit("change");
  }

  #start(group, thenOpen) {
    const send = () => this.#send(group, thenOpen);
    if (!group.replaces) return send();
    const text = t("replaceVideoText", { name: group.name, file: group.files[0].file.name });
    confirm(t("replaceVideo"), text, t("replace"), send);
  }

  #send(group, thenOpen) {
    const stop = new AbortController();
    const forget = () => {
      this.sending = this.sending.filter((other) => other !== item);
      this.emit("change");
    };
    const item = {
      name: group.name,
      size: group.files.reduce((sum, { file }) => sum + file.size, 0),
      video: group.video,
      ids: new Set(),
      discard: async () => {
        stop.abort();
        await Promise.allSettled([...item.ids].map(discard));
        forget();
      },
      retry: () => {
        forget();
        this.#send(group, thenOpen);
      },
    };
    const report = (news) => {
      Object.assign(item, news);
      this.emit("change");
    };
    const go = async () => {
      let before = 0;
      for (const each of group.files) {
        stop.signal.throwIfAborted();
        const onProgress = (id, sent) => item.ids.add(id) && report({ received: before + sent });
        await sendFile(each, onProgress, stop.signal);
        before += each.file.size;
      }
      stop.signal.throwIfAborted();
      const body = { uploads: [...item.ids], video: group.video };
      const { id, job } = await activity.request("POST", "uploads/videos", body);
      if (stop.signal.aborted) return activity.request("POST", `jobs/${job}/cancel`);
      forget();
      if (thenOpen && ["", "#/"].includes(location.hash)) location.hash = `#/videos/${id}`;
    };
    const fail = async ({ message }) => {
      if (stop.signal.aborted) return Promise.allSettled([...item.ids].map(discard));
      report({ error: message });
      if (!document.querySelector(".job.upload")) toast(`${item.name}: ${message}`, "error");
    };
    this.sending.push(item);
    report({ received: 0 });
    this.#last = this.#last.then(go).catch(fail);
  }
}

const discard = (id) => activity.request("DELETE", `uploads/${id}`);

export const uploads = new Uploads();
activity.on("change", () => uploads.emit("change"));
activity.onNews(
  () => false,
  () => attempt(() => uploads.offerWaiting()),
);

/** A hidden file input; click it to let the user choose. */
export function picker(video, folder = false) {
  const onchange = ({ target }) => {
    if (target.files.length) attempt(() => uploads.take([...target.files].map(chosen), video));
    target.value = "";
  };
  const input = h("input", { type: "file", multiple: true, hidden: true, onchange });
  input.webkitdirectory = folder;
  return input;
}

/** A function that shows uploads in `parent`: this tab's own, and those that the server holds. */
export const uploadRows = (parent) => keyed(parent, uploadRow, (item) => item.id ?? item);

function uploadRow(first) {
  const { element, title, detail, notes, actions, bar } = row("upload");
  element.classList.add("upload");
  fill(title, first.name);
  const dismiss = tool("close", t("dismiss"), first.discard ?? (() => discard(first.id)));
  const input = picker();
  const choices = {
    uploading: button(".quiet", null, t("cancel"), first.discard),
    "state.failed": [button("", "retry", t("retry"), first.retry), dismiss],
    unfinished: [button("", null, t("chooseFiles"), () => input.click()), input, dismiss],
  };
  const showState = whenChanged((state) => {
    set(element, { "data-state": state === "state.failed" && "failed" });
    fill(notes, state === "unfinished" && h("p", t("unfinishedText")));
    fill(actions, choices[state]);
  });
  const update = ({ id, error, received, size: bytes }) => {
    const state = id ? "unfinished" : error ? "state.failed" : "uploading";
    showState(state);
    fill(detail, h("b.state", t(state)), ` · ${error ?? `${size(received)} / ${size(bytes)}`}`);
    bar.show(received / (bytes || 1));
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
    const items = dropped(event.dataTransfer);
    attempt(async () => uploads.take(await items, videoShown()));
  });
  const isSending = () => uploads.sending.some(({ error }) => !error);
  addEventListener("beforeunload", (event) => isSending() && event.preventDefault());
}
