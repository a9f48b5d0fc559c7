// Scenes by what was said or commented.

import { ask } from "../api.js";
import { fill, h, keyed, set } from "../dom.js";
import { icon } from "../icons.js";
import { reelTray } from "../tray.js";
import { button, form, loader, notice, still, submit, toast } from "../widgets.js";
import { range, t } from "../words.js";

const [AT_A_TIME, MOST] = [25, 200];

// The last search, so that going back to it finds its hits and its place.
let last = {};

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
  const [results, tray] = [h("section"), reelTray(signal)];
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
  if (last.text !== text) last = { text, top: AT_A_TIME };
  const search = last;
  const list = h("ol.hits");
  const showHits = keyed(list, (hit) => ({ element: hitRow(hit, text, tray) }), JSON.stringify);
  const showMore = () => {
    search.top += AT_A_TIME;
    return reload();
  };
  const draw = (hits) => {
    if (!hits.length) return notice("search", t("noHits"), t("noHitsText"));
    const isAll = hits.length < search.top;
    const [{ match, narrowed_by: names }] = hits;
    showHits(hits);
    return [
      names && h("p.hint", t("narrowed", { names })),
      match !== "whole" && h("p.hint", { role: "status" }, t(`only.${match}`)),
      h("p.hint", t(isAll ? "scenes" : "bestScenes", { n: hits.length })),
      list,
      h(
        ".actions.centred",
        !isAll && search.top < MOST && button("", null, t("showMore"), showMore),
      ),
    ];
  };
  const load = async () => {
    const answer = await ask(`search?${new URLSearchParams({ q: text, top: search.top })}`, {
      signal,
    });
    if (answer.headers.has("X-Still-Indexing")) toast(t("stillIndexing"));
    return (search.hits = await answer.json());
  };
  const reload = loader(results, load, draw);
  if (search.hits) {
    fill(results, draw(search.hits));
    scrollTo(0, search.scroll);
  }
  signal.addEventListener("abort", () => (search.scroll = scrollY));
  reload();
}

function hitRow(hit, sought, tray) {
  const { video, name, start, end, quotes } = hit;
  const piece = {
    video,
    name,
    start,
    end,
    title: (quotes[0] ?? []).map(({ text }) => text).join(""),
  };
  const marked = (quote, n) =>
    h(
      "li",
      { "data-source": t(`source.${hit.sources[n]}`) },
      quote.map(({ text, matches }) => (matches ? h("mark", text) : text)),
    );
  const caveat = hit.match !== "whole" && h("span.tag", t(`match.${hit.match}`));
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
      { href: `#/videos/${video}?${new URLSearchParams({ t: start, to: end, q: sought })}` },
      hit.has_media
        ? h(".poster", icon("film"), still(video, (start + end) / 2))
        : h(".badge", icon("comments")),
      h(".text", h("h3", name, h("time", range(hit)), caveat), h("ul.quotes", quotes.map(marked))),
    ),
    hit.has_media ? add : h("span.tag.desktop", { title: t("needsVideo") }, t("noVideo")),
  );
}
