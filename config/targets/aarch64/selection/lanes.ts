// Moving values into and out of the lanes of vector registers.
import type { EmitResult, Register, Selection } from "mirlit/target";
import { classOfSize, copyPart, FPR_LETTERS, lowPart } from "./registers.ts";

/** A Q register with the value in its low bits, and the others undefined. */
export function inLowLane(selection: Selection, value: Register, result: EmitResult = "FPR128"): Register {
  const rest = selection.value("IMPLICIT_DEF", "FPR128", []);
  const part = selection.subRegisterIndex(lowPart("FPR", selection.bitsOf(value)));
  return selection.value("INSERT_SUBREG", result, [rest, value, part]);
}

/** Lane instructions read Q registers only. */
export function inFullRegister(selection: Selection, vector: Register): Register {
  return selection.bitsOf(vector) === 128 ? vector : inLowLane(selection, vector);
}

/** Copies a lane to `result`, whose size is taken as the lane size. */
export function extractLane(selection: Selection, result: Register, vector: Register, lane: bigint): boolean {
  const bits = selection.bitsOf(result);
  const resultClass = classOfSize(selection.bankOf(result), bits, true);
  if (bits > 64 || !FPR_LETTERS[bits] || !FPR_LETTERS[selection.bitsOf(vector)]) return false;
  if (lane === 0n) copyPart(selection, result, vector, lowPart("FPR", bits), resultClass);
  else selection.emit(`DUPi${bits}`, [result], [inFullRegister(selection, vector), lane]);
  selection.constrain(result, resultClass);
  return true;
}

export function insertLane(
  selection: Selection,
  result: EmitResult,
  vector: Register,
  lane: number,
  value: Register,
  bank: string | undefined,
): Register {
  const opcode = `INSvi${selection.bitsOf(value)}`;
  const register = selection.register(result);
  if (bank === "GPR") return selection.value(`${opcode}gpr`, register, [vector, BigInt(lane), value]);
  return selection.value(`${opcode}lane`, register, [vector, BigInt(lane), inLowLane(selection, value), 0n]);
}

/** Concatenates two D registers into a Q register. */
export function concatenate(selection: Selection, low: Register, high: Register): Register {
  return selection.value("INSvi64lane", "FPR128", [inLowLane(selection, low), 1n, inLowLane(selection, high), 0n]);
}

/** Consecutive D or Q registers, as table lookups and structure accesses need. */
export function tupleOf(selection: Selection, members: readonly Register[]): Register {
  const letter = selection.bitsOf(members[0]) === 128 ? "Q" : "D";
  const inputs = members.flatMap((member, index) => [
    member,
    selection.subRegisterIndex(`${letter.toLowerCase()}sub${index}`),
  ]);
  return selection.value("REG_SEQUENCE", letter.repeat(members.length), inputs);
}
