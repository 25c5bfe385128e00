// Operations that are one call of compiler-rt or libm.
import { registersOf } from "../../mir/analysis/definitions.ts";
import { s32, type Type } from "../../target/types.ts";
import { type Family, family, replacing } from "../family.ts";
import type { Rewrite } from "../hooks.ts";
import { stackTemporary } from "../memory/stack.ts";
import { callRoutine } from "./call.ts";
import type { CallValue } from "./hooks.ts";
import { convertedFloatMode, floatMode, integerMode, libmSuffix, routineNamed } from "./names.ts";

type Kind = "integer" | "signed" | "unsigned" | "float";
/** Takes the types of the result and of the first source. */
type Naming = (result: Type, source: Type) => string | undefined;

/** `kinds` are those of the result and of each source. The last stands for any further ones. */
function calling(naming: Naming, ...kinds: readonly Kind[]): Rewrite {
  return (cx, instruction) => {
    const { typeOf, target, machine } = cx;
    const [result, ...args] = registersOf(instruction).map((register, index): CallValue => {
      const kind = kinds[Math.min(index, kinds.length - 1)];
      if (kind === "float" || kind === "integer") return { register, isFloat: kind === "float" };
      const isSigned = kind === "signed" || target.calls?.alwaysSignExtends?.(typeOf(register), machine);
      return { register, extension: isSigned ? "G_SEXT" : "G_ZEXT" };
    });
    const routine = naming(typeOf(result.register), typeOf(args[0].register));
    return callRoutine(cx, { routine, args, result, replaces: instruction });
  };
}

const integer = (stem: string): Rewrite =>
  calling((type) => routineNamed("__", stem, integerMode(type), "3"), "integer");
const softFloat = (stem: string): Rewrite => calling((type) => routineNamed("__", stem, floatMode(type), "3"), "float");
const libm = (stem: string): Rewrite => calling((type) => routineNamed(stem, libmSuffix(type)), "float");
const libmToInteger = (stem: string): Rewrite =>
  calling((_, from) => routineNamed(stem, libmSuffix(from)), "integer", "float");

const betweenFormats = (stem: string): Rewrite =>
  calling((to, from) => routineNamed("__", stem, convertedFloatMode(from), convertedFloatMode(to), "2"), "float");
const toInteger = (stem: string): Rewrite =>
  calling((to, from) => routineNamed("__", stem, convertedFloatMode(from), integerMode(to)), "integer", "float");
const fromInteger = (stem: string, kind: Kind): Rewrite =>
  calling((to, from) => routineNamed("__", stem, integerMode(from), convertedFloatMode(to)), "float", kind);

/** The routine returns an `int`, whatever it counts. */
const leadingZeros: Rewrite = (cx, instruction) => {
  const { build, typeOf } = cx;
  const [result, value] = registersOf(instruction);
  const count = typeOf(result) === s32 ? result : build.fresh(s32);
  const routine = routineNamed("__clz", integerMode(typeOf(value)), "2");
  const outcome = callRoutine(cx, { routine, args: [{ register: value }], result: { register: count } });
  if (outcome === "replaced" && count !== result) build.resize("G_ZEXT", result, count);
  return outcome;
};

const sineAndCosine = replacing((cx, [sine, cosine, angle]) => {
  const type = cx.typeOf(angle);
  const slots = [stackTemporary(cx, type), stackTemporary(cx, type)];
  const args = [{ register: angle, isFloat: true }, ...slots.map(({ address }) => ({ register: address }))];
  if (callRoutine(cx, { routine: routineNamed("sincos", libmSuffix(type)), args }) === "unable") return "unable";
  for (const [at, result] of [sine, cosine].entries())
    cx.build.load(result, slots[at].address, slots[at].access("load", type));
});

// biome-ignore format: the functions of libm share lines
export const ARITHMETIC_CALLS: Family = family({
  libcall: {
    G_MUL: integer("mul"),
    G_SDIV: integer("div"),
    G_UDIV: integer("udiv"),
    G_SREM: integer("mod"),
    G_UREM: integer("umod"),
    G_CTLZ_ZERO_UNDEF: leadingZeros,

    G_FADD: softFloat("add"),
    G_FSUB: softFloat("sub"),
    G_FMUL: softFloat("mul"),
    G_FDIV: softFloat("div"),
    G_FPOWI: calling((type) => routineNamed("__powi", floatMode(type), "2"), "float", "float", "signed"),
    G_FPEXT: betweenFormats("extend"),
    G_FPTRUNC: betweenFormats("trunc"),
    G_FPTOSI: toInteger("fix"),
    G_FPTOUI: toInteger("fixuns"),
    G_SITOFP: fromInteger("float", "signed"),
    G_UITOFP: fromInteger("floatun", "unsigned"),

    G_FSIN: libm("sin"), G_FCOS: libm("cos"), G_FTAN: libm("tan"), G_FASIN: libm("asin"),
    G_FACOS: libm("acos"), G_FATAN: libm("atan"), G_FATAN2: libm("atan2"), G_FSINH: libm("sinh"),
    G_FCOSH: libm("cosh"), G_FTANH: libm("tanh"), G_FEXP: libm("exp"), G_FEXP2: libm("exp2"),
    G_FEXP10: libm("exp10"), G_FLOG: libm("log"), G_FLOG2: libm("log2"), G_FLOG10: libm("log10"),
    G_FPOW: libm("pow"), G_FSQRT: libm("sqrt"), G_FCEIL: libm("ceil"), G_FFLOOR: libm("floor"),
    G_FRINT: libm("rint"), G_FNEARBYINT: libm("nearbyint"), G_FREM: libm("fmod"), G_FMA: libm("fma"),
    G_FMINNUM: libm("fmin"), G_FMAXNUM: libm("fmax"),
    G_INTRINSIC_TRUNC: libm("trunc"), G_INTRINSIC_ROUND: libm("round"), G_INTRINSIC_ROUNDEVEN: libm("roundeven"),
    G_LROUND: libmToInteger("lround"),
    G_LLROUND: libmToInteger("llround"),
    G_INTRINSIC_LRINT: libmToInteger("lrint"),
    G_INTRINSIC_LLRINT: libmToInteger("llrint"),
    G_FLDEXP: calling((type) => routineNamed("ldexp", libmSuffix(type)), "float", "float", "signed"),
    G_FSINCOS: sineAndCosine,
  },
});
