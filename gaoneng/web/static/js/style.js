// The style editor: the settings of style.toml, beside a frame that shows them.

import { ask, get, send } from "./api.js";
import { fill, h } from "./dom.js";
import { dialog, field, form, submit } from "./widgets.js";
import { t } from "./words.js";

const PAUSE = 300; // milliseconds without a change, before a new frame is asked for

const slider = (min, max) => ({ type: "range", min, max, step: 0.05 });
// Each setting's table and key, and its input.
const SETTINGS = [
  ["text", "title", { maxlength: 200, required: true }],
  ["text", "name", { maxlength: 200, required: true }],
  ["text", "tags", {}],
  ["danmaku", "blocked", {}],
  ["danmaku", "size", slider(0.5, 3)],
  ["danmaku", "opacity", slider(0.1, 1)],
  ["danmaku", "area", slider(0.05, 1)],
  ["danmaku", "speed", slider(0.25, 4)],
  ["captions", "size", slider(0.5, 2)],
  ["captions", "colour", { type: "color" }],
  ["text", "colour", { type: "color" }],
  ["vertical", "headline", { type: "checkbox" }],
  ["vertical", "crop", { placeholder: "50" }],
  ["vertical", "face", { placeholder: "70, 60, 30, 40" }],
];

/** `clip` is the one that the frame is taken from. */
export async function styleDialog(video, clip) {
  const style = await get("style");
  const [frames, problem] = [h(".previews"), h("p.hint", { role: "status" })];
  const canvases = { wide: h("canvas"), vertical: h("canvas") };
  let [timer, turn] = [null, 0];

  const draw = async (shape, mine) => {
    const { start, end, title } = clip;
    const body = JSON.stringify({ start, end, title: title.slice(0, 100), shape, style });
    const headers = { "Content-Type": "application/json" };
    const answer = await ask(`videos/${video.id}/preview`, { method: "POST", headers, body });
    const image = await createImageBitmap(await answer.blob());
    if (mine !== turn) return;
    const canvas = Object.assign(canvases[shape], { width: image.width, height: image.height });
    canvas.getContext("2d").drawImage(image, 0, 0);
    canvas.dataset.turn = mine;
  };
  const refresh = async () => {
    const mine = ++turn;
    const said = await Promise.all(Object.keys(canvases).map((shape) => draw(shape, mine))).then(
      () => "",
      (error) => error.message,
    );
    if (mine === turn) fill(problem, said);
  };
  const control = ([table, key, attributes]) => {
    const was = style[table][key];
    const valueOf = ({ value, checked }) => {
      if (Array.isArray(was)) return value.split(/[,，]/).filter((each) => each.trim());
      return { number: Number(value), boolean: checked }[typeof was] ?? value;
    };
    const oninput = ({ target }) => {
      style[table][key] = valueOf(target);
      clearTimeout(timer);
      timer = setTimeout(refresh, PAUSE);
    };
    const shown = was === true || was === false ? { checked: was } : { value: [was].flat().join(", ") };
    return field(t(`style.${table}.${key}`), h("input", { ...attributes, ...shown, oninput }));
  };
  const save = async () => {
    await send("PATCH", "style", style);
    box.close();
  };

  const box = dialog(
    t("style"),
    fill(frames, Object.values(canvases)),
    problem,
    form(
      ".stack",
      save,
      h(".fields", SETTINGS.map(control)),
      h("p.hint", t("templateFields"), " {title} {rank} {streamer} {date} {room} {time} {video}"),
      h(".actions", submit(t("saveStyle"))),
    ),
  );
  box.signal.addEventListener("abort", () => clearTimeout(timer));
  refresh();
}
