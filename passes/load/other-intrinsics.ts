// Every target in LLVM's tree includes the intrinsics of all the others: some 14,000 records that it never reads.
// An import leaves those files out. They are read separately if MIR names an intrinsic that the target lacks.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { SourceFile } from "../../support/source.ts";
import type { TdLocation } from "./locate.ts";

/** A test for the files of intrinsics whose prefix the target's own .td files never mention. */
export function otherIntrinsicsTest({ td, intrinsicsTd }: TdLocation): ((file: SourceFile) => boolean) | undefined {
  if (intrinsicsTd === undefined) return undefined;
  const mentioned = prefixesIn(dirname(td));
  return ({ name, text }) => {
    if (name === intrinsicsTd || !name.startsWith(intrinsicsTd.slice(0, -".td".length))) return false;
    const prefixes = Array.from(text.matchAll(/\bTargetPrefix *= *"(\w+)"/g), (match) => match[1]);
    return prefixes.length > 0 && !prefixes.some((prefix) => mentioned.has(prefix));
  };
}

function prefixesIn(folder: string): Set<string> {
  const prefixes = new Set<string>();
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile() || !entry.name.endsWith(".td")) continue;
    const text = readFileSync(join(entry.parentPath, entry.name), "latin1");
    for (const [, prefix] of text.matchAll(/\bint_([a-z\d]+)/g)) prefixes.add(prefix);
  }
  return prefixes;
}
