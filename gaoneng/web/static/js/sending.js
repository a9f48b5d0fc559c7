// Sending a file a piece at a time, from wherever the server has got to.

import { send, sendBytes } from "./api.js";
import { sleep } from "./dom.js";
import { offer } from "./dropping.js";

const PIECE_BYTES = 16 << 20;
const WAITS_MS = [500, 1500, 4000]; // before each new try, while nothing gets through

/** Gives the upload's id. `report` is told that id, and how many bytes have gone. */
export async function sendFile(item, report, signal) {
  const described = { ...(await offer(item)), modified: item.file.lastModified };
  for (let failures = 0; ;) {
    try {
      let { id, received } = await send("POST", "uploads", described);
      report(id, received);
      while (received < item.file.size) {
        const at = received;
        const piece = item.file.slice(at, at + PIECE_BYTES);
        const path = `uploads/${id}?at=${at}`;
        ({ received } = await sendBytes("PATCH", path, piece, (n) => report(id, at + n), signal));
        failures = 0;
      }
      return id;
    } catch (error) {
      const mayPass = error.status === 0 || (error.status >= 502 && error.status <= 504);
      if (!mayPass || failures === WAITS_MS.length) throw error;
      await sleep(WAITS_MS[failures++]);
      signal.throwIfAborted();
    }
  }
}
