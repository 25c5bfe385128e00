// Operands of Zba's SH1ADD, SH2ADD and SH3ADD: a shift and a mask that together end in a shift left by 1, 2 or 3.

import {
  type ComplexMatch,
  type ComplexPattern,
  lowBits,
  type Opcode,
  type Register,
  type Selection,
  use,
} from "mirlit/target";
import { xlen } from "./registers.ts";
import { runOfOnes, withConstant } from "./shapes.ts";

/** Bits `start` up to `end` of the value come from `source`, moved left by `distance`. Its other bits are zero. */
interface Field {
  readonly source: Register;
  readonly start: number;
  readonly end: number;
  readonly distance: number;
  /** The result of the first of the two operations. */
  readonly between: Register;
}

/** `distance` is negative for a shift right. */
function shiftOf(selection: Selection, value: Register): { source: Register; distance: number } | undefined {
  const left = withConstant(selection, value, "G_SHL");
  const shift = left ?? withConstant(selection, value, "G_LSHR");
  if (!shift || shift.constant < 0n || shift.constant >= xlen(selection)) return undefined;
  return { source: shift.source, distance: Number(left ? shift.constant : -shift.constant) };
}

function shiftedThenMasked(selection: Selection, value: Register): Field | undefined {
  const masked = withConstant(selection, value, "G_AND");
  const shift = masked && shiftOf(selection, masked.source);
  if (!shift) return undefined;
  const all = lowBits(xlen(selection));
  const run = runOfOnes(masked.constant & all & (all << BigInt(shift.distance)));
  return run && { ...shift, ...run, between: masked.source };
}

function maskedThenShifted(selection: Selection, value: Register): Field | undefined {
  const shift = shiftOf(selection, value);
  const masked = shift && withConstant(selection, shift.source, "G_AND");
  const run = masked && runOfOnes(masked.constant & lowBits(xlen(selection)));
  if (!run) return undefined;
  const { distance } = shift;
  return {
    source: masked.source,
    start: run.start + distance,
    end: run.end + distance,
    distance,
    between: shift.source,
  };
}

function shifted(selection: Selection, opcode: Opcode, source: Register, amount: number): ComplexMatch {
  return () => [use(selection.value(opcode, "GPR", [source, BigInt(amount)]))];
}

/** The field must run to the top of its source, or of the source's low word, so that one shift right isolates it. */
const scaled: ComplexPattern = (selection, { instruction, index }, scale) => {
  const value = instruction.register(index);
  const width = xlen(selection);
  const outer = shiftedThenMasked(selection, value);
  const field = outer ?? maskedThenShifted(selection, value);
  if (field?.start !== scale || field.distance >= scale) return undefined;
  const { source, end, distance, between } = field;
  const isolates = outer
    ? end === width + Math.min(distance, 0)
    : width === 64 && end - distance === 32 && selection.hasOneUse(between);
  return isolates ? shifted(selection, outer ? "SRLI" : "SRLIW", source, scale - distance) : undefined;
};

/** For the `_UW` forms, which scale only the low word of their operand. */
const scaledWord: ComplexPattern = (selection, { instruction, index }, scale) => {
  const value = instruction.register(index);
  const field = shiftedThenMasked(selection, value);
  if (!field || !selection.hasOneUse(value) || !selection.hasOneUse(field.between)) return undefined;
  const { source, start, end, distance } = field;
  const fits = start === distance && start > scale && end === 32 + scale;
  return fits ? shifted(selection, "SLLI", source, distance - scale) : undefined;
};

export const SCALING_PATTERNS: Readonly<Record<string, ComplexPattern>> = {
  selectSHXADDOp: scaled,
  selectSHXADD_UWOp: scaledWord,
};
