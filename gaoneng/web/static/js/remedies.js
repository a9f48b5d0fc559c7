// What the page offers where the command line has an option: how to read a file, and a login.

import { activity } from "./activity.js";
import { get, sendBytes } from "./api.js";
import { fill, h } from "./dom.js";
import { attempt, button, dialog, field, form, submit, toast } from "./widgets.js";
import { clock, t } from "./words.js";

const ENCODINGS = ["utf-8", "gb18030", "big5hkscs", "cp932", "cp949", "cp1252", "utf-16-le"];
const UNITS = [
  "s",
  "ms",
  "us",
  "hundredths",
  "tenths",
  "min",
  "1/25",
  "1/30",
  "1/60",
  "mm:ss",
  "time-of-day",
];

/** A job's or a video's notes, with those that tell of a loss marked. */
export const noteLines = ({ notes, warnings = [] }) =>
  notes.map((note) => h(warnings.includes(note) ? "p.warning" : "p", note));

/** `remedies` are those that the server's words call for, about a job or a `video`. */
export const remedyButton = (remedies = [], { video, id, state }) => [
  remedies.includes("reading") && button("", null, t("howToRead"), () => readingDialog(video)),
  remedies.includes("login") &&
    button("", null, t("login"), () => loginDialog(state === "failed" && id)),
];

export async function readingDialog(video) {
  const path = `videos/${video}/reading`;
  const first = await get(path);
  const choice = (name, options) =>
    field(
      t(`reading.${name}`),
      h("select", { name }, h("option", { value: "" }, t("automatic")), options),
    );
  const option = (value, label) => h("option", { value }, label);
  const [file, result, save] = [
    h(".sample"),
    h(".sample", { role: "status" }),
    submit(t("readSo")),
  ];
  const tableChoices = [
    choice("time_column"),
    choice("text_column"),
    choice(
      "time_unit",
      UNITS.map((unit) => option(unit, t(`unit.${unit}`))),
    ),
  ];
  const start = async (values) => {
    await activity.request("POST", path, chosen(values));
    box.close();
  };
  const fields = form(
    ".stack",
    start,
    file,
    h(
      ".fields",
      tableChoices,
      choice(
        "encoding",
        ENCODINGS.map((name) => option(name, t(`encoding.${name}`))),
      ),
    ),
    result,
    h(".actions", save),
  );
  const chosen = (values) =>
    Object.fromEntries(Object.entries(values).filter(([, value]) => value));

  function show({ lines, columns, count, seconds, comments, error }) {
    const labels = columns.map(([name], at) => `${at + 1} ${name}`);
    for (const each of tableChoices) each.hidden = !columns.length;
    for (const select of [fields.time_column, fields.text_column]) {
      const { value } = select;
      fill(
        select,
        select.firstChild,
        labels.map((label, at) => option(at + 1, label)),
      );
      select.value = value;
    }
    const cells = (_, row) =>
      h(
        "tr",
        columns.map((column) => h("td", column[row + 1])),
      );
    const head = h(
      "tr",
      labels.map((label) => h("th", label)),
    );
    fill(
      file,
      columns.length
        ? h("table", head, columns[0].slice(1).map(cells))
        : h("pre", lines.join("\n")),
    );
    const said = ([time, text]) => h("li", h("p", h("time", clock(time)), h("span", text)));
    fill(
      result,
      error
        ? h("p.warning", error)
        : h("p.good", `${t("commentCount", { n: count })} · ${clock(seconds)}`),
      h("ol.lines", comments.map(said)),
    );
    save.disabled = Boolean(error);
  }
  let asked = 0;
  fields.onchange = () =>
    attempt(async () => {
      const [turn, values] = [++asked, Object.fromEntries(new FormData(fields))];
      const preview = await get(`${path}?${new URLSearchParams(chosen(values))}`);
      if (turn === asked) show(preview);
    });
  show(first);
  const box = dialog(first.name, fields);
}

/** Once cookies are given, `job` is tried again. */
export async function loginDialog(job) {
  const keep = async () => {
    await sendBytes("PUT", "cookies", input.files[0]).finally(() => (input.value = ""));
    box.close();
    toast(t("loggedIn"));
    if (job) await activity.request("POST", `jobs/${job}/retry`);
  };
  const forget = async () => {
    await activity.request("DELETE", "cookies");
    box.close();
  };
  const input = h("input", { type: "file", hidden: true, onchange: () => attempt(keep) });
  const isKept = await get("cookies");
  const box = dialog(
    t("login"),
    h("p", t("loginText")),
    h(
      ".actions",
      isKept && [h("span.hint", t("loggedIn")), button("", null, t("delete"), forget)],
      button(".primary", null, t("chooseCookies"), () => input.click()),
    ),
    input,
  );
}
