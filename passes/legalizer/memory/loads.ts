// Plain and extending loads.
import { isPowerOfTwo } from "../../mir/analysis/bits.ts";
import { registersOf } from "../../mir/analysis/definitions.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { powerOfTwoCeiling } from "../../mir/ir/data-layout.ts";
import { alignmentOf, partOfAccess } from "../../mir/memory.ts";
import { immediate } from "../../mir/operands.ts";
import { extensionOfLoad } from "../../target/opcodes.ts";
import { scalar, sizeInBytes, vector } from "../../target/types.ts";
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, family } from "../family.ts";
import type { Legalization, LegalizeResult } from "../hooks.ts";
import { accessInParts, fillsItsAccess, retyped, type SizedAccess, twoAccessesFor, withAccess } from "./accesses.ts";

const narrow = withAccess((cx, instruction, access, { type }) => {
  const { build, typeOf } = cx;
  const { opcode } = instruction;
  const [result, address] = registersOf(instruction);
  if (typeOf(result).kind === "vector") return "unable";
  if (opcode === "G_LOAD" && fillsItsAccess(typeOf(result), access)) return accessInParts(cx, instruction, type);
  if (access.type.bits > type.bits && opcode !== "G_LOAD") return "unable";
  // A register narrower than the access cannot hold it: such a load shrinks to its access first.
  const narrowed = access.type.bits > type.bits ? scalar(8 * sizeInBytes(access.type)) : type;
  if (narrowed.bits > typeOf(result).bits) return "unable";
  const value = build.load(narrowed, address, access, access.type.bits === type.bits ? "G_LOAD" : opcode);
  build.value(extensionOfLoad(opcode), result, [value]);
  return "replaced";
});

/** Stores put zeros in the spare bits of the last byte, so a load may count on them. */
function loadWholeBytes(
  { build, typeOf }: Legalization,
  instruction: Instruction,
  access: SizedAccess,
): LegalizeResult {
  const { opcode } = instruction;
  const [result, address] = registersOf(instruction);
  if (access.type.kind === "vector") return "unable";
  const bytes = scalar(8 * sizeInBytes(access.type));
  const wide = bytes.bits > typeOf(result).bits ? build.fresh(bytes) : result;
  const type = typeOf(wide);
  if (opcode === "G_LOAD" && type !== bytes) {
    build.load(wide, address, retyped(access, bytes));
  } else {
    // The promise covers the whole register, and a plain load leaves what lies above its bytes undefined.
    const loading = opcode === "G_ZEXTLOAD" && type.bits > bytes.bits ? opcode : "G_LOAD";
    const value = build.load(type, address, retyped(access, bytes), loading);
    build.value(opcode === "G_SEXTLOAD" ? "G_SEXT_INREG" : "G_ASSERT_ZEXT", wide, [value, immediate(access.type.bits)]);
  }
  if (wide !== result) build.trunc(result, wide);
  return "replaced";
}

function loadVector(cx: Legalization, instruction: Instruction, access: SizedAccess): LegalizeResult {
  const { build, typeOf } = cx;
  const [result, address] = registersOf(instruction);
  const { element, count, bits } = access.type;
  if (access.type !== typeOf(result)) return "unable";
  if (8 * alignmentOf(access) <= bits || !isPowerOfTwo(element.bits)) return accessInParts(cx, instruction, element);
  // The alignment shows that reading on to a power of two stays within the page.
  const padded = vector(powerOfTwoCeiling(count), element);
  const elements = build.unmerge(element, build.load(padded, address, partOfAccess(access, 0, padded)));
  build.merge(result, elements.slice(0, count));
  return "replaced";
}

const lower = withAccess((cx, instruction, access) => {
  if (access.type.bits % 8 !== 0) return loadWholeBytes(cx, instruction, access);
  const { fn, build, typeOf } = cx;
  const accesses = twoAccessesFor(cx, access);
  if (!accesses || fn.dataLayout.isBigEndian) return "unable";
  if (access.type.kind === "vector") return loadVector(cx, instruction, access);

  const [result, address] = registersOf(instruction);
  const [lowAccess, highAccess] = accesses;
  const type = scalar(powerOfTwoCeiling(typeOf(result).bits));
  const low = build.load(type, address, lowAccess, "G_ZEXTLOAD");
  const high = build.load(type, build.offsetAddress(address, lowAccess.type.bits / 8), highAccess, instruction.opcode);
  const raised = build.shl(type, high, build.constant(type, lowAccess.type.bits));
  const whole = build.or(type === typeOf(result) ? result : type, raised, low);
  if (type.bits > typeOf(result).bits) build.trunc(result, whole);
  else if (whole !== result) build.cast(result, whole);
  return "replaced";
});

const ALL = "G_LOAD G_SEXTLOAD G_ZEXTLOAD";

export const LOADS: Family = family({
  widenScalar: { [ALL]: byTypeIndex(converting("G_TRUNC")) },
  narrowScalar: { [ALL]: narrow },
  lower: { [ALL]: lower },
});
