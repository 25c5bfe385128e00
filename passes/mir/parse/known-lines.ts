// Most lines of MIR differ from an earlier one in nothing but their virtual registers. What the parser made of
// such a line is kept, and only the registers are looked up again.
import type { InstructionInfo } from "../../target/data.ts";
import type { TargetDescription } from "../../target/description.ts";
import type { Block } from "../block.ts";
import type { Instruction, InstructionDetails } from "../instruction.ts";
import type { DataLayout } from "../ir/data-layout.ts";
import type { Operand, RegisterOperand } from "../operands.ts";
import { isVirtual } from "../registers.ts";
import { parseInstruction } from "./instruction.ts";
import { afterEmptyLines, type Lexer } from "./lexer.ts";
import { LinePattern } from "./line-pattern.ts";
import { type Mention, parseRegisterOperand } from "./registers.ts";
import type { Scope } from "./scope.ts";

const MOST_LINES = 10_000;
// biome-ignore format: a list of names
const SELF_CONTAINED: ReadonlySet<Operand["kind"]> = new Set([
  "register", "immediate", "integer", "float", "intPredicate", "floatPredicate", "shuffleMask",
]);

/** Where a line has a virtual register. */
interface Slot extends Mention, Pick<RegisterOperand, "flags" | "subRegister"> {
  /** Of the operand. */
  readonly index: number;
}

interface KnownLine extends InstructionDetails {
  readonly pattern: Uint8Array;
  readonly descriptor: InstructionInfo;
  readonly operands: readonly Operand[];
  readonly slots: readonly Slot[];
}

/** By the hashes of their patterns. */
export type KnownLines = Map<number, KnownLine>;

const current = new LinePattern();

const tables = new WeakMap<TargetDescription, WeakMap<DataLayout, KnownLines>>();

export function knownLinesOf(description: TargetDescription, layout: DataLayout): KnownLines {
  let byLayout = tables.get(description);
  if (!byLayout) tables.set(description, (byLayout = new WeakMap()));
  let lines = byLayout.get(layout);
  if (!lines) byLayout.set(layout, (lines = new Map()));
  return lines;
}

/** Adds the known lines that come next, or else one instruction. Returns whether that opens a bundle. */
export function parseLines(lexer: Lexer, scope: Scope, block: Block): boolean {
  const { text, start } = lexer;
  const { fn, knownLines } = scope;
  let at = start;
  let hasPattern;
  while ((hasPattern = current.scan(text, at))) {
    const known = knownLines.get(current.hash);
    if (!known || !current.equals(known.pattern)) break;
    fn.adopt(known.descriptor, operandsLike(known, lexer, scope), known).insertInto(block);
    at = afterEmptyLines(text, current.lineEnd);
  }
  if (at > start) {
    lexer.seek(at);
    return false;
  }
  parseInstruction(lexer, scope, 0, hasPattern ? learn : undefined).insertInto(block);
  return lexer.take("{");
}

/** Keeps the current line, if it means the same in any function. */
function learn(instruction: Instruction, { mentions, knownLines }: Scope): void {
  const { descriptor, operands, flags, memory, annotations } = instruction;
  if (annotations) return;
  for (let index = 0; index < memory.length; index++) if (memory[index].base) return;
  const slots: Slot[] = [];
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (!SELF_CONTAINED.has(operand.kind) || operand.targetFlags) return;
    if (operand.kind !== "register" || !isVirtual(operand.register)) continue;
    const { type, registerClass, bank, isDef, declares } = mentions[slots.length];
    // A second result may take its type from the first.
    if (index === 1 && isDef && !type) return;
    const { flags, subRegister } = operand;
    slots.push({ type, registerClass, bank, isDef, declares, flags, subRegister, index });
  }
  if (knownLines.size >= MOST_LINES) knownLines.clear();
  const pattern = current.copy();
  knownLines.set(current.hash, {
    pattern,
    descriptor,
    operands: operands.slice(),
    slots,
    flags,
    memory,
    debugLocation: undefined,
    annotations,
  });
}

/** Those of `line`, with the registers of the current one. */
function operandsLike(line: KnownLine, lexer: Lexer, scope: Scope): Operand[] {
  const { slots } = line;
  const { text, offset } = lexer;
  const { starts, numbers } = current;
  const operands = line.operands.slice();
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at];
    const { isDef, flags, subRegister } = slot;
    const start = starts[at];
    const number = numbers[at];
    let register = scope.mentioned(number < 0 ? text.slice(start + 1, current.ends[at]) : number, offset + start, slot);
    if (register === undefined) {
      lexer.seek(start);
      register = parseRegisterOperand(lexer, scope, isDef).register;
    }
    operands[slot.index] = { kind: "register", register, isDef, flags, subRegister };
  }
  return operands;
}
