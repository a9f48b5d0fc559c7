// The column beside the player: clips, the comments as a list, and the recap.

import { get } from "../api.js";
import { fill, h, keyed, set } from "../dom.js";
import { loader } from "../widgets.js";
import { clock, t } from "../words.js";

const [SECONDS_LISTED, MOST_LISTED] = [90, 120];

/** `panels` are { element, open() } by the name of their label. */
export function tabs(panels) {
  const entries = Object.entries(panels).filter(([, panel]) => panel);
  const buttons = entries.map(([name], place) =>
    h("button", { role: "tab", onclick: () => open(place) }, t(name)),
  );
  function open(chosen) {
    entries.forEach(([, { element }], place) => {
      set(element, { role: "tabpanel", hidden: place !== chosen });
      set(buttons[place], { "aria-selected": place === chosen });
    });
    entries[chosen][1].open?.();
  }
  open(0);
  return h(
    "aside.panel.flush.side",
    h(".tabs", { role: "tablist" }, buttons),
    entries.map(([, { element }]) => element),
  );
}

const line = (player, time, text) =>
  h(
    "li",
    h("button", { onclick: () => player.seek(time) }, h("time", clock(time)), h("span", text)),
  );

/** What viewers had said by the playhead, as a chat window shows it. */
export function commentList(player, feed) {
  const [list, quiet] = [h("ol.lines"), h("p.hint", t("noCommentsHere"))];
  const element = h(".scrolling", list, quiet);
  const showLines = keyed(list, ({ time, text }) => ({ element: line(player, time, text) }));
  let second;
  const open = () => {
    if (element.hidden) return;
    second = Math.floor(player.time);
    const comments = feed.between(second - SECONDS_LISTED, second + 1).slice(-MOST_LISTED);
    showLines(comments);
    quiet.hidden = comments.length > 0;
    element.scrollTop = element.scrollHeight;
  };
  player.on("tick", (time) => Math.floor(time) !== second && open());
  feed.on("load", open);
  return { element, open };
}

export function recapPanel(id, player, signal) {
  const element = h(".scrolling.recap");
  const draw = ({ scenes, topic_words }) => [
    h(
      "p.topics",
      topic_words.map((word) => h("span.tag", word)),
    ),
    h(
      "ol.lines",
      scenes.map(({ start = 0, summary }) => line(player, start, summary)),
    ),
  ];
  let load;
  const open = () =>
    load ?? (load = loader(element, () => get(`videos/${id}/recap`, signal), draw))();
  return { element, open };
}
