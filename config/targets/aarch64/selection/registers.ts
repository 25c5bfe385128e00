// Register classes, sub-registers, and the letters that stand for register sizes in opcode names.
import type { EmitResult, Instruction, Register, Selection, Type } from "mirlit/target";

/** The letter for an FPR of each size. */
export const FPR_LETTERS: Readonly<Record<number, string | undefined>> = {
  8: "B",
  16: "H",
  32: "S",
  64: "D",
  128: "Q",
};

/** The register class for a bank and size. `withStackPointer` chooses GPR32all or GPR64all, which include SP. */
export function classOfSize(
  bank: string | undefined,
  bits: number,
  withStackPointer: boolean = false,
): string | undefined {
  if (bank === "FPR") return FPR_LETTERS[bits] && `FPR${bits}`;
  if (bank !== "GPR") return undefined;
  if (bits === 128) return "XSeqPairsClass";
  return bits <= 32 || bits === 64 ? `GPR${Math.max(bits, 32)}${withStackPointer ? "all" : ""}` : undefined;
}

/** The sub-register that holds the low bits of a wider register. */
export function lowPart(bank: string | undefined, bits: number): string {
  return bank === "GPR" ? "sub_32" : `${FPR_LETTERS[bits]?.toLowerCase()}sub`;
}

/** `X` for a general register of 64 bits, else `W`. */
export function widthOf(selection: Selection, register: Register): "W" | "X" {
  return selection.bitsOf(register) === 64 ? "X" : "W";
}

export function zeroRegister(selection: Selection, width: "W" | "X"): Register {
  return selection.fn.physical(`${width}ZR`);
}

export function isScalar(selection: Selection, register: Register): boolean {
  return selection.typeOf(register)?.kind !== "vector";
}

/** The opcode suffix, such as `v4i32`, for a vector that fills a D or Q register. */
export function shapeOf(type: Type | undefined): string | undefined {
  const isNeon = type?.kind === "vector" && !type.scalable && (type.bits === 64 || type.bits === 128);
  return isNeon && type.element.bits >= 8 ? `v${type.count}i${type.element.bits}` : undefined;
}

/** Emits SUBREG_TO_REG, which asserts that the other bits of the wider register are zero. */
export function widen(selection: Selection, result: EmitResult, value: Register, part: string = "sub_32"): Register {
  return selection.value("SUBREG_TO_REG", result, [0n, value, selection.subRegisterIndex(part)]);
}

/** Copies a sub-register to `result`, and constrains `result` to the class `to`. */
export function copyPart(selection: Selection, result: Register, whole: Register, part: string, to?: string): boolean {
  selection.emit("COPY", [result], [selection.part(whole, part)]);
  return selection.constrain(result, to);
}

/** The two inputs of a commutative instruction, in both orders. */
export function bothOrders(instruction: Instruction): [Register, Register][] {
  const [left, right] = [instruction.register(1), instruction.register(2)];
  return [
    [left, right],
    [right, left],
  ];
}

/** Matches `0 - x`, and returns x. */
export function negatedValue(selection: Selection, register: Register): Register | undefined {
  const subtraction = selection.def(register, "G_SUB");
  return subtraction && selection.exactConstant(subtraction.register(1)) === 0n ? subtraction.register(2) : undefined;
}
