import { activity } from "../activity.js";
import { get } from "../api.js";
import { fill, h, keyed } from "../dom.js";
import { jobRow } from "../jobs.js";
import { reelLabel, reelPlayer } from "../reels.js";
import { confirm, heading, link, loader, notice, tool } from "../widgets.js";
import { moment, t } from "../words.js";

const PRELOADED = 6; // a browser allows only so many players to be open

export function reelsPage({ place, signal }) {
  const [cutting, shelf, grid] = [h(".jobs"), h("section"), h(".grid.wide")];
  const showCutting = keyed(cutting, jobRow, (job) => job.id);
  const showWork = () =>
    showCutting(activity.jobs.filter((job) => job.kind === "cut" && job.state !== "done"));
  const remove = (job) =>
    confirm(t("deleteReel"), t("deleteReelText", { name: job.title }), t("delete"), async () => {
      await activity.request("DELETE", `jobs/${job.id}`);
      reload();
    });
  const card = (job) => ({
    element: h(
      "article.panel.reel-card",
      h(
        "header",
        h("div", h("h3", job.title), h("p.hint", `${reelLabel(job)} · ${moment(job.created)}`)),
        tool("trash", t("deleteReel"), () => remove(job)),
      ),
      reelPlayer(job, job.place < PRELOADED ? "metadata" : "none"),
    ),
  });
  const showCards = keyed(grid, card, (job) => job.id);
  const draw = (reels) => {
    showCards(reels.map((job, place) => ({ ...job, place })));
    return reels.length
      ? grid
      : notice("film", t("noReels"), t("noReelsText"), link("", "#/", t("library")));
  };
  const reload = loader(shelf, () => get("reels", signal), draw);
  fill(place, heading(t("reels"), t("reelsText")), cutting, shelf);
  activity.on("change", showWork, signal);
  activity.onNews((job) => job.kind === "cut" && job.state === "done", reload, signal);
  showWork();
  reload();
}
