// Comments flying over the picture. Each one's place follows from the time alone, so they pause,
// seek and change speed with the video. One that finds no free lane is left out.

import { clamp, h } from "../dom.js";

const [FLIGHT_SECONDS, PINNED_SECONDS] = [8, 4];
const [BOTTOM, TOP] = [4, 5]; // bilibili's modes
const COVER = 0.72; // of the picture's height; subtitles lie below
const LONGEST = 50; // characters
const GAP = 1.2; // of the letters' size, between neighbours in a lane

export function danmakuLayer(player, feed, signal) {
  const element = h(".danmaku", { "aria-hidden": true });
  const ruler = document.createElement("canvas").getContext("2d");
  let [width, height, size, reached] = [0, 0, 0, null];
  let shown = [];
  let lanes = {};

  const leftOf = ({ time, length }, now) =>
    width - ((now - time) / FLIGHT_SECONDS) * (width + length);

  /** Whether `ahead` has come in wholly, and will be gone before `next` catches it. */
  const leavesRoom = (ahead, next) =>
    leftOf(ahead, next.time) + ahead.length + GAP * size <= width &&
    leftOf(next, ahead.time + FLIGHT_SECONDS) >= GAP * size;

  function launch({ time, text, mode, colour }) {
    const pinned = mode === TOP || mode === BOTTOM;
    const words = text.length > LONGEST ? `${[...text].slice(0, LONGEST).join("")}…` : text;
    const item = {
      time,
      pinned,
      length: ruler.measureText(words).width,
      until: time + (pinned ? PINNED_SECONDS : FLIGHT_SECONDS),
    };
    const row = pinned ? lanes[mode] : lanes.flying;
    const lane = row.findIndex(
      (ahead) => !ahead || ahead.until <= time || (!pinned && leavesRoom(ahead, item)),
    );
    if (lane < 0) return;
    row[lane] = item;
    const offset = (lane + 0.3) * 1.4 * size;
    item.top = mode === BOTTOM ? height - offset - 1.4 * size : offset;
    item.node = h("span", { style: { color: readable(colour) } }, words);
    element.append(item.node);
    shown.push(item);
  }

  function draw(now) {
    if (!width) return;
    if (reached === null || now < reached || now > reached + 1) {
      const free = (count) => Array(count).fill(null);
      element.replaceChildren();
      [shown, reached] = [[], now - FLIGHT_SECONDS];
      lanes = {
        flying: free(Math.floor((COVER * height) / (1.4 * size))),
        [TOP]: free(3),
        [BOTTOM]: free(2),
      };
    }
    feed.between(reached, now).forEach(launch);
    reached = now;
    shown = shown.filter((item) => item.until > now || item.node.remove());
    for (const item of shown) {
      const left = item.pinned ? (width - item.length) / 2 : leftOf(item, now);
      item.node.style.transform = `translate(${left}px, ${item.top}px)`;
    }
  }

  const redraw = () => {
    reached = null;
    draw(player.time);
  };
  const resized = new ResizeObserver(([{ contentRect }]) => {
    ({ width, height } = contentRect);
    size = Math.round(clamp(height / 24, 12, 34));
    element.style.fontSize = `${size}px`;
    ruler.font = `600 ${size}px ${getComputedStyle(element).fontFamily}`;
    redraw();
  });
  resized.observe(element);
  signal.addEventListener("abort", () => resized.disconnect());
  player.on("tick", draw);
  // In mid-flight, starting again would make them jump.
  feed.on("load", () => (player.playing && shown.length) || redraw());
  feed.on("shift", redraw);
  return element;
}

/** A colour too dark to read against its black outline becomes white. */
function readable(colour) {
  const [red, green, blue] = [colour >> 16, colour >> 8, colour].map((part) => part & 255);
  return 0.3 * red + 0.59 * green + 0.11 * blue < 50 ? "#fff" : `rgb(${red} ${green} ${blue})`;
}
