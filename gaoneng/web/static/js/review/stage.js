// The picture with the comments over it, and the buttons under it.

import { fill, h, set, whenChanged } from "../dom.js";
import { icon } from "../icons.js";
import { picker } from "../uploads.js";
import { button, tool } from "../widgets.js";
import { clock, t } from "../words.js";
import { danmakuLayer } from "./danmaku.js";
import { captions } from "./speech.js";

const SPEEDS = [1, 1.5, 2, 0.5];

/** A button for a command, which tells its key. */
export const commandTool = (commands, name, iconName, look) =>
  tool(iconName, t(name), commands[name].run, commands[name].hint, look);

/** Adds the commands that concern it to `view`. `overlays` lie over the picture. */
export function stage({ video, player, feed, speech, overlays, commands, view, signal }) {
  const [danmaku, message, input] = [
    danmakuLayer(player, feed, signal),
    h(".message"),
    picker(video.id),
  ];
  const spoken = captions(player, speech);
  const preview = h("span.preview", { hidden: true, title: t("previewText") }, t("preview"));
  const screen = h(
    ".screen",
    { onclick: () => player.toggle() },
    video.has_media && player.media,
    message,
    danmaku,
    spoken,
    overlays,
    preview,
  );
  if (!video.has_media) {
    fill(
      message,
      video.lost_media ? h("p", t("lostMedia")) : h("p.desktop", t("noMedia")),
      button("", "upload", t("addItsVideo"), () => input.click()),
    );
  }
  player.on("fault", (reason) => fill(message, icon("alert"), h("p", reason)));
  for (const name of [
    "waiting",
    "seeking",
    "playing",
    "seeked",
    "loadstart",
    "loadeddata",
    "error",
  ]) {
    player.media.addEventListener(name, () =>
      screen.classList.toggle("busy", !player.media.error && player.media.readyState < 2),
    );
  }

  const command = (name, iconName, look) => commandTool(commands, name, iconName, look);
  const [play, mute, comments] = [
    command("playPause", "play", ".play"),
    command("mute", "sound", ".desktop"),
    command("danmaku", "comments"),
  ];
  const captioned = command("captions", "subtitles");
  const speed = command("speed", null, ".speed");
  const highlights = button(
    ".quiet.highlights",
    "spark",
    t("highlightsOnly"),
    commands.highlightsOnly.run,
    { title: `${t("highlightsOnly")} (H)`, "aria-label": t("highlightsOnly") },
  );
  const showState = () => {
    fill(play, icon(player.playing ? "pause" : "play"));
    fill(mute, icon(player.media.muted ? "muted" : "sound"));
    fill(speed, `${player.media.playbackRate}×`);
    set(highlights, { "aria-pressed": Boolean(player.highlights) });
    set(comments, { "aria-pressed": !danmaku.hidden });
    set(captioned, { "aria-pressed": !spoken.hidden, hidden: !speech.lines.length });
    preview.hidden = !player.isPreview;
  };
  const time = h("time.now");
  const showTime = whenChanged((text) => fill(time, text));
  player.on("state", showState);
  speech.on("change", showState);
  player.on("tick", (now) => showTime(clock(now, !player.playing)));

  /** A function that shows or hides a layer. The choice is remembered. */
  const toggler = (layer, name) => {
    layer.hidden = localStorage.getItem(name) === "off";
    return () => {
      layer.hidden = !layer.hidden;
      localStorage.setItem(name, layer.hidden ? "off" : "on");
      showState();
    };
  };
  view.toggleDanmaku = toggler(danmaku, "danmaku");
  view.toggleCaptions = toggler(spoken, "captions");
  view.nextSpeed = () => {
    player.media.playbackRate =
      SPEEDS[(SPEEDS.indexOf(player.media.playbackRate) + 1) % SPEEDS.length];
    showState();
  };
  view.toggleFullScreen = () => {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (screen.requestFullscreen) screen.requestFullscreen();
    else player.media.webkitEnterFullscreen?.();
  };
  showState();

  const length = h("span");
  const showLength = () => fill(length, ` / ${clock(player.duration)}`);
  player.on("grow", showLength);
  showLength();

  const transport = h(
    ".transport",
    h(".group", command("previousClip", "previous"), play, command("nextClip", "next")),
    h(".clock", time, length),
    h(
      ".group",
      highlights,
      speed,
      comments,
      captioned,
      video.has_media && mute,
      command("fullScreen", "full"),
    ),
  );
  return h(".stage", screen, transport, input);
}
