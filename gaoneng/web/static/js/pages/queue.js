import { activity } from "../activity.js";
import { fill, h, keyed } from "../dom.js";
import { jobRow } from "../jobs.js";
import { heading, link, notice } from "../widgets.js";
import { t } from "../words.js";

export function queuePage({ place, signal }) {
  const rows = h(".jobs");
  const empty = notice(
    "queue",
    t("emptyQueue"),
    t("emptyQueueText"),
    link("", "#/", t("addVideo")),
  );
  const showRows = keyed(rows, jobRow, (job) => job.id);
  const show = () => {
    showRows(activity.jobs);
    empty.hidden = activity.jobs.length > 0;
  };
  fill(
    place,
    heading(t("queue"), t("queueText"), link(".quiet", "#/api", t("api"))),
    rows,
    empty,
  );
  activity.on("change", show, signal);
  show();
}
