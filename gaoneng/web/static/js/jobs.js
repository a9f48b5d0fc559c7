// A job as a row: what it is doing, why it failed, and what can be done about it.

import { activity, isFinished } from "./activity.js";
import { fill, h, set, whenChanged } from "./dom.js";
import { noteLines, remedyButton } from "./remedies.js";
import { row } from "./rows.js";
import { picker } from "./uploads.js";
import { button, confirm, link, tool } from "./widgets.js";
import { moment, t } from "./words.js";

const ICONS = { add: "upload", download: "download", cut: "cut", train: "learn" };

/** A job that left out or cut short some of its files is not simply done. */
export const isFlawed = (job) => job.state === "done" && job.warnings?.length > 0;

function stateOf(job) {
  if (job.cancelled) return t(isFinished(job) ? "cancelled" : "cancelling");
  return t(isFlawed(job) ? "flawed" : `state.${job.state}`);
}

const act = (job, verb, body) => () => activity.request("POST", `jobs/${job.id}/${verb}`, body);

function actionsFor(job) {
  if (!isFinished(job))
    return button(".quiet", null, t("cancel"), act(job, "cancel"), { disabled: job.cancelled });
  const forget = () => activity.request("DELETE", `jobs/${job.id}`);
  const dismiss = tool("close", t("dismiss"), forget);
  if (job.result.code === "would_replace")
    return [button("", null, t("replace"), act(job, "retry", { replace: true })), dismiss];
  const again = [
    remedyButton(job.remedies, job),
    button("", "retry", t("retry"), act(job, "retry")),
  ];
  if (job.result.code === "needs_comments") {
    const input = picker(job.video);
    const drop = () => confirm(t("dismiss"), t("dropVideoText"), t("delete"), forget);
    const choose = button("", null, t("otherComments"), () => input.click());
    return [
      job.remedies.length ? remedyButton(job.remedies, job) : again,
      choose,
      input,
      tool("close", t("dismiss"), drop),
    ];
  }
  if (job.state === "failed") return [again, dismiss];
  if (job.kind === "cut") return link("", "#/reels", t("watch"));
  return [
    remedyButton(job.remedies, job),
    link("", job.kind === "train" ? "#/learn" : `#/videos/${job.video}`, t("open")),
    dismiss,
  ];
}

export function jobRow(first) {
  const { element, title, detail, notes, actions, bar } = row(ICONS[first.kind] ?? "curve");
  const showState = whenChanged((job) => {
    const state = job.cancelled && isFinished(job) ? "cancelled" : job.state;
    set(element, { "data-state": isFlawed(job) ? "flawed" : state });
    fill(notes, noteLines(job));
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
      : [job.task !== job.state && job.task, share];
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
