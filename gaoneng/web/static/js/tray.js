// Scenes gathered from searches, to cut into one reel in their order. All tabs share them.

import { activity } from "./activity.js";
import { get } from "./api.js";
import { Emitter, fill, h } from "./dom.js";
import { cut, reelFields } from "./reels.js";
import { button, dialog, form, submit, tool } from "./widgets.js";
import { lengthOf, range, t } from "./words.js";

const changes = new Emitter();
addEventListener("storage", () => changes.emit("change"));

// Read anew each time, as another tab may have written since.
const scenes = () => JSON.parse(localStorage.getItem("tray") ?? "[]");
const same = (one) => (other) => one.video === other.video && one.start === other.start;

function keep(kept) {
  localStorage.setItem("tray", JSON.stringify(kept));
  changes.emit("change");
}

const holds = (scene) => scenes().some(same(scene));
const without = (scene) => scenes().filter((other) => !same(scene)(other));
const toggle = (scene) => keep(holds(scene) ? without(scene) : [...scenes(), scene]);

// A scene leaves the tray only once the reel that holds it is finished.
activity.on("change", () => {
  const isCut = (scene) =>
    activity.jobs.some(({ id, state }) => id === scene.job && state === "done");
  if (scenes().some(isCut)) keep(scenes().filter((scene) => !isCut(scene)));
});

/** The numbers of those videos of the scenes that are no longer in the library. */
async function removedVideos() {
  const isGone = (video) =>
    get(`videos/${video}`).then(
      () => false,
      ({ status }) => status === 404,
    );
  const videos = [...new Set(scenes().map(({ video }) => video))];
  const gone = await Promise.all(videos.map(isGone));
  return videos.filter((_, place) => gone[place]);
}

async function trayDialog() {
  let removed = await removedVideos();
  const [list, warnings, save] = [h("ol.lines.gathered"), h("div"), submit(t("cutReel"))];
  const start = async (options) => {
    removed = await removedVideos();
    draw();
    if (save.disabled) return;
    const chosen = scenes();
    const { id } = await cut(chosen, { ...options, keepOrder: true });
    keep(scenes().map((scene) => (chosen.some(same(scene)) ? { ...scene, job: id } : scene)));
    box.close();
  };
  const line = (scene, place, { length }) => {
    const mover = (name, label, step) => {
      const move = () => {
        keep(without(scene).toSpliced(place + step, 0, scene));
        list.children[place + step].querySelector(`.${name}`).focus();
      };
      const disabled = place + step < 0 || place + step >= length;
      return Object.assign(tool(name, label, move, null, `.small.${name}`), { disabled });
    };
    return h(
      removed.includes(scene.video) ? "li.warning" : "li",
      h("p", h("time", range(scene)), h("span", scene.title, " ", h("small", scene.name))),
      mover("up", t("moveUp"), -1),
      mover("down", t("moveDown"), 1),
      tool("close", t("delete"), () => keep(without(scene)), null, ".small"),
    );
  };
  function draw() {
    const lost = scenes().filter(({ video }) => removed.includes(video));
    const names = [...new Set(lost.map(({ name }) => name))];
    fill(list, scenes().map(line));
    fill(
      warnings,
      names.map((name) => h("p.warning", t("removedVideo", { name }))),
    );
    save.disabled = lost.length > 0;
    if (!scenes().length) box.close();
  }
  const isOneVideo = new Set(scenes().map(({ video }) => video)).size === 1;
  const options = form(".stack", start, reelFields(isOneVideo), h(".actions", save));
  const box = dialog(t("cutReel"), list, warnings, options);
  changes.on("change", draw, box.signal);
  draw();
}

export function reelTray(signal) {
  const element = h("aside.tray");
  const watch = (show) => {
    changes.on("change", show, signal);
    show();
  };
  watch(() => {
    element.hidden = !scenes().length;
    fill(
      element,
      h("span", `${t("scenes", { n: scenes().length })} · ${lengthOf(scenes())}`),
      button(".quiet", null, t("clear"), () => keep([])),
      button(".primary", "cut", t("makeReel"), trayDialog),
    );
  });
  return { element, holds, toggle, watch };
}
