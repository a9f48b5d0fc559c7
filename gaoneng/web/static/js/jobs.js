// A job as a row: what it is doing, why it failed, and what can be done about it.

import { activity, isFinished } from "./activity.js";
import { fill, h, set, whenChanged } from "./dom.js";
import { icon } from "./icons.js";
import { button, link, meter, tool } from "./widgets.js";
import { moment, t, translated } from "./words.js";

const ICONS = { add: "upload", download: "download", cut: "cut", train: "learn" };

export const stateOf = (job) =>
  t(job.cancelled ? (isFinished(job) ? "cancelled" : "cancelling") : `state.${job.state}`);

const act = (job, verb) => () => activity.request("POST", `jobs/${job.id}/${verb}`);

function actionsFor(job) {
  if (!isFinished(job))
    return button(".quiet", null, t("cancel"), act(job, "cancel"), { disabled: job.cancelled });
  const dismiss = tool("close", t("dismiss"), () => activity.request("DELETE", `jobs/${job.id}`));
  if (job.state === "failed") return [button("", "retry", t("retry"), act(job, "retry")), dismiss];
  if (job.kind === "cut") return link("", "#/reels", t("watch"));
  return [link("", job.kind === "train" ? "#/learn" : `#/videos/${job.video}`, t("open")), dismiss];
}

/** The frame of a row, for a job or an upload. */
export function row(iconName) {
  const parts = {
    title: h("strong"),
    detail: h("p"),
    notes: h(".notes"),
    actions: h(".actions"),
    bar: meter(),
  };
  const text = h(".text", parts.title, parts.detail, parts.notes, parts.bar.element);
  return { ...parts, element: h(".job", h(".badge", icon(iconName)), text, parts.actions) };
}

export function jobRow(first) {
  const { element, title, detail, notes, actions, bar } = row(ICONS[first.kind] ?? "curve");
  const showState = whenChanged((job) => {
    set(element, { "data-state": job.cancelled && isFinished(job) ? "cancelled" : job.state });
    fill(
      notes,
      job.notes.map((note) => h("p", note)),
    );
    fill(actions, actionsFor(job));
  });
  const update = (job) => {
    showState({ ...job, task: "", progress: 0 });
    fill(title, job.title || t(`kind.${job.kind}`));
    const share = job.progress == null ? "" : `${Math.floor(100 * job.progress)}%`;
    const more = isFinished(job)
      ? [
          job.error && !job.cancelled
            ? job.error
            : `${t(`kind.${job.kind}`)} · ${moment(job.created)}`,
        ]
      : [job.task !== job.state && translated(`task.${job.task}`, job.task), share];
    fill(
      detail,
      h("b.state", stateOf(job)),
      more.filter(Boolean).map((part) => ` · ${part}`),
    );
    bar.element.hidden = isFinished(job) || job.state === "queued";
    bar.show(job.progress);
  };
  update(first);
  return { element, update };
}
