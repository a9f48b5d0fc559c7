// Which methods' curves are drawn. One that has not been worked out is queued when asked for.

import { activity } from "../activity.js";
import { get } from "../api.js";
import { heightsOf } from "../chart.js";
import { fill, h } from "../dom.js";
import { attempt, toast } from "../widgets.js";
import { methodName, t } from "../words.js";

export function curveChooser(id, timeline, signal) {
  const element = h(".legend");
  const [shown, busy] = [new Map(), new Set()];
  let [methods, ready] = [[], []];

  const tintOf = (method) => (method === ready[0] ? 0 : methods.indexOf(method) + 1);

  function draw() {
    timeline.showCurves([...shown].map(([method, heights]) => ({ heights, tint: tintOf(method) })));
    const hide = (method) => () => shown.delete(method) && draw();
    const chip = (method) =>
      h(
        `button.chip.tint-${tintOf(method)}`,
        {
          onclick: hide(method),
          disabled: method === ready[0] || busy.has(method),
          title: method === ready[0] ? null : t("hideCurve"),
        },
        h(busy.has(method) ? ".spinner" : "i"),
        methodName(method),
      );
    const listed = [...new Set([...shown.keys(), ...busy])];
    const others = methods.filter((method) => !listed.includes(method));
    const onchange = ({ target }) => attempt(() => add(target.value));
    const options = [
      h("option", { value: "" }, t("compare")),
      others.map((method) => h("option", { value: method }, methodName(method))),
    ];
    fill(
      element,
      listed.map(chip),
      others.length > 0 && h("select.chip", { onchange, "aria-label": t("compare") }, options),
    );
  }

  const load = async (method) =>
    shown.set(method, heightsOf(await get(`videos/${id}/curves/${method}`, signal)));

  async function add(method) {
    busy.add(method);
    draw();
    try {
      if (!ready.includes(method)) {
        const queued = await activity.request("POST", `videos/${id}/curves/${method}`);
        const job = await activity.follow(queued, () => {}, signal);
        if (job.state === "failed") return toast(job.error, "error");
      }
      await load(method);
    } finally {
      busy.delete(method);
      draw();
    }
  }

  /** `held` are the methods whose curves the server has, the one that proposed the clips first. */
  async function update(held) {
    ready = held;
    const wanted = ready.filter((method, place) => !place || shown.has(method));
    [methods] = await Promise.all([get("methods", signal), ...wanted.map(load)]);
    for (const method of shown.keys()) if (!ready.includes(method)) shown.delete(method);
    draw();
  }

  return { element, update };
}
