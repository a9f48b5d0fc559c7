// The queue as the server last told it: asked often while work is going on, and seldom otherwise.

import { get, otherTabs, send } from "./api.js";
import { Emitter } from "./dom.js";

const [BUSY_MS, IDLE_MS] = [300, 2000];

export const isFinished = (job) => job.state === "done" || job.state === "failed";

class Activity extends Emitter {
  jobs = [];
  uploads = [];
  revision = null;
  online = true;
  /** Whether the server answers, but does not take this browser's token. */
  locked = false;
  #timer;
  #asked = 0;

  get unfinished() {
    return this.jobs.filter((job) => !isFinished(job));
  }

  async refresh() {
    clearTimeout(this.#timer);
    const turn = ++this.#asked;
    const [answer, fault] = await get("jobs").then(
      (jobs) => [jobs],
      (error) => [null, error],
    );
    if (turn !== this.#asked) return;
    Object.assign(this, answer, { online: !fault, locked: fault?.status === 401 });
    const isBusy = this.online && this.unfinished.length && !document.hidden;
    this.#timer = setTimeout(() => this.refresh(), isBusy ? BUSY_MS : IDLE_MS);
    this.emit("change");
  }

  /** Ask for something that changes the queue. */
  async request(method, path, body) {
    const answer = await send(method, path, body);
    await this.refresh();
    return answer;
  }

  /** Call `listener` when the library changes, or a job that `matters` comes, goes or moves on. */
  onNews(matters, listener, signal) {
    const news = () =>
      String([this.revision, this.jobs.filter(matters).map((j) => j.id + j.state)]);
    let last = news();
    const check = () => {
      if (last === news()) return;
      last = news();
      listener();
    };
    this.on("change", check, signal);
  }

  /** Call `listener` with a job now and at each change. Gives the job once it has finished. */
  follow(job, listener, signal) {
    listener(job);
    return new Promise((resolve) => {
      const done = new AbortController();
      const check = async () => {
        const listed = this.jobs.find(({ id }) => id === job.id);
        job = listed ?? (await get(`jobs/${job.id}`).catch(() => job));
        listener(job);
        if (!isFinished(job)) return;
        done.abort();
        resolve(job);
      };
      this.on("change", check, AbortSignal.any([signal, done.signal]));
      check();
    });
  }
}

export const activity = new Activity();
otherTabs.onmessage = () => activity.refresh();
// A tab that was hidden has had its timers slowed.
addEventListener("visibilitychange", () => document.hidden || activity.refresh());
