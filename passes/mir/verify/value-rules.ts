// Rules of generic opcodes: constants, conversions, comparisons and bit fields.

import { byOpcode } from "../../target/opcode-names.ts";
import { hasTrait, opcodesWith } from "../../target/opcodes.ts";
import { typesAgree } from "../../target/types.ts";
import { FLOAT_LAYOUTS } from "../floats.ts";
import { isVirtual } from "../registers.ts";
import {
  type InstructionChecker,
  isPointer,
  isScalar,
  isVector,
  type OpcodeRules,
  sameLanes,
  UNTYPED,
} from "./checker.ts";

const ALL_FLOAT_CLASSES = 0x3ff;

function constant(it: InstructionChecker, bits: number | undefined, kind: string): void {
  it.check(!isVector(it.type(0)), "Instruction cannot use a vector result type");
  if (bits === undefined) it.check(false, `${it.opcode} operand must be ${kind}`);
  else it.check(bits === it.type(0).bits, "inconsistent constant size");
}

/** Returns how many bits each lane gains, if the types are known. */
function resize(it: InstructionChecker): number | undefined {
  const to = it.type(0);
  const from = it.type(1);
  if (to === UNTYPED || from === UNTYPED) return undefined;
  it.check(!isPointer(to.element) && !isPointer(from.element), "Generic extend/truncate can not operate on pointers");
  it.checkSameLanes(to, from);
  return to.element.bits - from.element.bits;
}

function pointerCast(it: InstructionChecker, check: (toPointer: boolean, fromPointer: boolean) => void): void {
  if (!it.isTyped(2)) return;
  it.checkSameLanes(it.type(0), it.type(1));
  check(isPointer(it.type(0).element), isPointer(it.type(1).element));
}

function assertedExtension(it: InstructionChecker): boolean {
  const { opcode, fn } = it;
  const [to, from] = [0, 1].map((index) => {
    const register = it.operand(index, "register")?.register;
    if (!register || !isVirtual(register)) return {};
    const registerClass = fn.registers.classOf(register);
    const bank = registerClass ? fn.description.bankOfClass(registerClass) : fn.registers.bankOf(register);
    return { registerClass, bank };
  });
  return (
    it.check(it.has(2, "immediate"), `${opcode} expects an immediate operand #2`) &&
    it.check(it.immediate(2) >= 1, `${opcode} size must be >= 1`) &&
    it.check(it.immediate(2) < it.type(1).element.bits, `${opcode} size must be less than source bit width`) &&
    it.check(!to.bank || to.bank === from.bank, `${opcode} cannot change register bank`) &&
    it.check(
      !to.registerClass || to.registerClass === from.registerClass,
      `${opcode} source and destination register classes must match`,
    )
  );
}

/** The register at `source` and the offset after it. */
function hasFieldOperands(it: InstructionChecker, verb: string, source: number): boolean {
  return (
    it.check(it.has(source, "register"), `${verb} source must be a register`) &&
    it.check(it.has(source + 1, "immediate"), `${verb} offset must be a constant`)
  );
}

function intrinsicCall(it: InstructionChecker): void {
  const { opcode } = it;
  const name = it.operand(it.instruction.defCount, "intrinsic")?.name;
  it.check(name !== undefined, "G_INTRINSIC first src operand must be an intrinsic ID");
  const intrinsic = name && it.fn.description.intrinsic(name);
  if (!intrinsic) return;
  const hasEffects = intrinsic.mayLoad || intrinsic.mayStore || intrinsic.hasSideEffects;
  const byEffects = hasEffects ? "intrinsic that accesses memory" : "readnone intrinsic";
  if (!it.check(hasEffects === hasTrait(opcode, "hasSideEffects"), `${opcode} used with ${byEffects}`)) return;
  if (!it.verifies("verifiesConvergence")) return;
  const byConvergence = `a ${intrinsic.isConvergent ? "" : "non-"}convergent intrinsic`;
  it.check(intrinsic.isConvergent === hasTrait(opcode, "isConvergent"), `${opcode} used with ${byConvergence}`);
}

