// Extensions and truncations of scalars.
import { greatestCommonDivisor } from "../../mir/analysis/bits.ts";
import { registersOf } from "../../mir/analysis/definitions.ts";
import type { Extension } from "../../mir/build/builder.ts";
import { scalar } from "../../target/types.ts";
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, family, type Handler, replacing } from "../family.ts";
import { mergeAndTruncate, padInto, piecesOf, splitEvenly } from "../parts.ts";

const narrowExtension = replacing(({ build, typeOf }, [result, source], { type, instruction }) => {
  const whole = typeOf(result);
  if (whole.kind === "vector") return "unable";
  const piece = scalar([typeOf(source).bits, type.bits, whole.bits].reduce(greatestCommonDivisor));
  const parts = padInto(build, piecesOf(build, source, piece), type, whole, instruction.opcode as Extension);
  mergeAndTruncate(build, result, parts);
});

const narrowTruncated = replacing(({ build, typeOf }, [result, source], { type }) => {
  if (typeOf(source).kind === "vector" || typeOf(source).bits !== 2 * type.bits || typeOf(result).bits > type.bits)
    return "unable";
  build.resize("G_ANYEXT", result, build.unmerge(type, source)[0]);
});

const narrowInRegister: Handler = (cx, instruction, step) => {
  const { build, typeOf } = cx;
  const { type } = step;
  const [result, source] = registersOf(instruction);
  const kept = Number(instruction.operand(2, "immediate").value);
  if (kept < type.element.bits) return converting("G_SEXT", "G_TRUNC")(cx, instruction, step);
  if (typeOf(result).kind === "vector" || typeOf(result).bits % type.bits !== 0) return "unable";

  const all = splitEvenly(build, source, type);
  const signPlace = build.constant(type, type.bits - 1);
  const parts = all.slice(0, Math.floor(kept / type.bits));
  if (kept % type.bits !== 0) parts.push(build.sextInReg(type, all[parts.length], kept % type.bits));
  if (parts.length < all.length) {
    const sign = build.ashr(type, parts[parts.length - 1], signPlace);
    while (parts.length < all.length) parts.push(sign);
  }
  build.merge(result, parts);
  return "replaced";
};

const lowerInRegister = replacing(({ build, typeOf }, [result, source], { instruction }) => {
  const type = typeOf(result);
  const raised = build.fresh(type);
  const spare = build.constant(type, type.element.bits - Number(instruction.operand(2, "immediate").value));
  build.ashr(result, build.shl(raised, source, spare), spare);
});

export const CASTS: Family = family({
  widenScalar: { G_SEXT_INREG: converting("G_TRUNC", "G_ANYEXT") },
  narrowScalar: {
    "G_ANYEXT G_SEXT G_ZEXT": byTypeIndex(narrowExtension),
    G_TRUNC: byTypeIndex(null, narrowTruncated),
    G_SEXT_INREG: narrowInRegister,
  },
  lower: { G_SEXT_INREG: lowerInRegister },
});
