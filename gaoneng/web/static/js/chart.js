// Curves as SVG, which the browser scales and the style sheets colour.

import { h } from "./dom.js";

const [WIDTH, HEIGHT, HEADROOM] = [1000, 100, 6];
const FLOOR = 0.05; // this share of the seconds is drawn at zero, so that one dip flattens nothing

/** Scores of any scale as heights from 0 to 1. */
export function heightsOf(scores) {
  const sorted = Float32Array.from(scores).sort();
  const low = sorted[Math.floor(FLOOR * sorted.length)];
  const reach = sorted.at(-1) - low || 1;
  return Float32Array.from(scores, (score) => Math.max(score - low, 0) / reach);
}

/** The seconds from `start` to `end`. Where many share a point, it shows the highest. */
function trace(heights, start, end, points) {
  const step = Math.max(Math.ceil((end - start) / points), 1);
  const corners = [];
  for (let at = Math.max(Math.floor(start / step) - 1, 0) * step; at < end + step; at += step) {
    let top = 0;
    for (let second = at; second < Math.min(at + step, heights.length); second++) {
      top = Math.max(top, heights[second]);
    }
    const x = (WIDTH * (at + step / 2 - start)) / (end - start);
    const y = (HEIGHT - top * (HEIGHT - HEADROOM)).toFixed(1);
    if (!corners.length) corners.push(`${Math.min(x, 0).toFixed(1)} ${y}`);
    corners.push(`${x.toFixed(1)} ${y}`);
    if (at + step >= heights.length && at + step >= end) break;
  }
  return `M${corners.join("L")}H${2 * WIDTH}`;
}

/** `curves` are { heights, tint }. The one of tint 0 is filled. */
export function chart(curves, start, end, points = 500) {
  const paths = curves.map(({ heights, tint = 0 }) => {
    const line = trace(heights, start, Math.max(end, start + 1), points);
    return [
      !tint && h("path.area", { d: `${line}V${HEIGHT}H${-WIDTH}Z` }),
      h(`path.line.tint-${tint}`, { d: line }),
    ];
  });
  const frame = {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    preserveAspectRatio: "none",
    "aria-hidden": true,
  };
  return h("svg.chart", frame, paths);
}
