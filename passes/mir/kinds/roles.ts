// What an opcode takes each of its operands for.
import { byOpcode, type Opcode, type OpcodeRecord } from "../../target/opcode-names.ts";
import { GENERIC_OPCODES, hasTrait } from "../../target/opcodes.ts";
import type { Type } from "../../target/types.ts";
import type { Instruction } from "../instruction.ts";

/** `bits` are only moved, or go to an opcode that mirlit does not know. They may be of any kind. */
export type Role = "integer" | "float" | "bits";

/** Opcodes that only move values, with the type index of their condition, lane number or offset, if they have one. */
const MOVES: OpcodeRecord<{ readonly control?: number }> = byOpcode({
  "COPY PHI G_PHI G_IMPLICIT_DEF G_FREEZE G_CONSTANT_FOLD_BARRIER G_BITCAST G_READ_REGISTER G_WRITE_REGISTER": {},
  "G_MERGE_VALUES G_UNMERGE_VALUES G_EXTRACT G_INSERT G_LOAD G_STORE G_VAARG G_ATOMICRMW_XCHG": {},
  "G_BUILD_VECTOR G_CONCAT_VECTORS G_SPLAT_VECTOR G_SHUFFLE_VECTOR G_EXTRACT_SUBVECTOR G_INSERT_SUBVECTOR": {},
  "G_SELECT G_VECTOR_COMPRESS": { control: 1 },
  "G_EXTRACT_VECTOR_ELT G_INSERT_VECTOR_ELT G_INDEXED_LOAD G_INDEXED_STORE": { control: 2 },
});

/** Of opcodes that read floats, these have an exponent for type 1. */
const WITH_EXPONENT = new Set<Opcode>(["G_FLDEXP", "G_STRICT_FLDEXP", "G_FPOWI", "G_FFREXP"]);

export function onlyMoves(opcode: Opcode): boolean {
  return opcode in MOVES;
}

/** The role of a register operand that is no pointer. */
export function roleAt({ opcode, descriptor }: Instruction, index: number): Role {
  const { operands } = descriptor;
  // The further operands of a variadic opcode are like its last.
  const typeIndex = (operands[index] ?? operands.at(-1))?.typeIndex;
  const move = MOVES[opcode];
  if (move) return typeIndex !== undefined && typeIndex === move.control ? "integer" : "bits";
  if (!(opcode in GENERIC_OPCODES) || hasTrait(opcode, "intrinsic")) return "bits";
  if (opcode === "G_INTRINSIC_FPTRUNC_ROUND") return "float";
  if (hasTrait(opcode, "toFloat")) return typeIndex === 0 ? "float" : "integer";
  if (!hasTrait(opcode, "readsFloats")) return "integer";
  const isInteger = typeIndex === 0 ? hasTrait(opcode, "fromFloat") : WITH_EXPONENT.has(opcode);
  return isInteger ? "integer" : "float";
}

/** Whether it holds floats in a format that their width does not imply: `bf16` or `ppcf128`. */
export function isOtherFormat(type: Type | undefined): type is Type {
  return type?.numberKind === "bfloat" || type?.numberKind === "doubleDouble";
}

/**
 * The type of such floats, if the instruction computes with them. Code that goes by widths would get that wrong.
 * A constant states its own format, and an intrinsic's name says what it takes.
 */
export function otherFormatIn(instruction: Instruction): Type | undefined {
  const { fn, opcode, operands, memory } = instruction;
  const types = operands.map((each) => (each.kind === "register" ? fn.registers.typeOf(each.register) : undefined));
  const found = [...types, ...memory.map(({ type }) => type)].find(isOtherFormat);
  if (!found || opcode === "G_FCONSTANT") return undefined;
  const computes =
    opcode in GENERIC_OPCODES
      ? roleAt(instruction, 0) === "float" || hasTrait(opcode, "readsFloats")
      : opcode.startsWith("G_F");
  return computes ? found.element : undefined;
}
