// Adding from the folders that were named at `gaoneng serve`, with no copy.

import { activity } from "./activity.js";
import { get } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { button, dialog, loader, notice } from "./widgets.js";
import { size, t } from "./words.js";

export function folderDialog() {
  let path = [];
  const place = h(".stack.folders");
  const go = (steps) => () => {
    path = steps;
    return reload();
  };
  const add = (name) => async () => {
    const added = await activity.request("POST", "folders", { path, name });
    box.close();
    if (added.length === 1) location.hash = `#/videos/${added[0].id}`;
  };
  const folder = (name) =>
    h("li", h("button", { onclick: go([...path, name]) }, icon("folder"), h("span", name)));
  const video = ({ name, parts, bytes, has_media, in_library }) => {
    const facts = [
      parts > 1 && t("partCount", { n: parts }),
      has_media ? size(bytes) : t("noVideo"),
    ];
    return h(
      "li",
      h("p", icon("film"), h("span", name, h("small", ` ${facts.filter(Boolean).join(" · ")}`))),
      button(
        in_library ? ".small.quiet" : ".small",
        null,
        t(in_library ? "inLibrary" : "add"),
        add(name),
      ),
    );
  };
  const draw = ({ folders, videos }) => {
    if (!path.length && !folders.length)
      return notice("folder", t("noFolders"), [
        t("noFoldersText"),
        h("code", "gaoneng serve --folder DIR"),
      ]);
    const crumb = (name, at) => button(".quiet.small", null, name, go(path.slice(0, at)));
    const isEmpty = !folders.length && !videos.length;
    return [
      h(".crumbs", [t("folders"), ...path].map(crumb)),
      isEmpty
        ? h("p.hint", t("emptyFolder"))
        : h("ol.lines", folders.map(folder), videos.map(video)),
      path.length > 0 &&
        !isEmpty &&
        h(
          ".actions",
          h("span.hint", t("noCopy")),
          button(".primary", null, t("addAll"), add(null)),
        ),
    ];
  };
  const load = () => get(`folders?${new URLSearchParams(path.map((step) => ["path", step]))}`);
  const reload = loader(place, load, draw);
  const box = dialog(t("fromServer"), place);
  reload();
}
