// Counting bits without the scalar instructions of `cssc`.
import {
  type Builder,
  type Destination,
  type Register,
  type Rewrite,
  registersOf,
  s8,
  s32,
  s64,
  s128,
  scalar,
  type Type,
  vector,
} from "mirlit/target";

export const countTrailingByReversal: Rewrite = ({ build, typeOf }, instruction) => {
  const [result, value] = registersOf(instruction);
  build.value("G_CTLZ", result, [build.value("G_BITREVERSE", typeOf(value), [value])]);
  return "replaced";
};

function lanesOf(whole: Type, bits: number): Type {
  return vector(whole.bits / bits, scalar(bits));
}

function neon(build: Builder, name: string, result: Destination, source: Register): Register {
  return build.value("G_INTRINSIC", result, [{ kind: "intrinsic", name: `llvm.aarch64.neon.${name}` }, source]);
}

function sumPairwise(build: Builder, result: Register, bytes: Register): void {
  const type = build.typeOf(result);
  let sums = bytes;
  for (let bits = 16; bits < type.element.bits; bits *= 2) sums = neon(build, "uaddlp", lanesOf(type, bits), sums);
  neon(build, "uaddlp", result, sums);
}

/** A dot product with ones adds up four bytes at once. */
function sumByDotProduct(build: Builder, result: Register, bytes: Register): void {
  const words = lanesOf(build.typeOf(result), 32);
  const sources = [build.constant(words, 0), build.constant(build.typeOf(bytes), 1), bytes];
  if (words === build.typeOf(result)) build.value("G_UDOT", result, sources);
  else build.value("G_UADDLP", result, [build.value("G_UDOT", words, sources)]);
}

/** NEON counts the ones of each byte, which leaves the bytes to be added up. */
export const countOnes: Rewrite = (cx, instruction) => {
  const { fn, build, typeOf } = cx;
  const [result, value] = registersOf(instruction);
  const type = typeOf(value);
  if (type === s128 && fn.subtarget.has("cssc")) {
    const [low, high] = build.unmerge(s64, value).map((half) => build.value("G_CTPOP", s64, [half]));
    build.zext(result, build.add(s64, low, high));
    return "replaced";
  }
  if (fn.attributes.has("noimplicitfloat")) return type === s32 || type === s64 ? cx.lower(instruction) : "unable";

  const filled = type === s32 ? build.zext(s64, value) : value;
  const bytes = lanesOf(typeOf(filled), s8.bits);
  const counts = build.value("G_CTPOP", bytes, [build.bitcast(bytes, filled)]);
  if (type === s32) neon(build, "uaddlv", result, counts);
  else if (type.kind === "scalar") build.zext(result, neon(build, "uaddlv", s32, counts));
  else if (type.element.bits > 16 && fn.subtarget.has("dotprod")) sumByDotProduct(build, result, counts);
  else sumPairwise(build, result, counts);
  return "replaced";
};
