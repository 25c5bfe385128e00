import { memoized } from "../../../support/memoized.ts";
import { RegisterFlag } from "../flags.ts";
import type { MachineFunction } from "../function.ts";
import type { RegisterOperand } from "../operands.ts";
import { isPhysical, isVirtual, NO_REGISTER, type Register, virtualIndex } from "../registers.ts";

const lowerCase = memoized((name: string) => name.toLowerCase());

/** `$x0`, `%3`, `%name` or `$noreg`. */
export function showRegister(fn: MachineFunction, register: Register): string {
  if (isVirtual(register)) {
    const { notes } = fn.registers;
    return `%${(notes.size > 0 ? notes.get(register)?.name : undefined) ?? virtualIndex(register)}`;
  }
  return register === NO_REGISTER ? "$noreg" : `$${lowerCase(fn.describe(register).name)}`;
}

export function showClassOrBank({ registers }: MachineFunction, register: Register): string {
  const { registerClass, bank } = registers.attributesOf(register);
  const owner = registerClass ?? bank;
  return owner ? lowerCase(owner.name) : "_";
}

const FLAG_WORDS = [
  [RegisterFlag.Internal, "internal "],
  [RegisterFlag.Dead, "dead "],
  [RegisterFlag.Killed, "killed "],
  [RegisterFlag.Undef, "undef "],
  [RegisterFlag.EarlyClobber, "early-clobber "],
] as const;

/** Up to its class or bank. `saysDef` is for a definition that stands after the opcode. */
export function showRegisterOperand(
  fn: MachineFunction,
  operand: RegisterOperand,
  saysDef: boolean,
  withClass: boolean,
): string {
  const { register, isDef, flags, subRegister } = operand;
  let text = flags & RegisterFlag.Implicit ? (isDef ? "implicit-def " : "implicit ") : isDef && saysDef ? "def " : "";
  if ((flags & ~RegisterFlag.Implicit) !== 0) {
    for (const [flag, word] of FLAG_WORDS) if (flags & flag) text += word;
    if (flags & RegisterFlag.Renamable && isPhysical(register)) text += "renamable ";
  }
  text += showRegister(fn, register);
  if (subRegister !== 0) text += `.${fn.description.subRegisterIndexById(subRegister)?.name}`;
  if (!isVirtual(register) || !(withClass || !fn.registers.def(register))) return text;
  return `${text}:${showClassOrBank(fn, register)}`;
}
