// Files that are dropped or chosen, with their folders, and what the server makes of them.

import { send } from "./api.js";

const HEAD_BYTES = 8192;

export const chosen = (file) => ({ file, name: file.webkitRelativePath || file.name });

/** Call it in the drop's own event, after which the browser forgets the items. */
export async function dropped({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return [...files].map(chosen);
  return (await Promise.all(entries.map(filesBelow))).flat();
}

async function filesBelow(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((...settle) => entry.file(...settle));
    return [{ file, name: entry.fullPath.slice(1) }];
  }
  const [reader, found] = [entry.createReader(), []];
  for (;;) {
    const batch = await new Promise((...settle) => reader.readEntries(...settle));
    if (!batch.length) return found;
    found.push(...(await Promise.all(batch.map(filesBelow))).flat());
  }
}

/** What the server is told of a file before it is sent. */
export async function offer({ file, name }) {
  const head = new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer());
  return { name, size: file.size, head: btoa(String.fromCharCode(...head)) };
}

/** The server's groups, waiting and left-out files, with items in place of their numbers. */
export async function planned(items, video) {
  const plan = await send("POST", "drops", { files: await Promise.all(items.map(offer)), video });
  const at = (places) => places.map((place) => items[place]);
  return {
    groups: plan.groups.map((group) => ({ ...group, files: at(group.files) })),
    waiting: at(plan.waiting),
    leftOut: at(plan.left_out),
  };
}
