// What the shared rewriting needs to know about one function of an assembly test.
import type { Diagnostic } from "../../support/diagnostics.ts";
import type { PrefixChoice } from "../checks/prefixes.ts";
import {
  AFTER_A_BRACE,
  type Block,
  type Context,
  type FunctionPlan,
  separatorsAmong,
  unreachedWarning,
} from "../checks/rewrite.ts";
import type { FunctionSection, TestLine } from "../checks/sections.ts";
import type { BlockWriter } from "./blocks.ts";
import { isInstruction } from "./cut.ts";
import { evidenceOn, handWritten } from "./hand-written.ts";
import { definedName } from "./outline.ts";
import { type AssemblyFunction, withoutLayout } from "./patterns.ts";

export interface AssemblyContext extends Context<AssemblyFunction> {
  readonly writer: BlockWriter;
}

/** For a target that names none. */
const LIKELY_REGISTER = /\b([a-z]{1,2})\d+\b/;

/** The bare `;` and the `;.` that another script puts around its checks. */
export function separatorsOf(lines: readonly TestLine[], checks: ReadonlySet<TestLine>, cx: Context): TestLine[] {
  return [
    ...separatorsAmong(lines, checks, cx),
    ...lines.filter(({ text, isDisabled }) => !isDisabled && text.trim() === ";."),
  ];
}

function unreachedIn({ lines }: FunctionSection, { runs }: AssemblyContext): Diagnostic[] {
  return lines.slice(1).flatMap((line) => {
    const name = definedName(line);
    return name !== undefined && runs.some(({ functions }) => functions.has(name))
      ? unreachedWarning(name, AFTER_A_BRACE, line)
      : [];
  });
}

/** Inline assembly or a second section can look like the end of the function. */
function cutShort(name: string, printed: readonly AssemblyFunction[]): string[] {
  const ends = new Set(printed.flatMap(({ earlyEnd }) => (earlyEnd ? withoutLayout(earlyEnd).trim() : [])));
  return Array.from(ends, (end) => `the checks of '${name}' stop at '${end}', though instructions follow`);
}

export function planFor(section: FunctionSection, choice: PrefixChoice<Block>, cx: AssemblyContext): FunctionPlan {
  const { name, lines, checksAt } = section;
  const evidence = evidenceOn(name, cx.header, cx.runs);
  return {
    ...choice,
    syntax: { isInstruction, registers: evidence.printed.at(0)?.target.registers ?? LIKELY_REGISTER },
    unreached: unreachedIn(section, cx),
    handWritten: (checks) => handWritten(lines, checks, evidence),
    alsoRemoved: (checks) => [
      ...lines.slice(0, checksAt).filter(({ text, isDisabled }) => text === "" && !isDisabled),
      ...separatorsOf(lines.slice(checksAt), checks, cx),
    ],
    doubts: () => [
      ...cutShort(name, evidence.printed),
      ...([...choice.blocks.values()].some((block) => block.lines.at(-1)?.includes("-LABEL: "))
        ? [`'${name}' has no instructions to check`]
        : []),
    ],
  };
}
