// Adding videos, and the library's list.

import { activity } from "../activity.js";
import { get } from "../api.js";
import { chart, heightsOf } from "../chart.js";
import { fill, h, keyed, percent } from "../dom.js";
import { icon } from "../icons.js";
import { jobRow } from "../jobs.js";
import { picker, uploadRow, uploads } from "../uploads.js";
import { button, checkbox, form, heading, loader, notice, still, submit } from "../widgets.js";
import { clock, t } from "../words.js";

const AT_A_TIME = 48;
const adds = (job) => job.kind === "add" || job.kind === "download";

export function libraryPage({ place, signal }) {
  const [sending, queued, shelf] = [h(".jobs"), h(".jobs"), h("section")];
  const showSending = keyed(sending, uploadRow);
  const showQueued = keyed(queued, jobRow, (job) => job.id);
  const showWork = () => {
    showSending(uploads.sending);
    showQueued(activity.jobs.filter((job) => adds(job) && job.state !== "done"));
  };
  fill(place, h("section.adding", dropZone(signal), linkForm()), sending, queued, shelf);
  showWork();
  uploads.on("change", showWork, signal);
  activity.on("change", showWork, signal);
  const reload = loader(shelf, () => get("videos", signal), videoList());
  activity.onNews((job) => job.state === "done", reload, signal);
  reload();
}

function dropZone(signal) {
  const [input, words] = [picker(), h(".words")];
  const show = () => {
    const names = uploads.waiting.map((file) => file.name).join(", ");
    const choose = button(".primary", null, t(names ? "chooseComments" : "chooseFiles"), () =>
      input.click(),
    );
    fill(
      words,
      h("h2", t(names ? "nowComments" : "dropTitle")),
      h("p", names ? t("waitsForComments", { names }) : t("dropText")),
      h(
        ".actions",
        choose,
        names && button(".quiet", null, t("cancel"), () => uploads.clearWaiting()),
      ),
    );
  };
  show();
  uploads.on("change", () => uploads.sending.some((item) => item.share) || show(), signal);
  return h(".drop-zone", h(".badge", icon("upload")), words, input);
}

function linkForm() {
  const add = async ({ link, comments_only }) => {
    const { id } = await activity.request("POST", "links", {
      link,
      comments_only: Boolean(comments_only),
    });
    location.hash = `#/videos/${id}`;
  };
  const attributes = {
    name: "link",
    required: true,
    maxlength: 2000,
    autocomplete: "off",
    placeholder: t("linkExample"),
    "aria-label": t("linkTitle"),
  };
  return form(
    ".link-form",
    add,
    h("h2", t("linkTitle")),
    h("p", t("linkText")),
    h(".joined", h("input", attributes), submit(t("add"), { class: "button" })),
    checkbox("comments_only", t("commentsOnly")),
  );
}

/** Draws the list, keeping the filter and the length that the user has reached. */
function videoList() {
  let [videos, most] = [[], AT_A_TIME];
  const filter = h("input.filter", {
    type: "search",
    placeholder: t("filter"),
    "aria-label": t("filter"),
  });
  const [grid, more, count] = [h(".grid"), h(".actions.centred"), h("span")];
  const showCards = keyed(grid, (video) => ({ element: card(video) }), JSON.stringify);
  const show = () => {
    const wanted = videos.filter(({ name }) =>
      name.toLowerCase().includes(filter.value.trim().toLowerCase()),
    );
    const showMore = () => {
      most += AT_A_TIME;
      show();
    };
    showCards(wanted.slice(0, most));
    fill(count, t("videos", { n: videos.length }));
    fill(
      more,
      wanted.length > most && button("", null, t("showMore"), showMore),
      !wanted.length && h("p.hint", t("noSuchName")),
    );
  };
  filter.oninput = show;
  const list = h("div", heading(t("library"), count, filter), grid, more);
  return (listed) => {
    videos = listed;
    show();
    if (videos.length) return list;
    return notice("library", t("emptyLibrary"), [
      t("emptyLibraryText"),
      h("code", "gaoneng index FOLDER"),
    ]);
  };
}

function card(video) {
  const { id, name, open, kept, rejected, outline } = video;
  const clips = open + kept + rejected;
  const status = !video.analysed
    ? t("notAnalysed")
    : clips && !open
      ? t("keptCount", { n: kept })
      : t("toReview", { n: open });
  const share = (count) => ({ style: { width: percent(count / (clips || 1)) } });
  return h(
    "a.video-card",
    { href: `#/videos/${id}` },
    h(
      ".poster",
      !outline.length && icon("comments"),
      video.has_media && still(id, video.best ?? video.seconds / 3),
      outline.length > 0 && chart([{ heights: heightsOf(outline) }], 0, outline.length),
      h("time", clock(video.seconds)),
    ),
    h(".tally", h("i.kept", share(kept)), h("i.rejected", share(rejected))),
    h("h3", { title: name }, name),
    h(
      "p",
      h("span", t("commentCount", { n: video.comments })),
      h(clips && !open ? "span.good" : "span", status),
    ),
  );
}
