// Exporting a review, analysing its video again, and removing it.

import { activity } from "../activity.js";
import { download, get } from "../api.js";
import { fill, h } from "../dom.js";
import { cut, reelFields } from "../reels.js";
import { readingDialog } from "../remedies.js";
import { styleDialog } from "../style.js";
import { button, confirm, dialog, field, form, submit, toast } from "../widgets.js";
import { lengthOf, methodName, t } from "../words.js";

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
const PROJECTS = [
  ["jianying", t("jianying")],
  ["fcpxml", "Premiere Pro · Resolve"],
  ["fcpx", "Final Cut Pro"],
];

/** A reel and a timeline show only once what two clips share. */
function withoutRepeats(clips) {
  let reached = 0;
  return clips
    .toSorted((a, b) => a.start - b.start)
    .map(({ start, end }) => ({
      start: Math.max(start, reached),
      end: (reached = Math.max(end, reached, start)),
    }));
}

const setsOf = (clips) => ({
  kept: clips.judged("kept"),
  unrejected: clips.all.filter((clip) => clip.verdict !== "rejected"),
});

export function exportDialog(video, clips) {
  const sets = setsOf(clips);
  if (!sets.unrejected.length) return toast(t("nothingToExport"));
  let chosen = sets.kept.length ? "kept" : "unrejected";
  const totals = { kept: h("small"), unrejected: h("small") };
  const showTotals = () => {
    for (const [name, set] of Object.entries(setsOf(clips)))
      fill(totals[name], `${t("clipCount", { n: set.length })} · ${lengthOf(withoutRepeats(set))}`);
  };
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
      h("span", h("strong", t(name)), totals[name]),
    );
  const start = async (options) => {
    await cut(setsOf(await clips.stored())[chosen], options);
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
    submit(t("readyToPost"), { name: "post", value: "yes", class: "button" }),
    button(".quiet", null, t("style"), () => styleDialog(video, sets[chosen][0])),
  );
  const box = dialog(
    t("export"),
    h(".options", Object.entries(sets).map(option)),
    h("h3", t("asVideo")),
    video.has_media
      ? form(".stack", start, reelFields(true), cutting)
      : h("p.hint", t("needsVideo")),
    video.has_media && [
      h("h3", t("withMedia")),
      h(
        ".formats",
        PROJECTS.map(([editor, label]) =>
          button("", "film", [label, h("small", "ZIP")], () => start({ editor })),
        ),
      ),
    ],
    h("h3", t("forEditor")),
    h(
      ".formats",
      FORMATS.map(([name, label, kind]) =>
        button("", "download", [label, h("small", kind)], save(name)),
      ),
    ),
  );
  showTotals();
  clips.on("change", showTotals, box.signal);
}

export async function analysisDialog(video) {
  const methods = await get("methods");
  const number = (name, value, min, max, more = { required: true }) =>
    h("input", { type: "number", name, value, min, max, ...more });
  const start = async ({ method, top, length, before, after }) => {
    await activity.request("POST", `videos/${video.id}/analysis`, {
      method,
      top: Number(top),
      length: length ? Number(length) : null,
      before: Number(before),
      after: Number(after),
    });
    box.close();
  };
  const choice = h(
    "select",
    { name: "method" },
    methods.map((method) =>
      h("option", { value: method, selected: method === video.methods[0] }, methodName(method)),
    ),
  );
  const reread = button(".quiet", null, t("howToRead"), async () => {
    await readingDialog(video.id);
    box.close();
  });
  const fields = h(
    ".fields",
    field(t("method"), choice),
    field(t("howMany"), number("top", 10, 1, 200)),
    field(t("longest"), number("length", "", 5, 3600, { placeholder: t("followsStory") })),
    field(t("secondsBefore"), number("before", 0, 0, 600)),
    field(t("secondsAfter"), number("after", 0, 0, 600)),
  );
  const box = dialog(
    t("analyseAgain"),
    h("p", t("analyseText")),
    form(".stack", start, fields, h(".actions", reread, submit(t("analyse")))),
  );
}

export const removalDialog = (video) =>
  confirm(t("removeVideo"), t("removeText", { name: video.name }), t("remove"), async () => {
    await activity.request("DELETE", `videos/${video.id}`);
    location.hash = "#/";
  });
