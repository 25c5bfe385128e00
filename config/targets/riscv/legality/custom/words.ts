// 32-bit operations on RV64, which keeps such values sign-extended, and sign extension itself.
import { converting, findConstant, type Opcode, type OpcodeRecord, type Rewrite, s64, sourcesOf } from "mirlit/target";

const TO_REGISTER = { typeIndex: 0, type: s64 };

/** These read only the low halves of their sources. */
const WORD_FORMS: OpcodeRecord<Opcode> = {
  G_SHL: "G_SLLW",
  G_LSHR: "G_SRLW",
  G_ASHR: "G_SRAW",
  G_ROTL: "G_ROLW",
  G_ROTR: "G_RORW",
  G_SDIV: "G_DIVW",
  G_UDIV: "G_DIVUW",
  G_UREM: "G_REMUW",
  G_CTLZ: "G_CLZW",
  G_CTTZ: "G_CTZW",
};

export const SIGN_BITS: Readonly<Record<string, number>> = Object.fromEntries(
  Object.values(WORD_FORMS).map((opcode) => [opcode, 33]),
);

const SHIFTED_IN: OpcodeRecord<Opcode> = { G_SHL: "G_ANYEXT", G_LSHR: "G_ZEXT", G_ASHR: "G_SEXT" };

export const useWordForm: Rewrite = (cx, instruction) => {
  converting("G_TRUNC", ...sourcesOf(instruction).map((): Opcode => "G_ANYEXT"))(cx, instruction, TO_REGISTER);
  instruction.setOpcode(WORD_FORMS[instruction.opcode]!);
  return "kept";
};

/** Patterns find the word form of a shift by a constant. */
export const shiftWord: Rewrite = (cx, shift) =>
  findConstant(cx.fn, shift.register(2))
    ? converting("G_TRUNC", SHIFTED_IN[shift.opcode]!, "G_ZEXT")(cx, shift, TO_REGISTER)
    : useWordForm(cx, shift);

/** Sign-extends the result. ADDW and SUBW do that for free, and a later extension can then be dropped. */
export const addWords: Rewrite = (cx, instruction) => {
  const { build } = cx;
  converting(null, "G_ANYEXT", "G_ANYEXT")(cx, instruction, TO_REGISTER);
  const sum = build.fresh(s64);
  build.trunc(instruction.register(0), build.after(instruction).sextInReg(s64, sum, 32));
  instruction.setRegister(0, sum);
  return "kept";
};

export const extendInRegister: Rewrite = ({ machine: { subtarget }, lower }, instruction) => {
  const bits = Number(instruction.operand(2, "immediate").value);
  return bits === 32 || (subtarget.has("zbb") && (bits === 8 || bits === 16)) ? "kept" : lower(instruction);
};
