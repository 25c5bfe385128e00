// Writes the test that shows each wrong rule.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeFolder, orInputError, pathFrom } from "../../../support/files.ts";
import type { ListedRule } from "./listing.ts";

/** With no `folder`, they go to a new temporary one, which stays. */
export function withReproducers(
  rules: readonly ListedRule[],
  folder: string | undefined,
  cwd: string,
): readonly ListedRule[] {
  if (!rules.some(({ wrong }) => wrong)) return rules;
  return orInputError(`cannot write to '${folder ?? tmpdir()}'`, () => {
    const place = folder ?? mkdtempSync(join(tmpdir(), "mirlit-wrong-"));
    makeFolder(pathFrom(cwd, place));
    return rules.map((rule) => {
      if (!rule.wrong) return rule;
      const reproducer = join(place, `${rule.test}.mir`);
      writeFileSync(pathFrom(cwd, reproducer), rule.wrong.source);
      return { ...rule, wrong: { ...rule.wrong, reproducer } };
    });
  });
}
