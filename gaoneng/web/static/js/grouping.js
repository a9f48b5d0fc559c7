// What each of the user's files is, and which of them belong to one video.

const VIDEO = /\.(mp4|mkv|flv|ts|webm|mov|m4v|avi|m2ts|wmv|mpe?g|rmvb)$/i;
const COMMENTS = /(?<!\.info)\.(xml|jsonl?|ndjson|pb|bin|so|csv|tsv|gz)$/i;
const SUBTITLES = /\.(srt|vtt)$/i;
const ASS = /\.(ass|ssa)$/i;
const ASS_HEAD = 4 << 20; // bytes; embedded fonts may come before the first line of dialogue

export const stemOf = ({ name }) =>
  name.replace(/\.gz$/i, "").replace(/(\.(live_chat|danmaku|comments|rechat|info))?\.\w+$/i, "");

/** A file with the `field` of the upload that it goes in. */
export async function identified(file) {
  const { name } = file;
  const isSubtitles = SUBTITLES.test(name) || (ASS.test(name) && (await isDialogue(file)));
  return { file, name, field: VIDEO.test(name) ? "video" : isSubtitles ? "subtitles" : "comments" };
}

/** Danmaku is saved as ASS too, but nearly every line of it is moved or placed. */
async function isDialogue(file) {
  const text = (await file.slice(0, ASS_HEAD).text()).replaceAll("\0", ""); // as UTF-16 has
  const events = text.split("\nDialogue:").slice(1);
  return events.filter((event) => /\\(move|pos)\(/.test(event)).length < events.length / 2;
}

/** What downloaders leave beside a comments file: its cover, its metadata, a copy as ASS. */
export const isByproduct = (item, items) =>
  item.field === "comments" &&
  !COMMENTS.test(item.name) &&
  items.some((other) => COMMENTS.test(other.name) && stemOf(other) === stemOf(item));

/**
 * Identified files as groups, each with its files by field. They belong together by their stems
 * or, if there is just one of each kind, by having come.
 */
export function grouped(items) {
  const isOneVideo = new Set(items.map(({ field }) => field)).size === items.length;
  const groups = [];
  for (const item of items) {
    const fits = (group) =>
      !group[item.field] && (isOneVideo || stemOf(Object.values(group)[0]) === stemOf(item));
    const group = groups.find(fits) ?? groups[groups.push({}) - 1];
    group[item.field] = item;
  }
  return groups;
}
