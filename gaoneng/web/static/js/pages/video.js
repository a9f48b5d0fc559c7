// A video's page: its job until there is something to review, and then the review.

import { activity, isFinished } from "../activity.js";
import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { jobRow } from "../jobs.js";
import { openReview } from "../review/review.js";
import { button, link, loading, notice } from "../widgets.js";
import { t } from "../words.js";

const STEPS = ["queued", "downloading", "analysing", "done"];

export function videoPage({ place, video: id, query, signal }) {
  let [review, waiting, asked, analysing] = [null, null, 0, false];
  const memory = {};

  const show = (video) => {
    document.title = `${video.name} · gaoneng`;
    if (!video.methods.length) {
      review?.close();
      [review, waiting] = [null, { id: video.job.id, ...jobRow(video.job) }];
      return fill(place, progress(video, waiting.element));
    }
    waiting = null;
    if (review?.suits(video)) return review.update(video);
    review?.close();
    review = openReview(video, { place, query, signal, refresh, memory });
  };

  async function refresh() {
    const turn = ++asked;
    try {
      // What the server says must not be older than what the user has done here.
      const edits = await review?.clips.saved();
      const video = await get(`videos/${id}`, signal);
      if (turn !== asked) return;
      if (edits !== undefined && edits !== review.clips.edits) return refresh();
      if (video.id !== id) return location.replace(`#/videos/${video.id}`);
      if (video.stale && video.state === "done" && !analysing) {
        analysing = true;
        await activity.request("POST", `videos/${id}/analysis`);
        return refresh();
      }
      analysing &&= video.stale;
      show(video);
      const listed = activity.jobs.find((job) => job.id === video.job?.id);
      if (video.job && listed?.state !== video.job.state) activity.refresh();
    } catch (error) {
      if (error.name === "AbortError" || (review && error.status === 0)) return;
      if (error.status === undefined) throw error;
      review?.close();
      review = waiting = null;
      const again = error.status !== 404 && button("", "retry", t("retry"), refresh);
      fill(
        place,
        notice("alert", t("cannotLoad"), error.message, again, link("", "#/", t("library"))),
      );
    }
  }

  // The clips are stored before the job ends, so while it runs there is no need to wait for that.
  const follow = () => {
    const job = activity.jobs.find((each) => each.id === waiting?.id);
    if (!job) return;
    waiting.update(job);
    if (job.state === "analysing" && job.task !== waiting.task) refresh();
    waiting.task = job.task;
  };
  fill(place, loading());
  activity.on("change", follow, signal);
  activity.onNews((job) => job.video === id || job.id === waiting?.id, refresh, signal);
  refresh();
}

function progress({ name, job }, row) {
  const steps = STEPS.filter((step) => step !== "downloading" || job.kind === "download");
  const reached = steps.indexOf(job.state);
  const step = (state, place) =>
    h(
      place < reached ? "li.past" : "li",
      { "aria-current": place === reached ? "step" : null },
      t(`state.${state}`),
    );
  return h(
    ".page.waiting",
    h("h1", name),
    !isFinished(job) && h("ol.steps", steps.map(step)),
    row,
    h(
      ".actions",
      !isFinished(job) && h("span.hint", t("mayLeave")),
      link(".quiet", "#/", t("library")),
    ),
  );
}
