// Copies, and casts that select to COPY.
import { type Hook, hook, type Instruction, isPhysical, type Register, type Selection } from "mirlit/target";
import { extractLane } from "./lanes.ts";
import { classOfSize, isScalar, lowPart, widen } from "./registers.ts";

function copyClass(selection: Selection, register: Register): string | undefined {
  if (selection.typeOf(register)?.scalable) return "ZPR";
  return classOfSize(selection.bankOf(register), selection.bitsOf(register), true);
}

/** Widens or narrows the source to the size of the destination, since COPY cannot change the size. */
function resized(selection: Selection, copy: Instruction, fromClass: string, toClass: string): Register {
  const source = copy.register(1);
  const [fromBank, toBank] = [selection.bankOf(source), selection.bankOf(copy.register(0))];
  const [fromBits, toBits] = [selection.classBits(fromClass), selection.classBits(toClass)];
  if (fromBits === toBits) return source;
  if (fromBits < toBits)
    return widen(selection, classOfSize(fromBank, toBits, true)!, source, lowPart(fromBank, fromBits));
  // A GPR has no sub-register narrower than 32 bits, so copy to FPR first and take the sub-register there.
  const crossesFirst = fromBank === "GPR" && toBits < 32;
  const whole = crossesFirst ? selection.value("COPY", classOfSize(toBank, fromBits)!, [source]) : source;
  return selection.value("COPY", toClass, [selection.part(whole, lowPart(crossesFirst ? toBank : fromBank, toBits))]);
}

/** Makes the instruction a COPY between registers of one size. */
export function selectCast(selection: Selection, cast: Instruction): boolean {
  const result = cast.register(0);
  return selection.constrain(result, copyClass(selection, result)) && selection.become(cast, "COPY");
}

export function selectCopy(selection: Selection, copy: Instruction): boolean {
  const [toClass, fromClass] = [copyClass(selection, copy.register(0)), copyClass(selection, copy.register(1))];
  if (!toClass || !fromClass) return false;
  if (copy.operand(1, "register").subRegister === 0)
    copy.setRegister(
      1,
      selection.before(copy, () => resized(selection, copy, fromClass, toClass)),
    );
  return isPhysical(copy.register(0)) || selectCast(selection, copy);
}

/** Copies the value to a GPR of `bits` bits, unless it has that size already. */
export function inGeneralRegister(selection: Selection, value: Register, bits: 32 | 64): Register {
  if (selection.bitsOf(value) === bits) return value;
  const copy = selection.insert("COPY", [`GPR${bits}`], [value]);
  selectCopy(selection, copy);
  return copy.register(0);
}

function selectTruncation(selection: Selection, truncation: Instruction): boolean {
  const [result, source] = [truncation.register(0), truncation.register(1)];
  const bank = selection.bankOf(result);
  if (bank !== selection.bankOf(source)) return false;
  if (bank === "GPR") {
    const [to, from] = [selection.classFor(result), selection.classFor(source)];
    if (!selection.constrain(source, from) || !selection.constrain(result, to)) return false;
    if (to === from) return selection.become(truncation, "COPY");
    return (
      to === "GPR32" && from === "GPR64" && selection.become(truncation, "COPY", [selection.part(source, "sub_32")])
    );
  }
  if (isScalar(selection, source) && selection.bitsOf(source) === 128)
    return extractLane(selection, result, source, 0n);
  return truncation.opcode === "G_PTRTOINT" && selectCast(selection, truncation);
}

export const COPIES_BEFORE: readonly Hook[] = [
  hook("copy", "COPY", selectCopy),
  hook("stack guard", "LOAD_STACK_GUARD", (selection, load) => selection.become(load, load.opcode)),
];

export const COPIES_AFTER: readonly Hook[] = [
  hook("cast", ["G_FREEZE", "G_INTTOPTR", "G_BITCAST"], selectCast),
  hook("truncation", ["G_TRUNC", "G_PTRTOINT"], selectTruncation),
  hook("undefined value", "G_IMPLICIT_DEF", (selection, undefinedValue) => {
    selection.constrain(undefinedValue.register(0), selection.classFor(undefinedValue.register(0)));
    return selection.become(undefinedValue, "IMPLICIT_DEF");
  }),
];
