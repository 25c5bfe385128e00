// What a rerun changes, rule by rule. Numbered names shift whenever a pattern is added, so tests are paired by content.

import { type GeneratedTest, isIncidental, opcodesIn, testsIn } from "../../passes/llc/generated-tests.ts";
import { Pairing } from "../pairing.ts";

export const inputOf = ({ attributes, body }: GeneratedTest): string =>
  [attributes, ...body.filter(Boolean)].join("\n");
const outputOf = ({ checks }: GeneratedTest): string => checks.filter((line) => !line.includes("-LABEL:")).join("\n");
const patternOf = ({ comments }: GeneratedTest): string => comments.at(0) ?? "";

function selectionOf({ checks }: GeneratedTest): string {
  const opcodes = opcodesIn(checks).filter((opcode) => !isIncidental(opcode));
  return opcodes.join(" ") || "COPY";
}

/** One line for each change, from the texts of the old selected file and the new one. */
export function changesBetween(oldText: string, newText: string): string[] {
  const [before, after] = [testsIn(oldText), testsIn(newText)];
  const pairs = new Map<GeneratedTest, GeneratedTest>();
  const pairing = new Pairing(before, after, (old, test) => pairs.set(test, old));
  pairing.pairBy((test) => patternOf(test) + inputOf(test));
  pairing.pairBy(inputOf);
  pairing.pairBy(patternOf);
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
  return [...Array.from(pairing.unpairedOld, (test) => line("removed", test)), ...changed];
}
