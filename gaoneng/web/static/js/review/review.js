// The review of one video: its parts, put together.

import { activity } from "../activity.js";
import { fill, h, keyed, set, whenChanged } from "../dom.js";
import { icon } from "../icons.js";
import { jobRow } from "../jobs.js";
import { noteLines, remedyButton } from "../remedies.js";
import { uploadRows, uploads } from "../uploads.js";
import { attempt, button, dialog, tool } from "../widgets.js";
import { clock, t } from "../words.js";
import { alignment } from "./alignment.js";
import { clipCards } from "./cards.js";
import { Clips } from "./clips.js";
import { commandsFor, listenForKeys } from "./commands.js";
import { curveChooser } from "./curves.js";
import { analysisDialog, exportDialog, removalDialog } from "./dialogs.js";
import { Feed } from "./feed.js";
import { commentList, recapPanel, tabs } from "./panels.js";
import { Player } from "./player.js";
import { keyPrompt } from "./prompt.js";
import { Speech, transcriptPanel } from "./speech.js";
import { commandTool, stage } from "./stage.js";
import { Targets } from "./targets.js";
import { Timeline } from "./timeline.js";

// If any of these changes, the review is built anew. A live video grows in place.
const frameOf = ({ has_media, has_subtitles, labels, files, seconds, offsets }, isLive) =>
  JSON.stringify([
    [has_media, has_subtitles, labels],
    isLive ? offsets.filter(([, by], at) => by !== offsets[at - 1]?.[1]) : [files, seconds],
  ]);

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
  const speech = new Speech(video.id, signal);
  const targets = new Targets(player, clips);
  const prompt = keyPrompt(player, clips, targets);
  const timeline = new Timeline(video, player, clips, targets, signal);
  const curves = curveChooser(video.id, timeline, signal);
  const start = Number(query.get("t") ?? NaN);
  const hit = Number.isFinite(start) && { start, end: Number(query.get("to")) || start };
  const view = { export: () => exportDialog(video, clips) };
  const parts = {
    video,
    player,
    clips,
    feed,
    speech,
    targets,
    timeline,
    prompt,
    view,
    hit,
    signal,
  };
  const { commands, ...actions } = commandsFor(parts);
  const cards = clipCards(video, clips, actions);
  const [work, notes] = [workRows(video.id, signal), h("span")];
  const transcript = transcriptPanel(parts, actions.show);
  Object.assign(view, {
    alignment: alignment(parts, () => video),
    clipFromText: transcript.makeClip,
    order: cards.order,
    renameInCard: cards.renameInCard,
  });

  const panels = {
    clips: cards,
    comments: commentList(player, feed),
    transcript,
    recap: recapPanel(video, player, signal),
  };
  const [extent, model] = [h("span.extent"), h("span.model")];
  fill(
    place,
    header(() => video, clips, commands, notes, extent, query.get("q")),
    work.element,
    h(
      ".review",
      stage({ ...parts, commands, overlays: [prompt.element] }),
      h(
        "section.panel.editing",
        toolbar(clips, commands, view.alignment.opener, curves.element),
        view.alignment.element,
        timeline.element,
      ),
      tabs(panels, memory),
    ),
  );
  listenForKeys(commands, signal);
  clips.on("refused", refresh, signal);

  const loadCurves = whenChanged((methods) => attempt(() => curves.update(methods)));
  const update = (latest) => {
    video = latest;
    const { comments, seconds } = video;
    Object.assign(parts.video, { seconds, parts: video.parts, live: video.live });
    if (seconds !== player.duration) {
      feed.forgetFrom(player.duration);
      player.grow(seconds);
    }
    const size = `${t("commentCount", { n: comments })} · ${clock(seconds)}`;
    fill(extent, video.live && h("b.live", t("live")), size, model);
    clips.load(video.clips);
    work.show(video.job);
    attempt(() => speech.update(video.speech));
    fill(notes, notesButton(video));
    fill(model, video.model && ` · ${t(`scoredBy.${video.model}`)}`);
    loadCurves(video.methods, video.files, video.job?.id, video.job?.state);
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
    suits: (other) => frameOf(other, video.live) === frameOf(video, video.live),
    close: () => {
      memory.time = player.time;
      closed.abort();
    },
  };
}

function notesButton(video) {
  const { id, notes, warnings, remedies } = video;
  const show = () =>
    dialog(t("notes"), noteLines(video), h(".actions", remedyButton(remedies, { video: id })));
  const look = warnings.length ? "button.notes.warning" : "button.notes";
  return notes.length > 0 && h(look, { onclick: show }, t("noteCount", { n: notes.length }));
}

/** `sought` is the search that led here, if one did. */
function header(current, clips, commands, notes, extent, sought) {
  const { name } = current();
  const saving = h("span.saving", { role: "status" });
  clips.on("saving", (state) =>
    set(fill(saving, icon(state === "unsaved" ? "alert" : "check"), t(state)), {
      "data-state": state,
    }),
  );
  const back = sought
    ? { href: `#/search?${new URLSearchParams({ q: sought })}`, "aria-label": t("backToHits") }
    : { href: "#/", "aria-label": t("library") };
  return h(
    "header.review-header",
    h("a.button.tool", back, icon("back")),
    h(
      ".name",
      h("h1", { title: name }, name),
      h("p", extent, notes, saving),
    ),
    commandTool(commands, "shortcuts", "keys", ".desktop"),
    tool("trash", t("removeVideo"), () => removalDialog(current())),
    button(".compact", "retry", t("analyseAgain"), () => analysisDialog(current()), {
      "aria-label": t("analyseAgain"),
    }),
    button(".primary", "download", t("export"), commands.export.run),
  );
}

function toolbar(clips, commands, lineUp, legend) {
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
    h(".group", undo, redo, lineUp),
    legend,
    h(".group.zoom", command("zoomOut", "less"), icon("search"), command("zoomIn", "add")),
  );
}

/** Uploads and analyses under way, and the last analysis if it failed. */
function workRows(id, signal) {
  const [sending, jobs] = [h(".jobs"), h(".jobs")];
  const [showSending, showJobs] = [uploadRows(sending), keyed(jobs, jobRow, (job) => job.id)];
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
  return { element: h(".work", sending, jobs), show };
}
