// What the subjects share.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../support/package.ts";

/** The paragraphs of a file in seeds/. */
export function ownSeeds(name) {
  const text = readFileSync(packagePath(`bench/fuzz/seeds/${name}`), "utf8");
  return text.split(/(?<=\n)\n/).map((paragraph) => ({ text: paragraph }));
}

export function textsIn(folders, pattern) {
  return folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => pattern.test(name))
      .sort()
      .map((name) => readFileSync(join(folder, name), "utf8")),
  );
}

/** Throws unless `reprint` takes the text and gives it back. */
export function checkRoundTrip(printed, reprint, normalize = (text) => text) {
  let problem;
  try {
    const reprinted = reprint(printed);
    if (reprinted === printed) return;
    const [lines, again] = [printed, reprinted].map((text) => normalize(text).split("\n"));
    const at = [...lines, undefined].findIndex((line, index) => line !== again[index]);
    if (at >= 0) problem = `'${lines[at]}' became '${again[at]}'`;
  } catch (error) {
    const { range } = error.diagnostic ?? {};
    problem = `${error.message}\n${range?.file.lineAt(range.start).text ?? error.report ?? ""}`;
  }
  if (!problem) return;
  const kind = problem.replace(/\d+/g, "").slice(0, 20);
  throw Object.assign(new Error(`what was printed does not read back: ${problem}`), { kind });
}
