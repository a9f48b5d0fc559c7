// Exporting a review, analysing its video again, and removing it.

import { activity } from "../activity.js";
import { download, get } from "../api.js";
import { h } from "../dom.js";
import { cut, reelFields } from "../reels.js";
import { button, confirm, dialog, field, form, submit, toast } from "../widgets.js";
import { lengthOf, t } from "../words.js";

// Each format's name in the API, what it is for, and what it is.
const FORMATS = [
  ["fcpxml", "Premiere Pro · Resolve", "XML"],
  ["fcpx", "Final Cut Pro", "FCPXML"],
  ["losslesscut", "LosslessCut", "CSV"],
  ["otio", "OpenTimelineIO", "OTIO"],
  ["edl", t("anyEditor"), "EDL"],
  ["chapters", t("chapters"), "TXT"],
  ["srt", t("titlesAsSubtitles"), "SRT"],
  ["labels", t("labelFile"), "TXT"],
];

export function exportDialog(video, clips) {
  const sets = {
    kept: clips.judged("kept"),
    unrejected: clips.all.filter((clip) => clip.verdict !== "rejected"),
  };
  if (!sets.unrejected.length) return toast(t("nothingToExport"));
  let chosen = sets.kept.length ? "kept" : "unrejected";
  const option = ([name, set]) =>
    h(
      "label.option",
      h("input", {
        type: "radio",
        name: "set",
        checked: name === chosen,
        disabled: !set.length,
        onchange: () => (chosen = name),
      }),
      h(
        "span",
        h("strong", t(name)),
        h("small", `${t("clipCount", { n: set.length })} · ${lengthOf(set)}`),
      ),
    );
  const start = async (options) => {
    await cut(sets[chosen], options);
    box.close();
  };
  const save = (name) => async () => {
    await clips.saved();
    await download(`videos/${video.id}/export/${name}?clips=${chosen}`);
  };
  // The first button of a form is the one that Enter presses.
  const cutting = h(
    ".actions.reversed",
    submit(t("cutReel")),
    submit(t("eachClip"), { name: "split", value: "yes", class: "button" }),
  );
  const box = dialog(
    t("export"),
    h(".options", Object.entries(sets).map(option)),
    h("h3", t("asVideo")),
    video.has_media
      ? form(".stack", start, reelFields(true), cutting)
      : h("p.hint", t("needsVideo")),
    h("h3", t("forEditor")),
    h(
      ".formats",
      FORMATS.map(([name, label, kind]) =>
        button("", "download", [label, h("small", kind)], save(name)),
      ),
    ),
  );
}

export async function analysisDialog(video) {
  const methods = await get("methods");
  const number = (name, value, min, max) =>
    h("input", { type: "number", name, value, min, max, required: true });
  const start = async ({ method, top, length }) => {
    await activity.request("POST", `videos/${video.id}/analysis`, {
      method,
      top: Number(top),
      length: Number(length),
    });
    box.close();
  };
  const choice = h(
    "select",
    { name: "method" },
    methods.map((method) => h("option", { selected: method === video.methods[0] }, method)),
  );
  const fields = h(
    ".fields",
    field(t("method"), choice),
    field(t("howMany"), number("top", 10, 1, 200)),
    field(t("longest"), number("length", 90, 5, 3600)),
  );
  const box = dialog(
    t("analyseAgain"),
    h("p", t("analyseText")),
    form(".stack", start, fields, h(".actions", submit(t("analyse")))),
  );
}

export const removalDialog = (video) =>
  confirm(t("removeVideo"), t("removeText", { name: video.name }), t("remove"), async () => {
    await activity.request("DELETE", `videos/${video.id}`);
    location.hash = "#/";
  });
