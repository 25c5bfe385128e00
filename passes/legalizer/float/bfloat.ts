// Operations on `bf16`, which is the upper half of a single. They are done on singles, or on the bits.
import { registersOf, resultsOf } from "../../mir/analysis/definitions.ts";
import type { Builder } from "../../mir/build/builder.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { roleAt } from "../../mir/kinds/roles.ts";
import type { Register } from "../../mir/registers.ts";
import { opcodeSet } from "../../target/opcode-names.ts";
import { hasTrait, opcodesWith } from "../../target/opcodes.ts";
import { type Type, withElementBits } from "../../target/types.ts";
import type { Legalization, LegalizeResult, Rewrite } from "../hooks.ts";

const DROPPED_BITS = 16;
const SINGLE_QUIET_BIT = 0x40_0000;
/** The significant bits of a single and of a double. */
const [SINGLE_DIGITS, DOUBLE_DIGITS] = [24, 53];

const ON_SIGN = opcodeSet("G_FNEG G_FABS G_FCOPYSIGN");
/** Rounding their result to a single first does not change the nearest `bf16`. That is not so for a multiply-add. */
const IN_SINGLES = opcodeSet(`${opcodesWith("floatMath")} G_FLDEXP G_FPOWI G_FFREXP G_FMODF G_FSINCOS`);
const ROUNDS_TWICE = opcodeSet("G_FMA G_FMAD");

function toSingle(build: Builder, result: Register | Type, value: Register): Register {
  const type = build.typeOf(result);
  return build.shl(result, build.anyext(type, value), build.constant(type, DROPPED_BITS));
}

/** To nearest, ties to even. A NaN is made quiet instead, or it could turn into an infinity. */
function fromSingle(build: Builder, result: Register, single: Register): void {
  const type = build.typeOf(single);
  const distance = build.constant(type, DROPPED_BITS);
  const lastKept = build.and(type, build.lshr(type, single, distance), build.constant(type, 1));
  const rounded = build.add(type, single, build.add(type, lastKept, build.constant(type, 2 ** (DROPPED_BITS - 1) - 1)));
  const isNaN = build.fcmp("uno", withElementBits(type, 1), single, single);
  const quiet = build.or(type, single, build.constant(type, SINGLE_QUIET_BIT));
  build.trunc(result, build.lshr(type, build.select(type, isNaN, quiet, rounded), distance));
}

/** A single that rounds as the value does: the value cut short, with its last bit set if anything was cut. */
function toStickySingle(build: Builder, value: Register): Register {
  const wide = build.typeOf(value);
  const [type, boolean] = [withElementBits(wide, 32), withElementBits(wide, 1)];
  if (wide === type) return value;
  const nearest = build.value("G_FPTRUNC", type, [value]);
  const [exact, near] = [value, build.value("G_FPEXT", wide, [nearest])].map((each) =>
    build.value("G_FABS", wide, [each]),
  );
  const isWhen = (predicate: "ogt" | "olt"): Register => build.zext(type, build.fcmp(predicate, boolean, near, exact));
  const [grew, shrank] = [isWhen("ogt"), isWhen("olt")];
  return build.or(type, build.sub(type, nearest, grew), build.or(type, grew, shrank));
}

function fromInteger({ build, typeOf }: Legalization, instruction: Instruction): LegalizeResult {
  const [result, value] = registersOf(instruction);
  const { bits } = typeOf(value).element;
  if (bits > DOUBLE_DIGITS) return "unable";
  const exact = withElementBits(typeOf(result), bits > SINGLE_DIGITS ? 64 : 32);
  fromSingle(build, result, toStickySingle(build, build.value(instruction.opcode, exact, [value], instruction.flags)));
  return "replaced";
}

function inSingles({ build, typeOf }: Legalization, instruction: Instruction): LegalizeResult {
  const { opcode, operands, defCount, flags } = instruction;
  const isFloat = (index: number): boolean => roleAt(instruction, index) === "float";
  const singlesFor = (register: Register): Type => withElementBits(typeOf(register), 32);
  const sources = operands
    .slice(defCount)
    .map((each, at) =>
      each.kind === "register" && isFloat(defCount + at)
        ? toSingle(build, singlesFor(each.register), each.register)
        : each,
    );
  const results = resultsOf(instruction);
  const wide = build.emit(
    opcode,
    results.map((each, at) => (isFloat(at) ? singlesFor(each) : each)),
    sources,
    { flags },
  );
  for (const [at, result] of results.entries()) if (isFloat(at)) fromSingle(build, result, wide.register(at));
  return "replaced";
}

export const lowerBfloat: Rewrite = (cx, instruction) => {
  const { build, typeOf } = cx;
  const { opcode, flags } = instruction;
  if (ON_SIGN.has(opcode)) return cx.lower(instruction);
  if (opcode === "G_SITOFP" || opcode === "G_UITOFP") return fromInteger(cx, instruction);
  if (opcode === "G_FPEXT" || opcode === "G_FPTRUNC") {
    const [result, value] = registersOf(instruction);
    const single = withElementBits(typeOf(result), 32);
    if (opcode === "G_FPTRUNC") fromSingle(build, result, toStickySingle(build, value));
    else if (typeOf(result) === single) toSingle(build, result, value);
    else build.value(opcode, result, [toSingle(build, single, value)], flags);
    return "replaced";
  }
  const onlyReads = hasTrait(opcode, "fromFloat") && !hasTrait(opcode, "mayRaiseFPException");
  return onlyReads || (IN_SINGLES.has(opcode) && !ROUNDS_TWICE.has(opcode)) ? inSingles(cx, instruction) : "unable";
};
