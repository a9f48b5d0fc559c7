import { h } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const SCREEN = "M5 5h14a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2z";
const SPEAKER = "M4 9.5v5h3.5L12 19V5L7.5 9.5z";

// Strokes on a grid of 24.
const PATHS = {
  add: "M12 5v14M5 12h14",
  alert: `${ring(12, 12, 9)}M12 7.5v5.5M12 16.5v.01`,
  align: "M12 4v16M3 9h6M6.5 6.5 9 9l-2.5 2.5M21 15h-6m2.5-2.5L15 15l2.5 2.5",
  back: "M14.5 5.5 8 12l6.5 6.5",
  check: "m5 12.5 4.5 4.5L19 7.5",
  close: "m6.5 6.5 11 11m0-11-11 11",
  comments: `${SCREEN}M7 10h7M11 14h6`,
  curve: "M3 17h3.5l2-4 2 3L14 6l3 11h4",
  cut: `${ring(6, 7, 2.5)}${ring(6, 17, 2.5)}M8.2 8.3 20 17M8.2 15.7 20 7`,
  down: "M5.5 9.5 12 16l6.5-6.5",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14",
  edit: "m4.5 19.5 1-4.5L16 4.5 19.5 8 9 18.5zM13.5 7l3.5 3.5",
  film: `${SCREEN}M8 5v14M16 5v14M3 12h5M16 12h5`,
  folder: "M3.5 6.5h6l2 2.5h9v10h-17z",
  full: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  info: `${ring(12, 12, 9)}M12 11v5.5M12 7.5v.01`,
  keys: `${SCREEN}M7 10h.01M12 10h.01M17 10h.01M8 14.5h8`,
  learn: "M11 4l1.9 5.6 5.6 1.9-5.6 1.9L11 19l-1.9-5.6-5.6-1.9 5.6-1.9zM19 3v4M17 5h4",
  library: "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z",
  less: "M5 12h14",
  markIn: "M11 5H7v14h4M12 12h7m-3-3 3 3-3 3",
  markOut: "M13 5h4v14h-4M12 12H5m3-3-3 3 3 3",
  muted: `${SPEAKER}M16 9.5l5 5m0-5-5 5`,
  next: "M6 6v12l9-6zM18 6v12",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  play: "M8 5v14l11-7z",
  previous: "M18 6v12l-9-6zM6 6v12",
  queue: "M4 6.5h16M4 12h16M4 17.5h9",
  redo: "M15.5 5.5 20 10l-4.5 4.5M20 10H9a4.5 4.5 0 0 0 0 9h3",
  retry: "M19.5 12a7.5 7.5 0 1 1-2.5-5.6L19.5 9M19.5 4v5h-5",
  search: `${ring(11, 11, 6.5)}M16 16l4.5 4.5`,
  sort: "M8 5v14m-3.5-3.5L8 19l3.5-3.5M16 19V5m-3.5 3.5L16 5l3.5 3.5",
  sound: `${SPEAKER}M15.5 9a4.5 4.5 0 0 1 0 6M18.5 6.5a8.5 8.5 0 0 1 0 11`,
  spark: "M13 3 5 13.5h6L10 21l9-11h-6.5z",
  subtitles: `${SCREEN}M7 12h2m3 0h5M7 15.5h6m3 0h1`,
  theme: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  trash: "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l1 12.5h9l1-12.5",
  undo: "M8.5 5.5 4 10l4.5 4.5M4 10h11a4.5 4.5 0 0 1 0 9h-3",
  up: "M5.5 14.5 12 8l6.5 6.5",
  upload: "M12 15V4M7.5 8.5 12 4l4.5 4.5M4.5 15v4.5h15V15",
};

export const icon = (name) =>
  h(
    `svg.icon.icon-${name}`,
    { viewBox: "0 0 24 24", "aria-hidden": true },
    h("path", { d: PATHS[name] }),
  );
