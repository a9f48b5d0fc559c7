// The review of one video: its parts, put together.

import { activity } from "../activity.js";
import { fill, h, keyed, set } from "../dom.js";
import { icon } from "../icons.js";
import { jobRow } from "../jobs.js";
import { uploadRow, uploads } from "../uploads.js";
import { attempt, button, dialog, tool } from "../widgets.js";
import { clock, t } from "../words.js";
import { clipCards } from "./cards.js";
import { Clips } from "./clips.js";
import { commandsFor, listenForKeys } from "./commands.js";
import { curveChooser } from "./curves.js";
import { analysisDialog, exportDialog, removalDialog } from "./dialogs.js";
import { Feed } from "./feed.js";
import { commentList, recapPanel, tabs } from "./panels.js";
import { Player } from "./player.js";
import { commandTool, stage } from "./stage.js";
import { Timeline } from "./timeline.js";

// If any of these changes, the review is built anew.
const frameOf = (video) =>
  JSON.stringify(["files", "seconds", "has_media", "labels"].map((key) => video[key]));

/**
 * `query` may name a stretch to open at, as `t` and `to`. `refresh` asks the server again.
 * `memory` carries the user's place over to a review that is built anew.
 */
export function openReview(video, { place, query, signal: pageSignal, refresh, memory }) {
  const closed = new AbortController();
  const signal = AbortSignal.any([pageSignal, closed.signal]);
  const [player, clips, feed] = [
    new Player(video, signal),
    new Clips(video.id),
    new Feed(video.id, signal),
  ];
  const timeline = new Timeline(video, player, clips, signal);
  const curves = curveChooser(video.id, timeline, signal);
  const start = Number(query.get("t") ?? NaN);
  const hit = Number.isFinite(start) && { start, end: Number(query.get("to")) || start };
  const view = { export: () => exportDialog(video, clips) };
  const { commands, ...actions } = commandsFor({ player, clips, timeline, view, hit });
  const cards = clipCards(video, player, clips, actions);
  const [work, notes] = [workRows(video.id, signal), h("span")];
  Object.assign(view, { order: cards.order, rename: cards.rename });

  const panels = {
    clips: cards,
    comments: commentList(player, feed),
    recap: recapPanel(video, player, signal),
  };
  fill(
    place,
    header(() => video, clips, commands, notes),
    work.element,
    h(
      ".review",
      stage(video, player, feed, commands, view, signal),
      h("section.panel.editing", toolbar(clips, commands, curves.element), timeline.element),
      tabs(panels, memory),
    ),
  );
  listenForKeys(commands, signal);
  clips.on("refused", refresh, signal);

  const update = (latest) => {
    video = latest;
    clips.load(video.clips);
    work.show(video.job);
    fill(notes, notesButton(video.job?.notes ?? []));
    attempt(() => curves.update(video.methods));
  };
  update(video);
  if (hit) timeline.showHit(hit);
  const first =
    hit || clips.inTimeOrder.find((clip) => clip.verdict === "open") || clips.unrejected[0];
  if (first && !memory.time) actions.show(first);
  else player.seek(memory.time ?? 0);
  return {
    clips,
    update,
    suits: (other) => frameOf(other) === frameOf(video),
    close: () => {
      memory.time = player.time;
      closed.abort();
    },
  };
}

function notesButton(notes) {
  const show = () =>
    dialog(
      t("notes"),
      notes.map((note) => h("p", note)),
    );
  return (
    notes.length > 0 && h("button.notes", { onclick: show }, t("noteCount", { n: notes.length }))
  );
}

function header(current, clips, commands, notes) {
  const { name, comments, seconds } = current();
  const saving = h("span.saving", { role: "status" });
  clips.on("saving", (state) =>
    set(fill(saving, icon(state === "unsaved" ? "alert" : "check"), t(state)), {
      "data-state": state,
    }),
  );
  return h(
    "header.review-header",
    h("a.button.tool", { href: "#/", "aria-label": t("library") }, icon("back")),
    h(
      ".name",
      h("h1", { title: name }, name),
      h(
        "p",
        h("span.extent", `${t("commentCount", { n: comments })} · ${clock(seconds)}`),
        notes,
        saving,
      ),
    ),
    commandTool(commands, "shortcuts", "keys", ".desktop"),
    tool("trash", t("removeVideo"), () => removalDialog(current())),
    button(".compact", "retry", t("analyseAgain"), () => analysisDialog(current()), {
      "aria-label": t("analyseAgain"),
    }),
    button(".primary", "download", t("export"), commands.export.run),
  );
}

function toolbar(clips, commands, legend) {
  const command = (name, iconName) => commandTool(commands, name, iconName);
  const [undo, redo] = [command("undo", "undo"), command("redo", "redo")];
  clips.on("change", () => {
    [undo.disabled, redo.disabled] = [!clips.canUndo, !clips.canRedo];
  });
  const verdict = (name, iconName) =>
    button("", iconName, [t(name), " ", h("kbd", commands[name].hint)], commands[name].run);
  return h(
    ".toolbar",
    h(".group.verdicts", verdict("keep", "check"), verdict("reject", "close")),
    h(
      ".group",
      command("markIn", "markIn"),
      command("markOut", "markOut"),
      button(".quiet.compact", "add", t("addClip"), commands.addClip.run, {
        title: `${t("addClip")} (A)`,
        "aria-label": t("addClip"),
      }),
    ),
    h(".group", undo, redo),
    legend,
    h(".group.zoom", command("zoomOut", "less"), icon("search"), command("zoomIn", "add")),
  );
}

/** Uploads and analyses under way, and the last analysis if it failed. */
function workRows(id, signal) {
  const [sending, jobs] = [h(".jobs"), h(".jobs")];
  const [showSending, showJobs] = [keyed(sending, uploadRow), keyed(jobs, jobRow, (job) => job.id)];
  let told;
  const show = (job = told) => {
    told = job;
    const isNews = (each) => each.id === told?.id && each.state !== "done";
    showSending(uploads.sending.filter((item) => item.video === id));
    showJobs(
      activity.jobs.filter(
        (each) => each.video === id && !["cut", "curve"].includes(each.kind) && isNews(each),
      ),
    );
  };
  uploads.on("change", () => show(), signal);
  activity.on("change", () => show(), signal);
  return { element: h(".work", sending, jobs), show };
}
