// The part of LLVM's MachineInstr API that a GISelPredicateCode may use.

import { highBits } from "../mir/analysis/bits.ts";
import { knownBitsOf } from "../mir/analysis/value-tracker.ts";
import { Flag } from "../mir/flags.ts";
import { Instruction } from "../mir/instruction.ts";
import { alignmentOf, type MemoryOperand } from "../mir/memory.ts";
import type { Operand, OperandOf } from "../mir/operands.ts";
import type { Register } from "../mir/registers.ts";
import type { Constant } from "../rules/cxx/evaluator.ts";
import type { ApInt } from "../rules/cxx/hooks.ts";
import { cxxFunction, undefinedInCxx } from "../rules/cxx/library.ts";
import type { CxxFunctions } from "../rules/cxx/names.ts";
import { findNearbyConstant } from "../rules/matcher/values.ts";
import { LATER_NAMES } from "../target/opcode-names.ts";
import { GENERIC_OPCODES } from "../target/opcodes.ts";
import { sizeInBytes, type Type } from "../target/types.ts";
import type { Selection } from "./selection.ts";

const FLAGS = {
  Disjoint: Flag.Disjoint,
  NonNeg: Flag.NonNegative,
  NoUWrap: Flag.NoUnsignedWrap,
  NoSWrap: Flag.NoSignedWrap,
  IsExact: Flag.Exact,
  FmNoNans: Flag.NoNaNs,
  FmNoInfs: Flag.NoInfs,
  FmNsz: Flag.NoSignedZeros,
  FmArcp: Flag.AllowReciprocal,
  FmContract: Flag.Contract,
  FmAfn: Flag.ApproximateFunctions,
  FmReassoc: Flag.Reassociate,
};

/** Their places stand for their numbers, which code only compares. */
const OPCODES: readonly string[] = [...Object.keys(GENERIC_OPCODES), ...LATER_NAMES.values(), "COPY"];

const WRAPPERS = {
  GLoad: "G_LOAD",
  GSExtLoad: "G_SEXTLOAD",
  GZExtLoad: "G_ZEXTLOAD",
  GExtLoad: "G_SEXTLOAD G_ZEXTLOAD",
  GAnyLoad: "G_LOAD G_SEXTLOAD G_ZEXTLOAD",
  GStore: "G_STORE",
};

const ANY_REGISTER = {};

function isAddLike({ opcode, flags }: Instruction): boolean {
  return opcode === "G_ADD" || (opcode === "G_OR" && (flags & Flag.Disjoint) !== 0);
}

const kindTest = (kind: Operand["kind"]) => cxxFunction("bool(opaque)", (operand: Operand) => operand.kind === kind);

function ofKind<Kind extends Operand["kind"]>(operand: Operand, kind: Kind): OperandOf<Kind> {
  if (operand.kind !== kind) undefinedInCxx(`the ${kind} of a ${operand.kind} operand`);
  return operand as OperandOf<Kind>;
}

function accessOf({ memory }: Instruction): MemoryOperand {
  return memory.at(0) ?? undefinedInCxx("the access of an instruction with no memory operand");
}

function accessType(instruction: Instruction): Type {
  return accessOf(instruction).type ?? undefinedInCxx("the size of an access of unknown size");
}

/** The value of an immediate operand of any kind, for the C++ evaluator. */
export function constantIn(operand: Operand): Constant | undefined {
  if (operand.kind === "float") return { format: operand.format, bits: operand.pattern };
  if (operand.kind !== "integer" && operand.kind !== "immediate") return undefined;
  return apInt({ bits: operand.kind === "integer" ? operand.bits : 64, value: operand.value });
}

function apInt({ bits, value }: { bits: number; value: bigint }): ApInt {
  return { width: bits, bits: BigInt.asUintN(bits, value) };
}

function typedRegister(selection: Selection, register: unknown): Register {
  const isTyped = typeof register === "number" && selection.typeOf(register as Register);
  return isTyped ? (register as Register) : undefinedInCxx("the value of a register with no type");
}

