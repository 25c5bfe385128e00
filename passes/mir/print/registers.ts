import { memoized } from "../../../support/memoized.ts";
import type { TargetDescription } from "../../target/description.ts";
import { RegisterFlag } from "../flags.ts";
import type { MachineFunction } from "../function.ts";
import type { RegisterOperand } from "../operands.ts";
import type { RegisterAttributes } from "../register-table.ts";
import { FIRST_VIRTUAL, isPhysical, NO_REGISTER, type Register } from "../registers.ts";

const lowerCase = memoized((name: string) => name.toLowerCase());

/** By register. */
const physicalNames = new WeakMap<TargetDescription, Map<Register, string>>();

/** `$x0`, `%3`, `%name` or `$noreg`. */
export function showRegister(fn: MachineFunction, register: Register): string {
  if (register >= FIRST_VIRTUAL) {
    const { notes } = fn.registers;
    return `%${(notes.size > 0 ? notes.get(register)?.name : undefined) ?? register - FIRST_VIRTUAL}`;
  }
  let names = physicalNames.get(fn.description);
  if (!names) physicalNames.set(fn.description, (names = new Map([[NO_REGISTER, "$noreg"]])));
  let name = names.get(register);
  if (name === undefined) names.set(register, (name = `$${fn.describe(register).name.toLowerCase()}`));
  return name;
}

export function showClassOrBank({ registerClass, bank }: RegisterAttributes): string {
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
  const { register, subRegister } = operand;
  let text = showRegister(fn, register);
  if (operand.flags !== 0 || (saysDef && operand.isDef)) text = flagWords(operand, saysDef) + text;
  if (subRegister !== 0) text += `.${fn.description.subRegisterIndexById(subRegister)?.name}`;
  if (register < FIRST_VIRTUAL || (!withClass && fn.registers.def(register))) return text;
  const attributes = fn.registers.attributesOf(register);
  return text + (attributes.registerClass || attributes.bank ? `:${showClassOrBank(attributes)}` : ":_");
}

function flagWords({ register, isDef, flags }: RegisterOperand, saysDef: boolean): string {
  let text = flags & RegisterFlag.Implicit ? (isDef ? "implicit-def " : "implicit ") : isDef && saysDef ? "def " : "";
  if (flags === RegisterFlag.Implicit) return text;
  for (const { 0: flag, 1: word } of FLAG_WORDS) if (flags & flag) text += word;
  return flags & RegisterFlag.Renamable && isPhysical(register) ? `${text}renamable ` : text;
}
