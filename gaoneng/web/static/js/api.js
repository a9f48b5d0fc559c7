// Calls to the server.

import { t } from "./words.js";

export class Refusal extends Error {
  /** `status` is 0 if the server did not answer. */
  constructor(status, answer) {
    super(answer?.detail ?? t(status ? "serverFault" : "noAnswer", { status }));
    this.status = status;
  }
}

export async function ask(path, options = {}) {
  let response;
  try {
    response = await fetch(`/api/${path}`, options);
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
  return response.status === 204 ? null : response.json();
}

/** Post files by field. Unlike fetch, XMLHttpRequest tells how far it has got. */
export async function upload(path, files, onProgress, signal) {
  const sizes = Object.entries(files).map(([field, file]) => [field, file.size]);
  await ask(`room?${new URLSearchParams(sizes)}`, { signal });
  return new Promise((resolve, reject) => {
    const [request, form] = [new XMLHttpRequest(), new FormData()];
    for (const [field, file] of Object.entries(files)) form.append(field, file);
    signal.throwIfAborted();
    signal.onabort = () => request.abort();
    request.open("POST", `/api/${path}`);
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onloadend = () => {
      if (request.status === 200) resolve(request.response);
      else reject(signal.reason ?? new Refusal(request.status, request.response));
    };
    request.send(form);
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
