// The column beside the player: clips, the comments as a list, and the recap.

import { get } from "../api.js";
import { fill, h, keyed, set } from "../dom.js";
import { picker } from "../uploads.js";
import { button, loader, notice } from "../widgets.js";
import { clock, t } from "../words.js";

const [SECONDS_LISTED, MOST_LISTED] = [90, 120];

/** `panels` are { element, open() } by the name of their label. `memory.tab` is the one shown. */
export function tabs(panels, memory) {
  const entries = Object.entries(panels);
  const buttons = entries.map(([name], place) =>
    h("button", { role: "tab", onclick: () => open(place) }, t(name)),
  );
  function open(chosen) {
    memory.tab = chosen;
    entries.forEach(([, { element }], place) => {
      set(element, { role: "tabpanel", hidden: place !== chosen });
      set(buttons[place], { "aria-selected": place === chosen });
    });
    entries[chosen][1].open?.();
  }
  open(memory.tab ?? 0);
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
  feed.on("shift", open);
  return { element, open };
}

export function recapPanel({ id, has_subtitles }, player, signal) {
  const element = h(".scrolling.recap");
  const input = picker(id);
  const choose = (label) => button("", "upload", t(label), () => input.click());
  if (!has_subtitles) {
    const add = choose("addSubtitles");
    fill(element, notice("subtitles", t("noRecap"), t("noRecapText"), add), input);
    return { element };
  }
  const tags = (label, words) =>
    words.length > 0 &&
    h(
      "p.topics",
      h("b", t(label)),
      words.map((word) => h("span.tag", word)),
    );
  const passage = ({ start = 0, lines }) =>
    h(
      "ol.lines.passage",
      lines.map(({ start: said = start, speaker, text }) =>
        line(player, said, speaker ? `${speaker}: ${text}` : text),
      ),
    );
  const draw = ({ scenes, characters, topic_words }) => [
    h("p.source", t("recapText")),
    tags("recapCharacters", characters),
    tags("recapTopics", topic_words),
    scenes.map(passage),
    h(".actions.centred", choose("replaceSubtitles"), input),
  ];
  let load;
  const open = () =>
    load ?? (load = loader(element, () => get(`videos/${id}/recap`, signal), draw))();
  return { element, open };
}
