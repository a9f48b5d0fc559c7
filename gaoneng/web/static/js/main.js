// The frame around every page, and which page an address shows.

import { activity } from "./activity.js";
import { fill, h, set, whenChanged } from "./dom.js";
import { icon } from "./icons.js";
import { learnPage } from "./pages/learn.js";
import { libraryPage } from "./pages/library.js";
import { queuePage } from "./pages/queue.js";
import { reelsPage } from "./pages/reels.js";
import { referencePage } from "./pages/reference.js";
import { searchPage } from "./pages/search.js";
import { videoPage } from "./pages/video.js";
import { acceptDrops, uploads } from "./uploads.js";
import { button, link, tool } from "./widgets.js";
import { language, t } from "./words.js";

// A page fills `place`, and stops all that it started when `signal` aborts.
const TABS = {
  library: { page: libraryPage, icon: "library" },
  search: { page: searchPage, icon: "search" },
  reels: { page: reelsPage, icon: "film" },
  learn: { page: learnPage, icon: "learn" },
  queue: { page: queuePage, icon: "queue" },
};

const links = Object.entries(TABS).map(([name, tab]) =>
  h(
    "a",
    { href: `#/${name === "library" ? "" : name}`, "data-tab": name },
    icon(tab.icon),
    h("span", t(name)),
  ),
);
const waiting = h("b.count", { hidden: true });
let shown = new AbortController();

function address() {
  const { pathname, searchParams } = new URL(`page:/${location.hash.replace(/^#\/*/, "")}`);
  const video = Number(pathname.match(/^\/videos\/(\d+)$/)?.[1]) || null;
  return { name: pathname.slice(1), video, query: searchParams };
}

function route() {
  shown.abort();
  shown = new AbortController();
  const { name, video, query } = address();
  const tab = Object.hasOwn(TABS, name) || name === "api" ? name : "library";
  for (const each of links) set(each, { "aria-current": each.dataset.tab === tab ? "page" : null });
  document.title = `${t(tab)} · gaoneng`;
  const place = h(video ? ".video-page" : ".page");
  fill(document.querySelector("main"), place);
  scrollTo(0, 0);
  const page = video ? videoPage : (TABS[tab]?.page ?? referencePage);
  page({ place, video, query, signal: shown.signal });
}

function switchTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
  localStorage.setItem("theme", dataset.theme);
}

function switchLanguage() {
  localStorage.setItem("language", language === "zh" ? "en" : "zh");
  location.reload();
}

document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
links.at(-1).append(waiting);
fill(
  document.getElementById("bar"),
  h("a.brand", { href: "#/" }, h("img", { src: "icon.svg", alt: "" }), t("brand")),
  h("nav", links),
  button(".quiet", null, t("otherLanguage"), switchLanguage),
  tool("theme", t("switchTheme"), switchTheme),
);
fill(document.querySelector("body > footer"), link(".quiet.small", "#/api", t("api")));
const showConnection = whenChanged((online, locked) => {
  // In a new tab, so that this one keeps the decisions that it has yet to save.
  const unlock = h("a", { href: "/", target: "_blank" }, t("enterToken"));
  const words = locked ? [t("locked"), " ", unlock] : t("offline");
  set(fill(document.getElementById("offline"), words), { hidden: online });
});
uploads.on("change", () => {
  const count = activity.unfinished.length + uploads.sending.length;
  set(fill(waiting, count), { hidden: !count });
  showConnection(activity.online, activity.locked);
});
acceptDrops(() => document.querySelector(".review") && address().video);
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
await activity.refresh();
route();
