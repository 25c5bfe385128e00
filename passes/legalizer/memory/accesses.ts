// What loads and stores share: their memory operands, and the ways to cut one access into several.
import { isPowerOfTwo } from "../../mir/analysis/bits.ts";
import { registersOf } from "../../mir/analysis/definitions.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { powerOfTwoCeiling } from "../../mir/ir/data-layout.ts";
import type { IrType } from "../../mir/ir/module.ts";
import { alignmentOf, type MemoryOperand, partOfAccess } from "../../mir/memory.ts";
import { scalar, sizeInBytes, type Type } from "../../target/types.ts";
import type { Handler, LegalizeStep } from "../family.ts";
import type { Legalization, LegalizeResult } from "../hooks.ts";
import { join, partTypes, split } from "../parts.ts";

export type SizedAccess = MemoryOperand & { readonly type: Type };

/** Nothing can be done about an access of unknown size, or of none. */
export function withAccess(
  handle: (cx: Legalization, instruction: Instruction, access: SizedAccess, step: LegalizeStep) => LegalizeResult,
): Handler {
  return (cx, instruction, step) =>
    instruction.memory[0]?.type?.bits && step.typeIndex === 0
      ? handle(cx, instruction, instruction.memory[0] as SizedAccess, step)
      : "unable";
}

/** The same place, accessed as another type. What was said of the old value no longer applies. */
export function retyped(access: MemoryOperand, type: Type): MemoryOperand {
  return {
    ...access,
    type,
    tbaa: undefined,
    aliasScope: undefined,
    noAlias: undefined,
    noAliasAddressSpace: undefined,
    range: undefined,
  };
}

/** The integer, or vector of integers, that the data layout is asked about. */
export function irTypeOf(type: Type): IrType {
  const element: IrType = { kind: "integer", bits: type.element.bits };
  return type.kind === "vector" ? { kind: "vector", count: type.count, element } : element;
}

export function fillsItsAccess(type: Type, access: SizedAccess): boolean {
  return type.bits === 8 * sizeInBytes(access.type);
}

/** Does a G_LOAD or a G_STORE in parts of the given type, and one more for what is left. */
export function accessInParts(
  { fn, build, typeOf }: Legalization,
  instruction: Instruction,
  part: Type,
): LegalizeResult {
  const [value, address] = registersOf(instruction);
  const whole = typeOf(value);
  const [access] = instruction.memory;
  if (!access?.type || access.ordering || part.bits % 8 !== 0 || !fillsItsAccess(whole, access as SizedAccess))
    return "unable";
  const stored = instruction.opcode === "G_STORE" ? split(build, value, part) : undefined;
  const loaded = partTypes(whole, part).flatMap((type, index) => {
    const start = index * part.bits;
    // A vector's elements lie in order whatever the byte order.
    const offset = (fn.dataLayout.isBigEndian && whole.kind !== "vector" ? whole.bits - start - type.bits : start) / 8;
    const place = build.offsetAddress(address, offset);
    if (!stored) return [build.load(type, place, partOfAccess(access, offset, type))];
    build.store(stored[index], place, partOfAccess(access, offset, type));
    return [];
  });
  if (!stored) join(build, value, loaded);
  return "replaced";
}

/**
 * The two accesses that replace one of an odd size, or one that is too badly aligned.
 * Absent if the target could do the access as it is, when there is no telling why it was to be lowered.
 */
export function twoAccessesFor(
  { fn, target, machine }: Legalization,
  access: SizedAccess,
): [SizedAccess, SizedAccess] | undefined {
  const { bits } = access.type;
  const isAligned = alignmentOf(access) >= fn.dataLayout.alignOf(irTypeOf(access.type));
  if (isPowerOfTwo(bits) && (isAligned || bits === 8 || target.allowsMisaligned?.(access, machine))) return undefined;
  const first = powerOfTwoCeiling(bits) / 2;
  const part = (start: number, size: number) => partOfAccess(access, start / 8, scalar(size)) as SizedAccess;
  return [part(0, first), part(first, bits - first)];
}
