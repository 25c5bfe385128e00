// Whether any user reads the high bits of a result. Selection is bottom-up, so the users are already selected.
import { bitLength, type Instruction, type Selection } from "mirlit/target";
import { xlen } from "./registers.ts";

/** How many instructions deep the search goes, as in LLVM. */
const SEARCH_DEPTH = 6;

/** Whether nothing reads more than the low `bits` of the instruction's result. */
export function onlyLowBitsAreRead(
  selection: Selection,
  instruction: Instruction,
  bits: number,
  depth: number = 0,
): boolean {
  if (depth === SEARCH_DEPTH) return false;
  for (const { instruction: user, index } of selection.fn.registers.uses(instruction.register(0))) {
    const passesOn = (kept: number): boolean => kept > 0 && onlyLowBitsAreRead(selection, user, kept, depth + 1);
    if (!readsLowBits(user, index, { bits, width: xlen(selection), passesOn })) return false;
  }
  return true;
}

interface Question {
  readonly bits: number;
  readonly width: number;
  /** Whether only the low `bits` of the user's own result are read. */
  readonly passesOn: (bits: number) => boolean;
}

function readsLowBits(user: Instruction, index: number, { bits, width, passesOn }: Question): boolean {
  const constant = (): bigint => user.operand(2, "immediate").value;
  switch (user.opcode) {
    case "ADDW":
    case "ADDIW":
    case "SUBW":
      return bits >= 32;
    case "SLL":
    case "SRL":
    case "SRA":
      return index === 2 && bits >= Math.log2(width);
    case "SLLI":
      return bits >= width - Number(constant());
    case "SRLI":
      return passesOn(bits - Number(constant()));
    case "ANDI":
      return bits >= bitLength(BigInt.asUintN(64, constant())) || passesOn(bits);
    case "AND":
    case "OR":
    case "XOR":
      return passesOn(bits);
    default:
      return false;
  }
}
