import { lstatSync, readdirSync } from "node:fs";
import type { Word } from "../script/pipelines.ts";
import { escapeRegex } from "../script/python-regex.ts";

function segmentRegex(segment: string): RegExp {
  const source = segment.replace(
    /\\(.)|\[(!?)(.[^\]]*)\]|\*+|./gs,
    (piece, escaped?: string, not?: string, set?: string) => {
      if (set !== undefined) return `[${not ? "^" : ""}${set.replace(/[\\\]^]/g, "\\$&")}]`;
      if (piece.startsWith("*")) return ".*";
      return piece === "?" ? "." : escapeRegex(escaped ?? piece);
    },
  );
  return new RegExp(`^${segment.startsWith(".") ? "" : "(?!\\.)"}${source}$`, "s");
}

function matchesIn(folder: string, segment: string): string[] {
  try {
    if (/[*?[\\]/.test(segment)) {
      const regex = segmentRegex(segment);
      return readdirSync(`${folder}/`).flatMap((name) => (regex.test(name) ? [`${folder}/${name}`] : []));
    }
    lstatSync(`${folder}/${segment}`);
    return [`${folder}/${segment}`];
  } catch {
    return [];
  }
}

/** As in lit, matches are absolute paths, and a glob that matches nothing stays as it is. */
export function expandWord({ text, glob }: Word, cwd: string): string[] {
  if (glob === undefined) return [text];
  const isAbsolute = glob.startsWith("/");
  let paths = [isAbsolute ? "" : cwd];
  for (const segment of glob.split("/").slice(Number(isAbsolute))) {
    paths = paths.flatMap((folder) => matchesIn(folder, segment));
  }
  return paths.length > 0 ? paths.sort() : [text];
}