/** `MRI` and `VT` are both the `Selection`, and a register is an opaque value. */
const INSTRUCTION_API: CxxFunctions = {
  ...Object.fromEntries(
    Object.entries(FLAGS).map(([name, bit]) => [`MachineInstr::${name}`, cxxFunction("unsigned()", () => bit)]),
  ),
  ...Object.fromEntries(
    OPCODES.map((name, number) => [`TargetOpcode::${name}`, cxxFunction("unsigned()", () => number)]),
  ),
  ".getOpcode": cxxFunction("unsigned(opaque)", ({ descriptor: { name } }: Instruction) =>
    OPCODES.includes(name) ? OPCODES.indexOf(name) : OPCODES.length,
  ),
  ...Object.fromEntries(
    Object.entries(WRAPPERS).map(([name, opcodes]) => [
      `isa<${name}>`,
      cxxFunction("bool(opaque)", ({ opcode }: Instruction) => opcodes.split(" ").includes(opcode)),
    ]),
  ),
  // Only patterns that bind nothing: a pattern is a test of an instruction, and `m_Reg()` stands for any operand.
  m_Reg: cxxFunction("opaque()", () => ANY_REGISTER),
  m_GAddLike: cxxFunction("opaque(opaque, opaque)", (left: unknown, right: unknown) =>
    left === ANY_REGISTER && right === ANY_REGISTER ? isAddLike : undefinedInCxx("a nested pattern of mi_match"),
  ),
  mi_match: cxxFunction("bool(opaque, opaque, opaque)", (mi: unknown, _: Selection, pattern: unknown) =>
    mi instanceof Instruction && pattern === isAddLike ? isAddLike(mi) : undefinedInCxx("this use of mi_match"),
  ),
  ".getFlag": cxxFunction("bool(opaque, unsigned)", (mi: Instruction, bit: bigint) => (mi.flags & Number(bit)) !== 0),
  ".operator[]": cxxFunction(
    "opaque(opaque, unsigned)",
    (list: readonly Operand[], at: bigint) => list[Number(at)] ?? undefinedInCxx(`Operands[${at}]`),
  ),
  ".getNumOperands": cxxFunction("unsigned(opaque)", ({ operands }: Instruction) => operands.length),
  ".getOperand": cxxFunction(
    "opaque(opaque, unsigned)",
    (mi: Instruction, at: bigint) => mi.operands.at(Number(at)) ?? undefinedInCxx(`operand ${at}`),
  ),

  ".isReg": kindTest("register"),
  ".isImm": kindTest("immediate"),
  ".isCImm": kindTest("integer"),
  ".isFPImm": kindTest("float"),
  ".getReg": cxxFunction("opaque(opaque)", (operand: Operand) => ofKind(operand, "register").register || undefined),
  ".getImm": cxxFunction("int64_t(opaque)", (operand: Operand) => ofKind(operand, "immediate").value),
  ".getCImm": cxxFunction("APInt(opaque)", (operand: Operand) => constantIn(ofKind(operand, "integer"))),
  ".getFPImm": cxxFunction("APFloat(opaque)", (operand: Operand) => constantIn(ofKind(operand, "float"))),

  cast: cxxFunction("opaque(opaque)", (instruction: Instruction) => instruction),
  ".getMemSize": cxxFunction("opaque(opaque)", (instruction: Instruction) => sizeInBytes(accessType(instruction))),
  ".getValue": cxxFunction("uint64_t(opaque)", (size: number) => size),
  ".getDstReg": cxxFunction("opaque(opaque)", (load: Instruction) => load.register(0)),
  ".getAlign": cxxFunction("uint64_t(opaque)", (instruction: Instruction) => alignmentOf(accessOf(instruction))),
  ".getMemSizeInBits": cxxFunction("uint64_t(opaque)", (instruction: Instruction) => accessType(instruction).bits),
  ".isSimple": cxxFunction("bool(opaque)", (mi: Instruction) => !accessOf(mi).isVolatile && !accessOf(mi).ordering),

  ".getType": cxxFunction("opaque(opaque, opaque)", (selection: Selection, register: Register) =>
    selection.typeOf(typedRegister(selection, register)),
  ),
  ".getSizeInBits": cxxFunction("uint64_t(opaque)", ({ bits }: Type) => bits),
  ".hasOneNonDBGUse": cxxFunction("bool(opaque, opaque)", (selection: Selection, register: Register) =>
    selection.hasOneUse(typedRegister(selection, register)),
  ),
  getIConstantVRegValWithLookThrough: cxxFunction(
    "opaque(opaque, opaque)",
    (register: Register, selection: Selection) => findNearbyConstant(selection.fn, typedRegister(selection, register)),
  ),
  ".Value": cxxFunction("APInt(opaque)", apInt),

  "APInt::getHighBitsSet": cxxFunction("APInt(unsigned, unsigned)", (width: bigint, count: bigint) =>
    count <= width && width <= 128n
      ? { width: Number(width), bits: highBits(Number(width), Number(count)) }
      : undefinedInCxx(`a mask of ${count} of ${width} bits`),
  ),
  ".maskedValueIsZero": cxxFunction(
    "bool(opaque, opaque, APInt)",
    (selection: Selection, register: Register, mask: ApInt) => {
      const { zeros } = knownBitsOf(selection.fn, typedRegister(selection, register), selection.settings);
      return (zeros & mask.bits) === mask.bits;
    },
  ),
};

/** Without a selection, only the names are of use. */
export function instructionApi(selection?: Selection): CxxFunctions {
  return { ...INSTRUCTION_API, getRegInfo: cxxFunction("opaque()", () => selection) };
}
