// The part of LLVM's MachineInstr API that a GISelPredicateCode may use.
import { highBits } from "../mir/analysis/bits.ts";
import { knownBitsOf } from "../mir/analysis/value-tracker.ts";
import { Flag } from "../mir/flags.ts";
import type { Instruction } from "../mir/instruction.ts";
import { alignmentOf, type MemoryOperand } from "../mir/memory.ts";
import type { Operand, OperandOf } from "../mir/operands.ts";
import type { Register } from "../mir/registers.ts";
import type { ApInt } from "../rules/cxx/hooks.ts";
import { native, undefinedFor } from "../rules/cxx/library.ts";
import type { NativeFunctions } from "../rules/cxx/names.ts";
import { nearConstant } from "../rules/matcher/values.ts";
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

const kindTest = (kind: Operand["kind"]) => native("bool(opaque)", (operand: Operand) => operand.kind === kind);

function ofKind<Kind extends Operand["kind"]>(operand: Operand, kind: Kind): OperandOf<Kind> {
  if (operand.kind !== kind) undefinedFor(`the ${kind} of a ${operand.kind} operand`);
  return operand as OperandOf<Kind>;
}

function accessOf({ memory }: Instruction): MemoryOperand {
  return memory.at(0) ?? undefinedFor("the access of an instruction with no memory operand");
}

function accessType(instruction: Instruction): Type {
  return accessOf(instruction).type ?? undefinedFor("the size of an access of unknown size");
}

function apInt({ bits, value }: { bits: number; value: bigint }): ApInt {
  return { width: bits, bits: BigInt.asUintN(bits, value) };
}

function typedRegister(selection: Selection, register: unknown): Register {
  const isTyped = typeof register === "number" && selection.typeOf(register as Register);
  return isTyped ? (register as Register) : undefinedFor("the value of a register with no type");
}

/** `MRI` and `VT` are both the `Selection`, and a register is an opaque value. */
export const INSTRUCTION_API: NativeFunctions = {
  ...Object.fromEntries(
    Object.entries(FLAGS).map(([name, bit]) => [`MachineInstr::${name}`, native("unsigned()", () => bit)]),
  ),
  ".getFlag": native("bool(opaque, unsigned)", ({ flags }: Instruction, bit: bigint) => (flags & Number(bit)) !== 0),
  ".operator[]": native(
    "opaque(opaque, unsigned)",
    (list: readonly Operand[], at: bigint) => list[Number(at)] ?? undefinedFor(`Operands[${at}]`),
  ),
  ".getNumOperands": native("unsigned(opaque)", ({ operands }: Instruction) => operands.length),
  ".getOperand": native(
    "opaque(opaque, unsigned)",
    ({ operands }: Instruction, index: bigint) => operands.at(Number(index)) ?? undefinedFor(`operand ${index}`),
  ),

  ".isReg": kindTest("register"),
  ".isImm": kindTest("immediate"),
  ".isCImm": kindTest("integer"),
  ".isFPImm": kindTest("float"),
  ".getReg": native("opaque(opaque)", (operand: Operand) => ofKind(operand, "register").register || undefined),
  ".getImm": native("int64_t(opaque)", (operand: Operand) => ofKind(operand, "immediate").value),
  ".getCImm": native("APInt(opaque)", (operand: Operand) => apInt(ofKind(operand, "integer"))),
  ".getFPImm": native("APFloat(opaque)", (operand: Operand) => {
    const { format, pattern } = ofKind(operand, "float");
    return { format, bits: pattern };
  }),

  cast: native("opaque(opaque)", (instruction: Instruction) => instruction),
  ".getMemSize": native("opaque(opaque)", (instruction: Instruction) => sizeInBytes(accessType(instruction))),
  ".getValue": native("uint64_t(opaque)", (size: number) => size),
  ".getDstReg": native("opaque(opaque)", (load: Instruction) => load.register(0)),
  ".getAlign": native("uint64_t(opaque)", (instruction: Instruction) => alignmentOf(accessOf(instruction))),
  ".getMemSizeInBits": native("uint64_t(opaque)", (instruction: Instruction) => accessType(instruction).bits),
  ".isSimple": native(
    "bool(opaque)",
    (instruction: Instruction) => !accessOf(instruction).isVolatile && !accessOf(instruction).ordering,
  ),

  ".getType": native("opaque(opaque, opaque)", (selection: Selection, register: Register) =>
    selection.typeOf(typedRegister(selection, register)),
  ),
  ".getSizeInBits": native("uint64_t(opaque)", ({ bits }: Type) => bits),
  ".hasOneNonDBGUse": native("bool(opaque, opaque)", (selection: Selection, register: Register) =>
    selection.hasOneUse(typedRegister(selection, register)),
  ),
  getIConstantVRegValWithLookThrough: native("opaque(opaque, opaque)", (register: Register, selection: Selection) =>
    nearConstant(selection.fn, typedRegister(selection, register)),
  ),
  ".Value": native("APInt(opaque)", apInt),

  "APInt::getHighBitsSet": native("APInt(unsigned, unsigned)", (width: bigint, count: bigint) =>
    count <= width && width <= 128n
      ? { width: Number(width), bits: highBits(Number(width), Number(count)) }
      : undefinedFor(`a mask of ${count} of ${width} bits`),
  ),
  ".maskedValueIsZero": native(
    "bool(opaque, opaque, APInt)",
    (selection: Selection, register: Register, mask: ApInt) => {
      const { zeros } = knownBitsOf(selection.fn, typedRegister(selection, register), selection.settings);
      return (zeros & mask.bits) === mask.bits;
    },
  ),
};
