// What a rerun changes, rule by rule. Numbered names shift whenever a pattern is added, so tests are paired by content.
import { type GeneratedTest, isIncidental, opcodesIn, testsIn } from "../../passes/llc/generated-tests.ts";

export const inputOf = ({ attributes, body }: GeneratedTest): string =>
  [attributes, ...body.filter(Boolean)].join("\n");
const outputOf = ({ checks }: GeneratedTest): string => checks.filter((line) => !line.includes("-LABEL:")).join("\n");
const patternOf = ({ comments }: GeneratedTest): string => comments.at(0) ?? "";

function selectionOf({ checks }: GeneratedTest): string {
  const opcodes = opcodesIn(checks).filter((opcode) => !isIncidental(opcode));
  return opcodes.join(" ") || "COPY";
}

function pairUp(before: readonly GeneratedTest[], after: readonly GeneratedTest[]): Map<GeneratedTest, GeneratedTest> {
  const pairs = new Map<GeneratedTest, GeneratedTest>();
  const unpaired = new Set(before);
  for (const keyOf of [(test: GeneratedTest): string => patternOf(test) + inputOf(test), inputOf, patternOf]) {
    const byKey = new Map<string, GeneratedTest[]>();
    for (const test of unpaired) if (!byKey.get(keyOf(test))?.push(test)) byKey.set(keyOf(test), [test]);
    for (const test of after) {
      const old = pairs.has(test) ? undefined : byKey.get(keyOf(test))?.shift();
      if (old && unpaired.delete(old)) pairs.set(test, old);
    }
  }
  return pairs;
}

/** One line for each, from the texts of the old selected file and the new one. */
export function changesBetween(oldText: string, newText: string): string[] {
  const [before, after] = [testsIn(oldText), testsIn(newText)];
  const pairs = pairUp(before, after);
  const kept = new Set(pairs.values());
  const line = (what: string, test: GeneratedTest): string =>
    `${what}: ${test.name}: ${patternOf(test)} => ${selectionOf(test)}`;
  const changed = after.flatMap((test) => {
    const old = pairs.get(test);
    if (!old) return line("added", test);
    const was = selectionOf(old) === selectionOf(test) ? undefined : selectionOf(old);
    if (inputOf(old) !== inputOf(test) && !was) return line("tested differently", test);
    if (outputOf(old) === outputOf(test)) return [];
    return `${line("selects differently", test)}, ${was ? `was ${was}` : "with other operands"}`;
  });
  return [...before.filter((test) => !kept.has(test)).map((test) => line("removed", test)), ...changed];
}
