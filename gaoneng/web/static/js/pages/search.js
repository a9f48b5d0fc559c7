// Scenes by what viewers said, and a tray of them to cut into one reel.

import { ask } from "../api.js";
import { fill, h, keyed, set } from "../dom.js";
import { icon } from "../icons.js";
import { cut, reelFields } from "../reels.js";
import { button, dialog, form, loader, notice, still, submit, toast, tool } from "../widgets.js";
import { lengthOf, range, t } from "../words.js";

const [AT_A_TIME, MOST] = [25, 200];

const same = (one) => (other) => one.video === other.video && one.start === other.start;

export function searchPage({ place, query, signal }) {
  const text = query.get("q")?.trim() ?? "";
  const box = h("input", {
    name: "q",
    type: "search",
    value: text,
    maxlength: 500,
    autocomplete: "off",
    placeholder: t("searchExample"),
    "aria-label": t("search"),
  });
  const go = ({ q }) => (location.hash = `#/search?${new URLSearchParams({ q })}`);
  const [results, tray] = [h("section"), reelTray()];
  fill(
    place,
    form(".search-form", go, icon("search"), box, submit(t("search"))),
    results,
    tray.element,
  );
  if (!text) {
    fill(results, notice("search", t("searchTitle"), t("searchText")));
    return box.focus();
  }
  let top = AT_A_TIME;
  const list = h("ol.hits");
  const showHits = keyed(list, (hit) => ({ element: hitRow(hit, tray) }), JSON.stringify);
  const showMore = () => {
    top += AT_A_TIME;
    return reload();
  };
  const draw = (hits) => {
    if (!hits.length) return notice("search", t("noHits"), t("noHitsText"));
    const isAll = hits.length < top;
    showHits(hits);
    return [
      h("p.hint", t(isAll ? "scenes" : "bestScenes", { n: hits.length })),
      list,
      h(".actions.centred", !isAll && top < MOST && button("", null, t("showMore"), showMore)),
    ];
  };
  const load = async () => {
    const answer = await ask(`search?${new URLSearchParams({ q: text, top })}`, { signal });
    if (answer.headers.has("X-Still-Indexing")) toast(t("stillIndexing"));
    return answer.json();
  };
  const reload = loader(results, load, draw);
  reload();
}

function hitRow(hit, tray) {
  const { video, name, start, end, quotes } = hit;
  const piece = {
    video,
    name,
    start,
    end,
    title: (quotes[0] ?? []).map(({ text }) => text).join(""),
  };
  const marked = (quote) =>
    h(
      "li",
      quote.map(({ text, matches }) => (matches ? h("mark", text) : text)),
    );
  const add = button("", null, "", () => tray.toggle(piece));
  tray.watch(() => {
    const held = tray.holds(piece);
    set(fill(add, icon(held ? "check" : "add"), h("span", t(held ? "inReel" : "addToReel"))), {
      "aria-pressed": held,
    });
  });
  return h(
    "li.hit",
    h(
      "a",
      { href: `#/videos/${video}?t=${start}&to=${end}` },
      hit.has_media
        ? h(".poster", icon("film"), still(video, (start + end) / 2))
        : h(".badge", icon("comments")),
      h(".text", h("h3", name, h("time", range(hit))), h("ul.quotes", quotes.map(marked))),
    ),
    hit.has_media ? add : h("span.tag.desktop", { title: t("needsVideo") }, t("noVideo")),
  );
}

/** What is in it lasts from one search to the next. */
function reelTray() {
  let pieces = JSON.parse(localStorage.getItem("tray") ?? "[]");
  const [element, watchers] = [h("aside.tray"), []];
  const keep = (kept) => {
    pieces = kept;
    localStorage.setItem("tray", JSON.stringify(pieces));
    for (const show of watchers) show();
  };
  const holds = (piece) => pieces.some(same(piece));
  const toggle = (piece) =>
    keep(holds(piece) ? pieces.filter((other) => !same(piece)(other)) : [...pieces, piece]);
  const watch = (show) => {
    watchers.push(show);
    show();
  };
  const review = () => {
    const start = async (options) => {
      await cut(pieces, options);
      box.close();
      keep([]);
    };
    const line = (piece) => {
      const drop = () => {
        toggle(piece);
        pieces.length ? item.remove() : box.close();
      };
      const item = h(
        "li",
        h("p", h("time", range(piece)), h("span", piece.name)),
        tool("close", t("delete"), drop),
      );
      return item;
    };
    const isOneVideo = pieces.every(({ video }) => video === pieces[0].video);
    const box = dialog(
      t("cutReel"),
      h("ol.lines", pieces.map(line)),
      form(".stack", start, reelFields(isOneVideo), h(".actions", submit(t("cutReel")))),
    );
  };
  watch(() => {
    element.hidden = !pieces.length;
    fill(
      element,
      h("span", `${t("scenes", { n: pieces.length })} · ${lengthOf(pieces)}`),
      button(".quiet", null, t("clear"), () => keep([])),
      button(".primary", "cut", t("makeReel"), review),
    );
  });
  return { element, holds, toggle, watch };
}
