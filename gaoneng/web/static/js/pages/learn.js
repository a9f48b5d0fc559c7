// Training on the decisions made in review, and how the new model fared.

import { activity, isFinished } from "../activity.js";
import { download, get } from "../api.js";
import { fill, h, percent } from "../dom.js";
import { jobRow } from "../jobs.js";
import { button, confirm, heading, link, loader, notice } from "../widgets.js";
import { moment, t } from "../words.js";

const train = (force) => activity.request("POST", "training", { force });

export function learnPage({ place, signal }) {
  let running;
  const draw = ({ videos, model, training }) => {
    if (!videos.length)
      return [
        modelPanel(model, reload),
        notice("learn", t("noLessons"), t("noLessonsText"), link(".primary", "#/", t("library"))),
      ];
    running = training && training.state !== "done" && { id: training.id, ...jobRow(training) };
    const total = (key) => videos.reduce((sum, video) => sum + video[key], 0);
    const figure = (number, label) =>
      h(".figure", h("strong", number.toLocaleString()), h("span", t(label)));
    return [
      modelPanel(model, reload),
      h(
        ".panel.training",
        h(
          ".figures",
          figure(videos.length, "videosWord"),
          figure(total("kept"), "kept"),
          figure(total("rejected"), "rejected"),
          figure(total("from_file"), "fromFile"),
        ),
        h(
          ".actions",
          button("", "download", t("exportLabels"), () => download("labels.zip")),
          button(".primary", "learn", t("train"), () => train(false), {
            disabled: Boolean(training) && !isFinished(training),
          }),
        ),
      ),
      running ? running.element : training && outcome(training),
      table(videos),
    ];
  };
  const body = h("section.stack");
  const reload = loader(body, () => get("lessons", signal), draw);
  fill(place, heading(t("learn"), t("learnText")), body);
  activity.onNews((job) => job.kind === "train", reload, signal);
  activity.on(
    "change",
    () =>
      activity.jobs.filter(({ id }) => id === running?.id).forEach((job) => running.update(job)),
    signal,
  );
  reload();
}

function modelPanel({ own, changed, set_aside }, reload) {
  const swap = async () => {
    await activity.request("PUT", "model", { own: !own });
    await reload();
  };
  return h(
    ".panel.spread.model-in-use",
    h(
      "div",
      h("h2", t(own ? "ownModel" : "shippedModel")),
      own && h("p.hint", t("trainedAt", { time: moment(changed) })),
    ),
    (own || set_aside) && button("", "undo", t(own ? "useShipped" : "useOwn"), swap),
  );
}

function outcome({ result, created }) {
  const { before, after, saved, kept_because: reason } = result;
  const bar = (label, value) =>
    value != null &&
    h(
      `.score.${label}`,
      h("span", t(label)),
      h(".track", h("i", { style: { width: percent(value) } })),
      h("strong", value.toFixed(3)),
    );
  const force = () =>
    confirm(t("useAnyway"), t("useAnywayText"), t("useAnyway"), () => train(true));
  return h(
    ".panel.outcome",
    h("h2", t(saved ? "modelSaved" : "modelKept")),
    h("p", saved ? t("modelSavedText") : t("notReplaced", { reason })),
    bar("before", before),
    bar("after", after),
    h(
      ".actions",
      h(
        "span.hint",
        [after != null && t("figureText"), moment(created)].filter(Boolean).join(" · "),
      ),
      !saved && button("", null, t("useAnyway"), force),
    ),
  );
}

function table(videos) {
  const line = (video) =>
    h(
      "tr",
      h(
        "td",
        h("a", { href: `#/videos/${video.id}` }, video.name),
        !video.has_both_marks && h("p.hint", t(video.kept ? "rejectSome" : "keepSome")),
      ),
      [video.kept, video.rejected, video.from_file].map((count) => h("td", count || "–")),
    );
  const head = h(
    "tr",
    ["videosWord", "kept", "rejected", "fromFile"].map((key) => h("th", t(key))),
  );
  return h(".panel.flush", h("table", h("thead", head), h("tbody", videos.map(line))));
}
