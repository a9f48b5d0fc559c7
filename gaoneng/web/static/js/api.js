// Calls to the server.

import { language, t } from "./words.js";

// With this, the server words its notes and errors for the page, and not for the command line.
const WORDING = { "X-Page-Language": language };

/** Told of each change, so that they need not wait for their next look at the server. */
export const otherTabs = new BroadcastChannel("gaoneng");

export class Refusal extends Error {
  /** `status` is 0 if the server did not answer. */
  constructor(status, answer) {
    const reason = status === 401 ? t("locked") : answer?.detail;
    super(reason ?? t(status ? "serverFault" : "noAnswer", { status }));
    this.status = status;
  }
}

export async function ask(path, options = {}) {
  let response;
  try {
    response = await fetch(`/api/${path}`, {
      ...options,
      headers: { ...WORDING, ...options.headers },
    });
  } catch (error) {
    throw error.name === "AbortError" ? error : new Refusal(0);
  }
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => null));
  return response;
}

export const get = async (path, signal) => (await ask(path, { signal })).json();

export async function send(method, path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  // With keepalive, a decision is saved even if the page is closed straight after.
  const keepalive = method === "PATCH";
  const response = await ask(path, { method, headers, body: JSON.stringify(body), keepalive });
  otherTabs.postMessage("changed");
  return response.status === 204 ? null : response.json();
}

/** Unlike fetch, XMLHttpRequest tells how many bytes it has sent. */
export function sendBytes(method, path, body, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    signal?.throwIfAborted();
    if (signal) signal.onabort = () => request.abort();
    request.open(method, `/api/${path}`);
    for (const header of Object.entries(WORDING)) request.setRequestHeader(...header);
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress?.(event.loaded);
    request.onloadend = () => {
      if (request.status >= 200 && request.status < 300) resolve(request.response);
      else reject(signal?.reason ?? new Refusal(request.status, request.response));
    };
    request.send(body);
  });
}

/** Save an answer as a file. A plain link would put a refusal in place of the page. */
export async function download(path) {
  const response = await ask(path);
  const link = document.createElement("a");
  link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
