// The clips as cards, with how far the review has got.

import { fill, h, keyed, percent, set, whenChanged } from "../dom.js";
import { icon } from "../icons.js";
import { cut } from "../reels.js";
import { button, notice, still, tool } from "../widgets.js";
import { lengthOf, range, t, translated } from "../words.js";
import { editInPlace } from "./prompt.js";

/** `actions` has `show(clip)`, `rename(clip)` and `judge(verdict, clip, goOn)`. */
export function clipCards(video, clips, actions) {
  let [bestFirst, followed] = [localStorage.getItem("order") === "best", null];
  const [list, summary, tally, cards] = [h("ol.cards"), h("span"), h(".tally"), new WeakMap()];
  const empty = notice("curve", t("noClips"), t("noClipsText"));
  const order = () => (bestFirst ? clips.all : clips.inTimeOrder);
  const sort = button(".quiet.small", null, "", () => {
    bestFirst = !bestFirst;
    localStorage.setItem("order", bestFirst ? "best" : "time");
    draw();
  });
  const head = h("header", summary, sort);

  /** False if its title is out of sight. */
  function renameInCard(clip, save) {
    const { title } = cards.get(clip);
    if (document.fullscreenElement || !title.offsetParent) return false;
    editInPlace(title, clip.title, t("rename"), save);
    return true;
  }

  const saveClip = async (clip) => {
    if ((await clips.stored()).all.includes(clip)) await cut([clip], { split: true });
  };

  function card(clip) {
    const [poster, title, facts, quotes, rank] = [
      h(".poster"),
      h("h3"),
      h("p.facts"),
      h("ul.quotes"),
      h("b.rank"),
    ];
    const verdictButton = (verdict, iconName, label, key) =>
      button(`.small.${verdict}`, iconName, t(label), () => actions.judge(verdict, clip, false), {
        title: `${t(label)} (${key})`,
      });
    const buttons = {
      kept: verdictButton("kept", "check", "keep", "K"),
      rejected: verdictButton("rejected", "close", "reject", "X"),
    };
    const remove = tool("trash", t("deleteClip"), () => clips.remove(clip), "Delete", ".small");
    const extras = [
      tool("edit", t("rename"), () => actions.rename(clip), "R", ".small"),
      video.has_media && tool("download", t("saveClip"), () => saveClip(clip), null, ".small"),
      remove,
    ];
    const element = h(
      "li.card",
      { onclick: () => actions.show(clip) },
      video.has_media && poster,
      h(".text", h(".title", rank, title), facts, quotes),
      h(".actions", buttons.kept, buttons.rejected, h(".extras", extras)),
    );
    const showPoster = whenChanged((at) =>
      fill(poster, icon("film"), still(video.id, at, video.files)),
    );
    const showQuotes = whenChanged((said) =>
      fill(
        quotes,
        said.map((quote) => h("li", quote)),
      ),
    );
    const update = () => {
      set(element, { "data-verdict": clip.verdict, "aria-current": clip === clips.selected });
      if (video.has_media) showPoster((clip.start + clip.end) / 2);
      fill(rank, clip.by_hand ? icon("add") : clips.all.indexOf(clip) + 1);
      fill(title, clip.title || t("untitled"));
      const reaction = translated(`reaction.${clip.reaction}`, clip.reaction);
      fill(
        facts,
        h("time", range(clip)),
        h("span", t("seconds", { n: Math.round(clip.end - clip.start) })),
        reaction && h("span.tag", reaction),
      );
      showQuotes(clip.quotes.filter((quote) => quote !== clip.title).slice(0, 2));
      for (const [verdict, each] of Object.entries(buttons))
        set(each, { "aria-pressed": clip.verdict === verdict });
      remove.hidden = !clip.by_hand;
    };
    cards.set(clip, { element, title });
    return { element, update };
  }

  const showCards = keyed(list, card);
  function draw() {
    showCards(order());
    const [kept, rejected, { length: all }] = [
      clips.judged("kept"),
      clips.judged("rejected"),
      clips.all,
    ];
    empty.hidden = all > 0;
    head.hidden = tally.hidden = !all;
    fill(sort, icon("sort"), t(bestFirst ? "bestFirst" : "byTime"));
    fill(
      summary,
      t("reviewed", { n: kept.length + rejected.length, all }),
      kept.length > 0 && h("b.good", ` · ${t("keptCount", { n: kept.length })} ${lengthOf(kept)}`),
    );
    fill(
      tally,
      Object.entries({ kept, rejected }).map(([verdict, each]) =>
        h(`i.${verdict}`, { style: { width: percent(each.length / (all || 1)) } }),
      ),
    );
    if (followed !== clips.selected)
      scrollWithin(list, cards.get((followed = clips.selected))?.element);
  }
  clips.on("change", draw);

  return { element: h(".clips", head, tally, list, empty), order, renameInCard };
}

/** Unlike scrollIntoView, this never moves the page, which on a phone would hide the player. */
function scrollWithin(list, item) {
  if (!item) return;
  const [outer, inner] = [list, item].map((element) => element.getBoundingClientRect());
  const top = Math.min(inner.top - outer.top - 8, Math.max(inner.bottom - outer.bottom + 8, 0));
  list.scrollBy({ top, behavior: "smooth" });
}
