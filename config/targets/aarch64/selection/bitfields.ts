// Shifts, and moves of bit fields within general registers.

import type { OpcodeRecord } from "mirlit/target";
import {
  findNearbyConstant,
  findSplat,
  type Hook,
  hook,
  type Instruction,
  type Register,
  type Selection,
  s32,
  s64,
} from "mirlit/target";
import { extractLane } from "./lanes.ts";
import { bothOrders, copyPart, isScalar, shapeOf, widen, widthOf } from "./registers.ts";

const SHIFT_NAMES: OpcodeRecord<string> = { G_SHL: "LSL", G_LSHR: "LSR", G_ASHR: "ASR" };

function selectConstantLeftShift(selection: Selection, shift: Instruction): boolean {
  const result = shift.register(0);
  const width = widthOf(selection, result);
  const bits = width === "X" ? 64n : 32n;
  const amount = selection.exactConstant(shift.register(2));
  if (amount === undefined || amount < 0n || amount >= bits || !isScalar(selection, result)) return false;
  selection.emit(`UBFM${width}ri`, [result], [shift.register(1), (bits - amount) % bits, bits - 1n - amount]);
  return true;
}

/** Selects `(high << n) | (low & (2^n - 1))` as BFI. */
function selectJoinedFields(selection: Selection, union: Instruction): boolean {
  const result = union.register(0);
  const type = selection.typeOf(result);
  if (type !== s32 && type !== s64) return false;
  for (const [shifted, masked] of bothOrders(union)) {
    const shift = selection.def(shifted, "G_SHL");
    const masking = selection.def(masked, "G_AND");
    if (!shift || !masking || !selection.hasOneUse(shifted) || !selection.hasOneUse(masked)) continue;
    const amount = selection.exactConstant(shift.register(2)) ?? -1n;
    const [low, mask] = bothOrders(masking).find(([, other]) => selection.exactConstant(other) !== undefined) ?? [];
    const remaining = BigInt(type.bits) - amount;
    if (!low || amount <= 0n || remaining <= 0n || selection.exactConstant(mask!) !== (1n << amount) - 1n) continue;
    selection.emit(`BFM${widthOf(selection, result)}ri`, [result], [low, shift.register(1), remaining, remaining - 1n]);
    return true;
  }
  return false;
}

function splatAmount(selection: Selection, amounts: Register): bigint | undefined {
  const duplicate = selection.def(amounts, "G_DUP");
  if (duplicate) return findNearbyConstant(selection.fn, duplicate.register(1), { floats: true })?.value;
  return selection.def(amounts, "G_BUILD_VECTOR", "G_BUILD_VECTOR_TRUNC") && findSplat(selection.fn, amounts)?.value;
}

/** NEON has only left shifts by a register. A right shift negates the amount. */
function selectVectorShift(selection: Selection, shift: Instruction): boolean {
  const [result, value, amounts] = [0, 1, 2].map((index) => shift.register(index));
  const type = selection.typeOf(result)!;
  const shape = shapeOf(type);
  if (!shape) return false;
  if (shift.opcode !== "G_SHL") {
    const negated = selection.value(`NEG${shape}`, `FPR${type.bits}`, [amounts]);
    selection.emit(`${shift.opcode === "G_ASHR" ? "S" : "U"}SHL${shape}`, [result], [value, negated]);
    return true;
  }
  const amount = splatAmount(selection, amounts) ?? -1n;
  if (amount >= 0n && amount < type.element.bits) selection.emit(`SHL${shape}_shift`, [result], [value, amount]);
  else selection.emit(`USHL${shape}`, [result], [value, amounts]);
  return true;
}

function selectScalarShift(selection: Selection, shift: Instruction): boolean {
  const [result, amount] = [shift.register(0), shift.register(2)];
  const bits = selection.bitsOf(result);
  const isOnGpr = [0, 1, 2].every((index) => selection.bankOf(shift.register(index)) === "GPR");
  if (!isScalar(selection, result) || (bits !== 32 && bits !== 64) || !isOnGpr) return false;
  if (bits < selection.bitsOf(amount))
    shift.setRegister(2, selection.value("COPY", s32, [selection.part(amount, "sub_32")]));
  return selection.become(shift, `${SHIFT_NAMES[shift.opcode]}V${widthOf(selection, result)}r`);
}

function selectFieldExtraction(selection: Selection, extraction: Instruction): boolean {
  const result = extraction.register(0);
  const [start, length] = [2, 3].map((index) => selection.constant(extraction.register(index)));
  if (start === undefined || length === undefined) return false;
  const opcode = `${extraction.opcode === "G_SBFX" ? "S" : "U"}BFM${widthOf(selection, result)}ri`;
  selection.emit(opcode, [result], [extraction.register(1), start, start + length - 1n]);
  return true;
}

function selectExtract(selection: Selection, extract: Instruction): boolean {
  const [result, source] = [extract.register(0), extract.register(1)];
  const start = extract.operand(2, "immediate").value;
  const [bits, sourceBits] = [selection.bitsOf(result), selection.bitsOf(source)];
  if (sourceBits > 64) {
    if (sourceBits !== 128 || bits !== 64 || start % 64n !== 0n) return false;
    if (selection.bankOf(source) !== "GPR") return extractLane(selection, result, source, start / 64n);
    return copyPart(selection, result, source, start === 0n ? "sube64" : "subo64", "GPR64");
  }
  const inputs = [source, start, start + BigInt(bits - 1)];
  if (sourceBits < 64) return selection.become(extract, "UBFMWri", inputs);
  return copyPart(selection, result, selection.value("UBFMXri", s64, inputs), "sub_32", "GPR32");
}

function selectInsert(selection: Selection, insert: Instruction): boolean {
  const [result, whole, field] = [0, 1, 2].map((index) => insert.register(index));
  const [bits, fieldBits] = [selection.bitsOf(result), selection.bitsOf(field)];
  if (bits > 64 || fieldBits > 32) return false;
  const rotation = (BigInt(bits) - insert.operand(3, "immediate").value) % BigInt(bits);
  if (bits === 64) selection.constrain(field, "GPR32");
  const inputs = [whole, bits === 64 ? widen(selection, s64, field) : field, rotation, BigInt(fieldBits - 1)];
  return selection.become(insert, `BFM${widthOf(selection, result)}ri`, inputs);
}

export const BITFIELDS_BEFORE: readonly Hook[] = [
  hook("constant left shift", "G_SHL", selectConstantLeftShift),
  hook("joined fields", "G_OR", selectJoinedFields),
];

export const BITFIELDS_AFTER: readonly Hook[] = [
  hook("vector shift", "G_SHL G_LSHR G_ASHR", selectVectorShift),
  hook("scalar shift", "G_SHL G_LSHR G_ASHR", selectScalarShift),
  hook("field extraction", ["G_SBFX", "G_UBFX"], selectFieldExtraction),
  hook("extract", "G_EXTRACT", selectExtract),
  hook("insert", "G_INSERT", selectInsert),
];
