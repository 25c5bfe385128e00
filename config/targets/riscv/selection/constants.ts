// Constants in registers, and the immediates that rules derive from constants.

import {
  type CustomRenderer,
  type EmitInput,
  type EmitResult,
  type Hook,
  hook,
  type Instruction,
  type Register,
  type Selection,
  trailingZeros,
} from "mirlit/target";
import { type Inst, sequenceFor } from "../constants.ts";
import { xlen, zero } from "./registers.ts";

function inputsOf(selection: Selection, [opcode, immediate]: Inst, sofar: Register): EmitInput[] {
  if (immediate !== undefined) return opcode === "LUI" ? [immediate] : [sofar, immediate];
  return [sofar, opcode === "ADD_UW" ? zero(selection) : sofar];
}

function emitInteger(selection: Selection, result: EmitResult, value: bigint): Register {
  if (value === 0n) return selection.value("COPY", result, [zero(selection)]);
  const sequence = sequenceFor(value, selection.fn.subtarget);
  return sequence.reduce(
    (sofar, step, index) =>
      selection.value(step[0], index === sequence.length - 1 ? result : "GPR", inputsOf(selection, step, sofar)),
    zero(selection),
  );
}

function selectInteger(selection: Selection, constant: Instruction): boolean {
  const result = constant.register(0);
  const { bits, value } = constant.operand(1, "integer");
  if (bits > xlen(selection)) return false;
  selection.constrain(emitInteger(selection, result, value), "GPR");
  return true;
}

const MOVES_TO_FLOAT: Readonly<Record<number, string>> = { 16: "FMV_H_X", 32: "FMV_W_X", 64: "FMV_D_X" };

/** Builds the bit pattern in GPRs, and moves it to an FPR. */
function selectFloat(selection: Selection, constant: Instruction): boolean {
  const result = constant.register(0);
  const { pattern } = constant.operand(1, "float");
  const bits = selection.bitsOf(result);
  if (!MOVES_TO_FLOAT[bits]) return false;
  if (bits <= xlen(selection)) {
    selection.emit(MOVES_TO_FLOAT[bits], [result], [emitInteger(selection, "GPR", BigInt.asIntN(bits, pattern))]);
  } else {
    const [high, low] = [32n, 0n].map((at) => emitInteger(selection, "GPR", BigInt.asIntN(32, pattern >> at)));
    selection.emit("BuildPairF64Pseudo", [result], [low, high]);
  }
  return true;
}

export const CONSTANTS_AFTER: readonly Hook[] = [
  hook("integer constant", "G_CONSTANT", selectInteger),
  hook("floating-point constant", "G_FCONSTANT", selectFloat),
];

function derived(compute: (value: bigint, xlen: number) => bigint | number): CustomRenderer {
  return (selection, _, constant) => BigInt(compute(constant.operand(1, "integer").value, xlen(selection)));
}

/** The largest ADDI immediate with the sign of the value. */
const longestStep = (value: bigint): bigint => (value < 0n ? -2048n : 2047n);

export const RENDERERS: Readonly<Record<string, CustomRenderer>> = {
  renderNegImm: derived((value) => -value),
  renderImmPlus1: derived((value) => value + 1n),
  renderImmSubFrom32: derived((value) => 32n - value),
  renderImmSubFromXLen: derived((value, width) => BigInt(width) - value),
  renderTrailingZeros: derived((value) => trailingZeros(64, value)),
  renderXLenSubTrailingOnes: derived((value, width) => width - trailingZeros(width, ~value)),
  renderAddiPairImmLarge: derived(longestStep),
  renderAddiPairImmSmall: derived((value) => value - longestStep(value)),
  renderFrameIndex: (_, slot) => slot,
};
