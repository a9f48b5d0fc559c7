import { activity } from "../activity.js";
import { fill, h, keyed } from "../dom.js";
import { jobRow } from "../jobs.js";
import { uploadRows, uploads } from "../uploads.js";
import { heading, link, notice } from "../widgets.js";
import { t } from "../words.js";

export function queuePage({ place, signal }) {
  const [sending, rows] = [h(".jobs"), h(".jobs")];
  const showSending = uploadRows(sending);
  const empty = notice(
    "queue",
    t("emptyQueue"),
    t("emptyQueueText"),
    link("", "#/", t("addVideo")),
  );
  const showRows = keyed(rows, jobRow, (job) => job.id);
  const show = () => {
    showRows(activity.jobs);
    showSending(uploads.all);
    empty.hidden = activity.jobs.length + uploads.all.length > 0;
  };
  fill(place, heading(t("queue"), t("queueText")), sending, rows, empty);
  uploads.on("change", show, signal);
  show();
}
