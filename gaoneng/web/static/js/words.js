// The page's language, and how it writes times and amounts.

import choices from "./strings/choices.js";
import general from "./strings/general.js";
import posting from "./strings/posting.js";
import review from "./strings/review.js";

export const STRINGS = { ...general, ...choices, ...posting, ...review };

export const language =
  localStorage.getItem("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

/** t("comments", { n: 2 }). English gives its singular and plural as "one|many". */
export function t(key, values = {}) {
  const forms = STRINGS[key][language === "zh" ? 1 : 0].split("|");
  return forms.at(values.n === 1 ? 0 : -1).replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? value.toLocaleString(language) : value;
  });
}

/** For words from the server, which may be newer than these tables. */
export const translated = (key, otherwise) => (Object.hasOwn(STRINGS, key) ? t(key) : otherwise);

export const methodName = (method) => translated(`method.${method}`, method);

/** 3725.46 → "1:02:05", or with `tenths` "1:02:05.4". */
export function clock(seconds, tenths = false) {
  const count = Math.floor(Math.max(seconds, 0) * 10 + 1e-6);
  const [hour, minute, second] = [count / 36000, (count / 600) % 60, (count / 10) % 60].map(
    Math.floor,
  );
  const two = (number) => String(number).padStart(2, "0");
  return `${hour ? `${hour}:${two(minute)}` : minute}:${two(second)}${tenths ? `.${count % 10}` : ""}`;
}

export const range = ({ start, end }) => `${clock(start)} – ${clock(end)}`;

export const lengthOf = (clips) =>
  clock(Math.round(clips.reduce((sum, c) => sum + c.end - c.start, 0)));

export function size(bytes) {
  const power = Math.min(Math.floor(Math.log10(bytes || 1) / 3), 3);
  return `${(bytes / 1000 ** power).toFixed(power > 1 ? 1 : 0)} ${["B", "kB", "MB", "GB"][power]}`;
}

export const moment = (seconds) =>
  new Date(seconds * 1000).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
