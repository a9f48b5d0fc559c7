// Adding videos, and the library's list.

import { activity } from "../activity.js";
import { ask, get } from "../api.js";
import { chart, heightsOf } from "../chart.js";
import { fill, h, keyed, percent, whenChanged } from "../dom.js";
import { folderDialog } from "../folders.js";
import { icon } from "../icons.js";
import { isFlawed, jobRow } from "../jobs.js";
import { loginDialog } from "../remedies.js";
import { picker, uploadRows, uploads } from "../uploads.js";
import {
  button,
  checkbox,
  form,
  heading,
  link,
  loader,
  notice,
  still,
  submit,
} from "../widgets.js";
import { clock, t } from "../words.js";

const AT_A_TIME = 48;
const NIGHTS_SHOWN = 4; // of each room
const MOST_ROWS = 4; // of uploads, and of jobs, so that a big batch does not bury the list
const adds = (job) => job.kind === "add" || job.kind === "download";

export function libraryPage({ place, signal }) {
  const [sending, queued, rest] = [h(".jobs"), h(".jobs"), h(".actions")];
  const showSending = uploadRows(sending);
  const showQueued = keyed(queued, jobRow, (job) => job.id);
  const showRest = whenChanged((unsent, n) =>
    fill(
      rest,
      unsent > 0 && h("span.hint", t("moreUploads", { n: unsent })),
      n > 0 && link(".quiet", "#/queue", t("moreJobs", { n })),
    ),
  );
  const showWork = () => {
    const jobs = activity.jobs.filter(
      (job) => adds(job) && (job.state !== "done" || isFlawed(job)),
    );
    showSending(uploads.all.slice(0, MOST_ROWS));
    showQueued(jobs.slice(0, MOST_ROWS));
    showRest(uploads.all.length - MOST_ROWS, jobs.length - MOST_ROWS);
  };
  const adding = h("section.adding", dropZone(signal), linkForm());
  fill(place, adding, sending, queued, rest, roomList(signal), videoList(signal));
  showWork();
  uploads.on("change", showWork, signal);
}

function dropZone(signal) {
  const [input, folder, words] = [picker(), picker(null, true), h(".words")];
  const showWords = whenChanged((names) =>
    fill(
      words,
      h("h2", t(names ? "nowComments" : "dropTitle")),
      h("p", names ? t("waitsForComments", { names }) : t("dropText")),
      h(
        ".actions",
        button(".primary", null, t(names ? "chooseComments" : "chooseFiles"), () => input.click()),
        !names && button("", null, t("chooseFolder"), () => folder.click()),
        !names && button("", "folder", t("fromServer"), folderDialog),
        names && button(".quiet", null, t("cancel"), () => uploads.clearWaiting()),
      ),
    ),
  );
  const show = () => showWords(uploads.waiting.map(({ name }) => name).join(", "));
  show();
  uploads.on("change", show, signal);
  return h(".drop-zone", h(".badge", icon("upload")), words, input, folder);
}

function linkForm() {
  const add = async (values) => {
    const { id } = await activity.request("POST", "links", {
      link: values.link,
      comments_only: Boolean(values.comments_only),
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
    h(
      ".spread",
      checkbox("comments_only", t("commentsOnly")),
      button(".quiet.small", null, t("login"), () => loginDialog()),
    ),
  );
}

/** The rooms that `serve --watch` has found, each with its newest nights. */
function roomList(signal) {
  const element = h(".rooms");
  const roomRow = ({ room, streamer }) => {
    const [grid, count] = [h(".grid"), h("span")];
    const more = button(".quiet.small", null, t("showMore"), () => {
      shown.set(room, (shown.get(room) ?? NIGHTS_SHOWN) + AT_A_TIME);
      return reload();
    });
    const showCards = keyed(grid, (video) => ({ element: card(video) }), JSON.stringify);
    const update = ({ nights, total }) => {
      const most = shown.get(room) ?? NIGHTS_SHOWN;
      showCards(nights.slice(0, most));
      fill(count, t("nights", { n: total }));
      more.hidden = total <= most;
    };
    return { element: h("section.room", heading(streamer, count, more), grid), update };
  };
  const [shown, showRooms] = [new Map(), keyed(element, roomRow, ({ room }) => room)];
  const reload = () =>
    get(`rooms?top=${Math.max(NIGHTS_SHOWN, ...shown.values())}`, signal).then(showRooms, () => {});
  activity.onNews((job) => job.state === "done", reload, signal);
  reload();
  return element;
}

function videoList(signal) {
  let top = AT_A_TIME;
  const filter = h("input.filter", {
    type: "search",
    maxlength: 500,
    placeholder: t("filter"),
    "aria-label": t("filter"),
    oninput: () => reload(),
  });
  const [shelf, grid, count] = [h("div"), h(".grid"), h("span")];
  const head = heading(t("library"), count, filter);
  const showCards = keyed(grid, (video) => ({ element: card(video) }), JSON.stringify);
  const load = async () => {
    const query = new URLSearchParams({ name: filter.value, top });
    const answer = await ask(`videos?${query}`, { signal });
    return { videos: await answer.json(), total: Number(answer.headers.get("X-Total-Count")) };
  };
  const showMore = () => {
    top += AT_A_TIME;
    return reload();
  };
  const draw = ({ videos, total }) => {
    head.hidden = !total && !filter.value;
    if (head.hidden) {
      return notice("library", t("emptyLibrary"), t("emptyLibraryText"));
    }
    showCards(videos);
    fill(count, t("videos", { n: total }));
    return [
      grid,
      h(
        ".actions.centred",
        total > videos.length && button("", null, t("showMore"), showMore),
        !total && h("p.hint", t("noSuchName")),
      ),
    ];
  };
  const reload = loader(shelf, load, draw);
  head.hidden = true;
  activity.onNews((job) => job.state === "done", reload, signal);
  reload();
  return h("section", head, shelf);
}

function card(video) {
  const { id, name, open, kept, rejected, outline } = video;
  const clips = open + kept + rejected;
  const status = !video.analysed
    ? t("notAnalysed")
    : t(open ? "toReview" : clips ? "keptCount" : "noClips", { n: open || kept });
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
      video.live && h("b.live", t("live")),
    ),
    h(".tally", h("i.kept", share(kept)), h("i.rejected", share(rejected))),
    h("h3", { title: name }, name),
    h(
      "p",
      h("span", t("commentCount", { n: video.comments })),
      h(clips && !open ? "span.good" : "span", status),
    ),
    video.warnings.length > 0 &&
      h("p.warning", { title: video.warnings.join("\n") }, video.warnings[0]),
  );
}