export const VALUE_RULES: OpcodeRules = byOpcode({
  G_CONSTANT: (it) => constant(it, it.operand(1, "integer")?.bits, "cimm"),
  G_FCONSTANT(it) {
    const format = it.operand(1, "float")?.format;
    constant(it, format && FLOAT_LAYOUTS[format].bits, "fpimm");
  },
  G_PHI(it) {
    const type = it.type(0);
    const agree = it.instruction.operands.every(
      ({ kind }, index) => kind !== "register" || typesAgree(it.type(index), type),
    );
    it.check(type !== UNTYPED && agree, "Generic Instruction G_PHI has operands with incompatible/missing types");
  },
  [opcodesWith("intrinsic")]: intrinsicCall,
  G_UBSANTRAP: (it) =>
    it.checkOperand(0, it.has(0, "immediate"), "Crash kind must be an immediate") &&
    it.checkOperand(0, it.immediate(0) >= -128 && it.immediate(0) < 128, "Crash kind must be 8 bit wide"),

  "G_ASSERT_SEXT G_ASSERT_ZEXT": assertedExtension,
  G_ASSERT_ALIGN: (it) => it.check(it.immediate(2) >= 1, "alignment immediate must be >= 1"),
  G_SEXT_INREG: (it) =>
    it.check(it.has(2, "immediate"), "G_SEXT_INREG expects an immediate operand #2") &&
    it.check(it.immediate(2) >= 1, "G_SEXT_INREG size must be >= 1") &&
    it.check(it.immediate(2) < it.type(1).element.bits, "G_SEXT_INREG size must be less than source bit width"),
  "G_SEXT G_ZEXT G_ANYEXT G_FPEXT": (it) =>
    it.check((resize(it) ?? 1) > 0, "Generic extend has destination type no larger than source"),
  "G_TRUNC G_TRUNC_SSAT_S G_TRUNC_SSAT_U G_TRUNC_USAT_U G_FPTRUNC": (it) =>
    it.check((resize(it) ?? -1) < 0, "Generic truncate has destination type no smaller than source"),
  G_BITCAST(it) {
    if (!it.isTyped(2)) return;
    const to = it.type(0);
    const from = it.type(1);
    it.check(isPointer(to) === isPointer(from), "bitcast cannot convert between pointers and other types");
    it.check(to.bits === from.bits && to.scalable === from.scalable, "bitcast sizes must match");
    it.check(to !== from, "bitcast must change the type");
  },
  G_INTTOPTR: (it) =>
    pointerCast(it, (toPointer, fromPointer) => {
      it.check(toPointer, "inttoptr result type must be a pointer");
      it.check(!fromPointer, "inttoptr source type must not be a pointer");
    }),
  G_PTRTOINT: (it) =>
    pointerCast(it, (toPointer, fromPointer) => {
      it.check(fromPointer, "ptrtoint source type must be a pointer");
      it.check(!toPointer, "ptrtoint result type must not be a pointer");
    }),
  G_ADDRSPACE_CAST: (it) =>
    pointerCast(it, (toPointer, fromPointer) => {
      if (!it.check(toPointer && fromPointer, "addrspacecast types must be pointers")) return;
      const differ = it.type(0).addressSpace !== it.type(1).addressSpace;
      it.check(differ, "addrspacecast must convert different address spaces");
    }),
  "G_LROUND G_LLROUND": (it) =>
    it.isTyped(2) &&
    it.check(!isPointer(it.type(1)), "Source operand must not be a pointer type") &&
    it.check(!isPointer(it.type(0)), "Destination operand must not be a pointer type") &&
    (isScalar(it.type(1))
      ? it.check(isScalar(it.type(0)), "All register operands must have scalar types")
      : it.checkSameLanes(it.type(1), it.type(0))),

  G_SELECT: (it) => it.isTyped(2) && isVector(it.type(1)) && it.checkSameLanes(it.type(0), it.type(1)),
  "G_ICMP G_FCMP": (it) =>
    it.check(sameLanes(it.type(0), it.type(2)), "Generic vector icmp/fcmp must preserve number of lanes"),
  "G_SCMP G_UCMP": (it) =>
    it.check(!isPointer(it.type(1).element), "Generic scmp/ucmp does not support pointers as operands") &&
    it.check(!isPointer(it.type(0).element), "Generic scmp/ucmp does not support pointers as a result") &&
    it.check(it.type(0).element.bits >= 2, "Result type must be at least 2 bits wide") &&
    it.check(sameLanes(it.type(0), it.type(1)), "Generic vector scmp/ucmp must preserve number of lanes"),
  G_IS_FPCLASS: (it) =>
    it.check(isScalar(it.type(0).element), "Destination must be a scalar or vector of scalars") &&
    it.check(isScalar(it.type(1).element), "Source must be a scalar or vector of scalars") &&
    it.checkSameLanes(it.type(0), it.type(1)) &&
    it.check(it.has(2, "immediate"), "floating-point class set (operand 2) must be an immediate") &&
    it.check(
      it.immediate(2) >= 0 && it.immediate(2) <= ALL_FLOAT_CLASSES,
      "Incorrect floating-point class set (operand 2)",
    ),

  "G_SHL G_LSHR G_ASHR G_ROTR G_ROTL": (it) =>
    it.check(
      isVector(it.type(1)) === isVector(it.type(2)),
      "Shifts and rotates require operands to be either all scalars or all vectors",
    ),
  G_BSWAP: (it) =>
    it.verifies("verifiesSwapWidth") &&
    it.check(it.type(0).element.bits % 16 === 0, "G_BSWAP size must be a multiple of 16 bits"),
  "G_SBFX G_UBFX": (it) => it.check(!isVector(it.type(0)), "Bitfield extraction is not supported on vectors"),
  G_EXTRACT(it) {
    if (!hasFieldOperands(it, "extract", 1)) return;
    const spare = it.type(1).bits - it.type(0).bits;
    it.check(spare !== 0, "extract source must be larger than result");
    it.check(it.immediate(2) <= spare, "extract reads past end of register");
  },
  G_INSERT(it) {
    if (!hasFieldOperands(it, "insert", 2)) return;
    const spare = it.type(0).bits - it.type(2).bits;
    it.check(spare > 0, "inserted size must be smaller than total register");
    it.check(it.immediate(3) <= spare, "insert writes past end of register");
  },
});
