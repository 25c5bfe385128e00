// Features that no config will ever define, because they are misspellings of one that it does.
import type { Diagnostic } from "../../support/diagnostics.ts";
import { editDistance } from "../../support/suggest.ts";
import { featuresNamedIn } from "../script/features.ts";
import type { Script } from "../script/parse.ts";

const SEPARATOR = /[-_=.]/;

function sortedLetters(word: string): string {
  return word.split("").sort().join("");
}

/** Features come in families whose members are a letter apart: arm and arc, asan and msan, lld and lldb, gfx8 and gfx9. */
function isMisspelledWord(written: string, defined: string): boolean {
  if (written.replace(/\D/g, "") !== defined.replace(/\D/g, "")) return false;
  const distance = editDistance(written, defined);
  if (distance === 1 && sortedLetters(written) === sortedLetters(defined)) return true;
  const [shorter, longer] = [written, defined].sort((a, b) => a.length - b.length);
  if (longer.length < 4 || (written.endsWith("san") && defined.endsWith("san"))) return false;
  if (longer.endsWith(shorter) || (longer.startsWith(shorter) && longer !== `${shorter}s`)) return false;
  return distance <= (shorter.length < 8 ? 1 : 2);
}

function isMisspellingOf(written: string, defined: string): boolean {
  const [ours, theirs] = [written, defined].map((name) => name.toLowerCase().split(SEPARATOR));
  if (ours.join("") === theirs.join("")) return true;
  if (ours.length !== theirs.length) return false;
  const differing = [...ours.keys()].filter((index) => ours[index] !== theirs[index]);
  return differing.length === 1 && isMisspelledWord(ours[differing[0]], theirs[differing[0]]);
}

export function misspelledFeatures({ conditions }: Script, features: readonly string[]): Diagnostic[] {
  return Object.values(conditions)
    .flat()
    .flatMap(({ expression, range }) =>
      featuresNamedIn(expression).flatMap((name): Diagnostic[] => {
        if (name.includes("{{") || features.includes(name)) return [];
        const meant = features.find((feature) => isMisspellingOf(name, feature));
        if (meant === undefined) return [];
        const start = range.file.text.indexOf(name, range.end);
        const message = `no feature is called '${name}'; did you mean '${meant}'?`;
        return [
          { severity: "warning", message, range: start < 0 ? range : range.file.range(start, start + name.length) },
        ];
      }),
    );
}
