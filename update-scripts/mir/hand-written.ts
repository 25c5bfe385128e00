// Tells the checks that any version of an updater wrote from those that a person wrote.
// A generated block is a label and then whole lines of the function's body, with no code between them.

import type { RewriteOptions } from "../checks/format.ts";
import type { Header } from "../checks/header.ts";
import { type OldCheck, outsideBlocks } from "../checks/old-checks.ts";
import { ESCAPE, VARIABLE } from "../checks/patterns.ts";
import type { TestLine } from "../checks/sections.ts";
import { END_OF_FUNCTION } from "./blocks.ts";
import { ANY_ADDRESS } from "./variables.ts";

const BLANK_OR_END = /^\{\{(?: *\$|\^\\\.\\\.\\\.\$|\^\$)\}\}$/;
const BLOCK_LINE = /^(?:bb\.\d.*:|successors:(?: %.*)?|liveins:(?: [$%].*)?|\})$/;
const RESULTS = /^(?:[a-z-]+ )*[$%][^=]* = /;
const OPERATION = /^(?:[a-z-]+ )*([a-z\d_]*[A-Z]\w*)(?: .*)?$/;

/** An instruction's opcode, and whether it defines anything. Undefined if the text is no instruction. */
export function instructionIn(pattern: string): { opcode: string; results: string } | undefined {
  const text = pattern.trim().replace(VARIABLE, "%0");
  const results = RESULTS.exec(text)?.[0] ?? "";
  const operation = text.slice(results.length);
  // Some targets have opcodes with no capital, which only a result tells from prose.
  const opcode = OPERATION.exec(operation)?.[1] ?? (results ? /^\w+/.exec(operation)?.[0] : undefined);
  return opcode === undefined ? undefined : { opcode, results };
}

/** Opcodes that always have a result here. A check that starts with one was shortened by hand. */
function opcodesWithResults(code: readonly string[]): Set<string> {
  const instructions = code.flatMap((line) => instructionIn(line) ?? []);
  const opcodes = new Set(instructions.map(({ opcode }) => opcode));
  for (const { opcode, results } of instructions) if (!results) opcodes.delete(opcode);
  return opcodes;
}

const OPERAND_FLAG = /\b(?:implicit(?:-def)?|def|dead|killed|undef|internal|early-clobber|debug-use|renamable) /g;
/** Some releases print the flags of inline assembly as words. */
const ASM_FLAG = / (?:sideeffect|mayload|maystore|isconvergent|alignstack|unwind|attdialect|inteldialect)\b/g;
const QUOTED_OR_BRACKETED = /"[^"]*"|\((?:[^()]|\([^()]*\))*\)|<[^<>]*>|(?<= -?\d+) \/\*.*?\*\//g;
/** A comment's mark, words in a row, or a word after a register with no comma between them. */
const PROSE = /[;#]|\/[/*]|<-| -- | [a-z]+ [a-z]+(?![^ ,.])|[%$][^ ,]*(?<!:) +[a-z]/i;

/** Whether a person's words stand among the operands, where llc prints none. */
function hasProse(text: string): boolean {
  const bare = text
    .replace(QUOTED_OR_BRACKETED, "")
    .replace(QUOTED_OR_BRACKETED, "")
    .replace(OPERAND_FLAG, "")
    .replace(ASM_FLAG, "");
  return PROSE.test(bare.replace(RESULTS, "").replace(/^(?:[a-z-]+ )+(?=[a-z\d_]*[A-Z])/, ""));
}

/** Whether an updater could have made this pattern from a whole line of a body. */
export function isBodyLine(pattern: string, withResults: () => ReadonlySet<string> = () => new Set()): boolean {
  if (BLANK_OR_END.test(pattern)) return true;
  const text = pattern.replace(VARIABLE, "%0").replace(ESCAPE, "").replaceAll(ANY_ADDRESS, "");
  // A generated variable stands for a whole register.
  if (/\{\{|\[\[/.test(text) || /[\w$%(]\[\[\w+\]\]/.test(pattern) || hasProse(text)) return false;
  if (BLOCK_LINE.test(text)) return true;
  const instruction = instructionIn(text);
  return instruction !== undefined && (instruction.results !== "" || !withResults().has(instruction.opcode));
}

export interface Evidence {
  readonly printFixedStack: boolean;
  /** The header has filters, so any line may lack -NEXT. */
  readonly namesFilters?: boolean;
  /** The function's body as llc prints it now, if that is known. */
  readonly printed?: readonly string[];
  /** The variables that RUN lines define with `-D`. */
  readonly givenVariables?: readonly string[];
}

export function evidenceOf({ has, namesFilters }: Header, { givenVariables }: RewriteOptions): Evidence {
  return { printFixedStack: has("--print-fixed-stack"), namesFilters, givenVariables };
}

/** Of one prefix's checks, which follow its label. */
function generatedAfterLabel(
  checks: readonly OldCheck[],
  evidence: Evidence,
  withResults: () => Set<string>,
): OldCheck[] {
  const hasStack = evidence.printFixedStack && checks.at(0)?.pattern === "fixedStack:";
  const bodyAt = hasStack ? checks.findIndex(({ directive }, index) => index > 0 && directive !== "NEXT") : 0;
  const stack = checks.slice(0, bodyAt < 0 ? undefined : bodyAt);
  const body = checks
    .slice(stack.length)
    .filter(({ directive, pattern }) => (directive === "" || directive === "NEXT") && isBodyLine(pattern, withResults))
    .filter(({ pattern }) => !evidence.givenVariables?.some((name) => pattern.includes(`[[${name}]]`)));
  // Old versions of the script wrote no -NEXT. In newer ones, all lines but the first have it.
  const rest = body.slice(1);
  const usual = 2 * rest.filter(({ directive }) => directive === "NEXT").length >= rest.length ? "NEXT" : "";
  const pin = checks.filter(
    ({ directive }, index) => directive === "EMPTY" && checks.at(index + 1)?.pattern === END_OF_FUNCTION,
  );
  return [
    ...stack,
    ...pin,
    ...body.slice(0, 1),
    ...rest.filter(({ directive }) => evidence.namesFilters || directive === usual),
  ];
}

/** Of the checks among a function's lines. */
export function handWritten(lines: readonly TestLine[], checks: readonly OldCheck[], evidence: Evidence): OldCheck[] {
  let opcodes: Set<string> | undefined;
  const withResults = (): Set<string> =>
    (opcodes ??= opcodesWithResults([...lines.map(({ text }) => text), ...(evidence.printed ?? [])]));
  const isLabel = (pattern: string): boolean => /^name: +[^\s{]+[^{]*$/.test(pattern.replace(ESCAPE, ""));
  return outsideBlocks(lines, checks, isLabel, (block) => generatedAfterLabel(block, evidence, withResults));
}
