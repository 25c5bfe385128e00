// Rules of the opcodes that all targets share and that are not generic.

import { inMode, type Register as RegisterInfo, type ValueType } from "../../target/data.ts";
import type { TargetDescription } from "../../target/description.ts";
import { byOpcode } from "../../target/opcode-names.ts";
import { typesAgree } from "../../target/types.ts";
import type { MachineFunction } from "../function.ts";
import { asmGroups } from "../inline-asm.ts";
import { isImplicit, type RegisterOperand } from "../operands.ts";
import { isPhysical, isVirtual, NO_REGISTER, type Register } from "../registers.ts";
import { type InstructionChecker, isVector, type MaybeType, type OpcodeRules, UNTYPED } from "./checker.ts";

const ASM_FLAG_LIMIT = 64;

function isValueOf(valueType: ValueType, { bits, count, scalable, element }: MaybeType): boolean {
  if (valueType.name === "untyped") return true;
  const { size, vector = { count: 1, scalable: false } } = valueType;
  return element.kind === "scalar" && size === bits && vector.count === count && vector.scalable === scalable;
}

/** Of the register operand at `index`, in bits, or 0. */
function registerSize(it: InstructionChecker, index: number): number {
  const register = it.operand(index, "register")?.register;
  const type = it.type(index);
  return type !== UNTYPED ? type.bits : untypedSize(it.fn, register ?? NO_REGISTER, UNTYPED);
}

/** A physical register counts in a class that can hold `value`. */
function untypedSize(fn: MachineFunction, register: Register, value: MaybeType): number {
  if (register === NO_REGISTER) return 0;
  const { description, registers } = fn;
  const mode = fn.subtarget.hardwareMode;
  if (isVirtual(register)) {
    const registerClass = registers.classOf(register);
    return registerClass ? description.classSize(registerClass, mode) : 0;
  }
  const info = fn.describe(register);
  let known = physicalSizes.get(info);
  if (!known) physicalSizes.set(info, (known = []));
  const byValue = (known[mode] ??= new Map());
  let size = byValue.get(value);
  if (size === undefined) byValue.set(value, (size = physicalSize(description, info, mode, value)));
  return size;
}

/** By hardware mode and value. Nearly every function copies from and to the same few registers. */
const physicalSizes = new WeakMap<RegisterInfo, Map<MaybeType, number>[]>();

function physicalSize(description: TargetDescription, info: RegisterInfo, mode: number, value: MaybeType): number {
  const sizes = description.classesOf(info).map((each) => description.classSize(each, mode));
  if (sizes.every((size) => size === sizes[0])) return sizes.at(0) ?? 0;
  const registerClass =
    description.minimalClass(info, (each) =>
      description.classValueTypes(each, mode).some((type) => isValueOf(type, value)),
    ) ?? description.minimalClass(info);
  return registerClass ? description.classSize(registerClass, mode) : 0;
}

function copy(it: InstructionChecker): void {
  const to = it.type(0);
  const from = it.type(1);
  if (typesAgree(to, from)) return;
  if (to !== UNTYPED && from !== UNTYPED) {
    it.check(false, "Copy Instruction is illegal with mismatching types", `Def = ${to.name}, Src = ${from.name}`);
    return;
  }
  const typed = to === UNTYPED ? from : to;
  const otherIndex = to === UNTYPED ? 0 : 1;
  const { operands } = it.instruction;
  const other = operands[otherIndex];
  if (other.kind !== "register" || other.subRegister || (operands[1 - otherIndex] as RegisterOperand).subRegister)
    return;
  // A class states no more than the least size of a scalable register.
  if (typed.scalable && isPhysical(other.register)) return;
  const otherSize = untypedSize(it.fn, other.register, typed);
  const written = to === UNTYPED ? otherSize : typed.bits;
  const read = to === UNTYPED ? typed.bits : otherSize;
  if (written === 0 || read === 0 || (written === read && !typed.scalable)) return;
  const show = (bits: number, type: MaybeType): string =>
    `${isVector(type) && type.scalable ? "vscale x " : ""}${bits}`;
  const sizes = `Def Size = ${show(written, to)}, Src Size = ${show(read, from)}`;
  it.check(false, "Copy Instruction is illegal with mismatching sizes", sizes);
}

function insertSubRegister(it: InstructionChecker): void {
  const { description, subtarget } = it.fn;
  const sizeOf = (id: number): number => {
    const size = inMode(description.subRegisterIndexById(id)?.size ?? [-1], subtarget.hardwareMode);
    return size < 0 ? Infinity : size;
  };
  const part = it.operand(2, "register")?.subRegister;
  it.check(
    (part ? sizeOf(part) : registerSize(it, 2)) <= sizeOf(it.immediate(3)),
    "INSERT_SUBREG expected inserted value to have equal or lesser size than the subreg it was inserted into",
  );
}

function registerSequence(it: InstructionChecker): void {
  if (!it.check(it.operandCount % 2 === 1, "Invalid number of operands for REG_SEQUENCE")) return;
  for (let index = 1; index < it.operandCount; index += 2) {
    it.checkOperand(index, it.has(index, "register"), "Invalid register operand for REG_SEQUENCE");
    const isIndex = it.fn.description.subRegisterIndexById(it.immediate(index + 1)) !== undefined;
    it.checkOperand(index + 1, isIndex, "Invalid subregister index operand for REG_SEQUENCE");
  }
  const result = it.operand(0, "register");
  it.check(!result || !isPhysical(result.register), "REG_SEQUENCE does not support physical register results");
  it.check(!result?.subRegister, "Invalid subreg result for REG_SEQUENCE");
}

function inlineAssembly(it: InstructionChecker): void {
  const { instruction } = it;
  if (!it.check(it.operandCount >= 2, "Too few operands on inline asm")) return;
  it.check(it.has(0, "externalSymbol"), "Asm string must be an external symbol");
  it.check(it.has(1, "immediate"), "Asm flags must be an immediate");
  it.checkOperand(1, it.immediate(1) >= 0 && it.immediate(1) < ASM_FLAG_LIMIT, "Unknown asm flags");
  const { end } = asmGroups(instruction);
  it.check(end <= it.operandCount, "Missing operands in last group");
  for (let index = it.has(end, "metadata") ? end + 1 : end; index < it.operandCount; index++) {
    it.checkOperand(index, isImplicit(instruction.operands[index]), "Expected implicit register after groups");
  }
  if (it.opcode !== "INLINEASM_BR") return;
  const successors = new Set(instruction.block?.successors);
  for (const [index, operand] of instruction.operands.entries()) {
    if (operand.kind !== "block" || successors.has(operand.block)) continue;
    it.checkOperand(index, false, "INLINEASM_BR indirect target missing from successor list");
    it.checkOperand(index, false, "INLINEASM_BR indirect target predecessor list missing parent");
  }
}

export const PSEUDO_RULES: OpcodeRules = byOpcode({
  COPY: copy,
  INSERT_SUBREG: insertSubRegister,
  REG_SEQUENCE: registerSequence,
  "INLINEASM INLINEASM_BR": inlineAssembly,
  DBG_VALUE: (it) =>
    it.check(it.operandCount !== 4 || !!it.instruction.debugLocation, "Missing DebugLoc for debug instruction"),
});
