// From a MIR test and what its RUN lines printed to the test's new text.
import type { PrintedFunction } from "../../passes/llc/printed-functions.ts";
import { BUILT_IN_RELEASE, type Release, releaseHas } from "../../passes/target/releases.ts";
import type { Diagnostic } from "../../support/diagnostics.ts";
import type { SourceFile } from "../../support/source.ts";
import { unreachable } from "../../support/unreachable.ts";
import type { CodeSyntax } from "../checks/code-change.ts";
import type { RewriteOptions } from "../checks/format.ts";
import { headerFor, MIR_SCRIPT } from "../checks/header.ts";
import { noInstruction } from "../checks/obstacles.ts";
import { checksAmong, isComment } from "../checks/old-checks.ts";
import { VARIABLE } from "../checks/patterns.ts";
import type { RunOutput } from "../checks/prefixes.ts";
import {
  AFTER_A_BRACE,
  type Block,
  type Context,
  contextFor,
  type Edit,
  editsOf,
  type FunctionPlan,
  isRemoved,
  lossWarning,
  lostCheck,
  print,
  type Rewrite,
  rewriteFunction,
  separatorsAmong,
  unreachedWarning,
} from "../checks/rewrite.ts";
import type { TestLine } from "../checks/sections.ts";
import { checkBlock, chooseExpectations, END_OF_FUNCTION, type Expectation } from "./blocks.ts";
import { failedBefore } from "./failed-isel.ts";
import { evidenceOf, handWritten, instructionIn } from "./hand-written.ts";
import { indentedToFit } from "./indentation.ts";
import { functionNameOn, type MirFunctionSection, outline, type Section } from "./outline.ts";

export interface MirContext extends Context<PrintedFunction> {
  readonly release: Release;
  readonly pinEnd: boolean;
}

const SYNTAX: CodeSyntax = {
  isInstruction: (pattern) => instructionIn(pattern) !== undefined,
  registers: /\[\[\w+\]\]|%\d+\b|\$([a-z]+)\d+\b/,
  normalized: (pattern) => pattern.replace(VARIABLE, "[[$1]]"),
};

export function rewriteChecks(
  test: SourceFile,
  runs: readonly RunOutput<PrintedFunction>[],
  options: RewriteOptions,
): Edit[] {
  const { release = BUILT_IN_RELEASE } = options;
  const cx: MirContext = {
    ...contextFor(test, runs, headerFor(test, MIR_SCRIPT, options), options),
    release,
    pinEnd: options["pin-end"] ?? test.text.includes(`-NEXT: ${END_OF_FUNCTION}`),
  };
  return editsOf(
    outline(test).map((section) => rewriteSection(section, cx)),
    cx,
  );
}

function rewriteSection(section: Section, cx: MirContext): Rewrite {
  const { lines } = section;
  switch (section.kind) {
    case "function":
      return rewriteFunction(section, planFor(section, cx), cx);
    case "between": {
      const warnings = unreachedWarnings(lines, cx);
      return { lines, after: print(lines, cx), warnings, undecided: warnings.length };
    }
    case "module": {
      if (cx.wasGenerated && !cx["drop-hand-written"]) return { lines, after: print(lines, cx), warnings: [] };
      const checks = checksAmong(lines, cx.prefixes).filter((check) => isRemoved(check, cx));
      const gone = new Set(checks.map(({ line }) => line));
      for (const line of alsoRemoved(lines, gone, cx)) gone.add(line);
      const kept = lines.filter((line) => !gone.has(line));
      return {
        lines,
        after: print(kept, cx),
        warnings: [],
        lost: [...checks.map(lostCheck), ...lostComments(lines, cx)],
      };
    }
    default:
      return unreachable(section);
  }
}

/** Older scripts delete comments, which takes a flag here. Even then, what lit or FileCheck reads stays. */
function droppedComments(lines: readonly TestLine[], cx: MirContext): TestLine[] {
  if (!cx["drop-hand-written"] || !releaseHas(cx.release, "scriptDropsComments")) return [];
  const prefixes = new Set([...cx.prefixes, ...cx.otherCalls.flatMap((call) => call.prefixes)]);
  return lines.filter((line) => isComment(line, prefixes));
}

function lostComments(lines: readonly TestLine[], cx: MirContext): Diagnostic[] {
  return droppedComments(lines, cx).map((line) => lossWarning(`comment, as LLVM ${cx.release}'s script does`, line));
}

function alsoRemoved(lines: readonly TestLine[], checks: ReadonlySet<TestLine>, cx: MirContext): TestLine[] {
  const comments = droppedComments(lines, cx);
  return [...comments, ...separatorsAmong(lines, new Set([...checks, ...comments]), cx)];
}

function blockFor(prefix: string, expected: Expectation, section: MirFunctionSection, cx: MirContext): Block {
  const { name, isSingleBlock: omitBlockLabel } = section;
  const old = cx["reset-variable-names"] ? [] : checksAmong(section.lines, new Set([prefix]));
  const namesFrom = old.flatMap((check) => (isRemoved(check, cx) ? check.pattern : []));
  const printFixedStack = cx.header.has("--print-fixed-stack");
  const lines = checkBlock(prefix, expected, { omitBlockLabel, printFixedStack, pinEnd: cx.pinEnd, namesFrom });
  const { failedISel, body, patterns } = expected;
  return {
    lines,
    regression(before) {
      if (failedISel && !failedBefore(before, patterns)) return `llc now gives up on '${name}' (failedISel)`;
      return lines.length === 0 ? noInstruction(name, patterns.length < body.length) : undefined;
    },
  };
}

export function planFor(section: MirFunctionSection, cx: MirContext): FunctionPlan {
  const { name, lines } = section;
  const choice = chooseExpectations(name, cx.runs, cx.release, cx.header.filters);
  const expected = [...choice.blocks.values()];
  const blocks = new Map(Array.from(choice.blocks, ([prefix, each]) => [prefix, blockFor(prefix, each, section, cx)]));
  const evidence = evidenceOf(cx.header, cx);
  return {
    ...choice,
    blocks,
    syntax: SYNTAX,
    unreached: unreachedWarnings(lines.slice(1), cx),
    handWritten: (checks) => handWritten(lines, checks, { ...evidence, printed: expected.flatMap(({ body }) => body) }),
    alsoRemoved: (checks) => alsoRemoved(lines, checks, cx),
    lostComments: lostComments(lines, cx),
    doubts: (changes) => [
      ...([...blocks.values()].some((block) => block.lines.length === 0)
        ? [`'${name}' has no instructions to check`]
        : []),
      ...(changes && expected.some(({ failedISel }) => failedISel)
        ? [`llc gives up on '${name}' (failedISel), so its checks show code that is not finished`]
        : []),
    ],
    indented: indentedToFit,
  };
}

function unreachedWarnings(lines: readonly TestLine[], { runs }: MirContext): Diagnostic[] {
  return lines.flatMap((line) => {
    const name = functionNameOn(line);
    if (name === undefined || !runs.some(({ functions }) => functions.get(name)?.body.length)) return [];
    const need = line.text.startsWith("name:")
      ? "it must follow a line that is just '---', and the function before it must have an instruction and end with '...'"
      : AFTER_A_BRACE;
    return unreachedWarning(name, need, line);
  });
}
