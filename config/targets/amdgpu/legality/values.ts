// Rules for making and choosing values, and for reaching the lanes of a vector.
import {
  all,
  type Condition,
  findConstant,
  type Opcode,
  product,
  type Rewrite,
  type RuleBook,
  registersOf,
  type Subtarget,
  s1,
  s16,
  s32,
  s64,
  s128,
  scalar,
  splitEvenly,
  type Type,
  typeIs,
  unsignedValue,
  vector,
} from "mirlit/target";
import {
  asWords,
  CLASS_VECTORS,
  DOUBLE_WORD_VECTORS,
  evenOut,
  fillsRegisters,
  hasClass,
  hasTuple,
  holds,
  isPointer,
  local,
  nextTuple,
  scratch,
  v2s16,
  v4s16,
  WIDEST,
  WORD_VECTORS,
} from "./types.ts";

const s256 = scalar(256);
const v16s32 = vector(16, s32);
const v32s32 = vector(32, s32);

export function defineValues(rules: RuleBook, subtarget: Subtarget): void {
  rules
    .define("G_CONSTANT")
    .legalFor([s1, s16, s32, s64])
    .legalIf(isPointer(0))
    .clampScalar(0, s32, s64)
    .widenScalarToNextPow2(0);
  rules.define("G_FCONSTANT").legalFor([s16, s32, s64]).clampScalar(0, s16, s64);

  const undefinedValues = rules.define("G_IMPLICIT_DEF G_FREEZE");
  undefinedValues
    .legalIf(holds(0, (type) => hasClass(type, subtarget)))
    .legalFor([s1, s16])
    .clampElements(0, v16s32, v32s32);
  evenOut(undefinedValues, 0)
    .minScalarOrElement(0, s32)
    .maxScalarOrElement(0, WIDEST)
    .widenScalarToNextPow2(0, 32)
    .maxElements(0, v16s32);

  rules.define("G_BRCOND").legalFor([s1, s32]);
  const phi = rules.define("G_PHI");
  phi
    .legalFor([s1, s16, s32, s64, s128, s256, v2s16, v4s16, ...WORD_VECTORS, ...DOUBLE_WORD_VECTORS])
    .legalIf(isPointer(0))
    .clampScalar(0, s16, s256)
    .widenScalarToNextPow2(0, 32)
    .maxElements(0, v16s32);
  evenOut(phi, 0).scalarize(0);

  const pairs = [s32, local, scratch].map((element) => vector(2, element));
  const select = rules.define("G_SELECT");
  select
    .legalFor(product([s16, s32, s64, v2s16, v4s16, ...pairs], [s1, s32]))
    .legalIf(all(isPointer(0), typeIs(1, s1, s32)))
    .clampScalar(0, s16, s64)
    .scalarize(1);
  evenOut(select, 0)
    .scalarize(
      0,
      holds(0, ({ count }) => count % 2 === 1),
    )
    .maxElements(0, ...pairs)
    .scalarize(0)
    .widenScalarToNextPow2(0);

  defineLaneAccess(rules, subtarget, "G_EXTRACT_VECTOR_ELT", 1, 0);
  defineLaneAccess(rules, subtarget, "G_INSERT_VECTOR_ELT", 0, 1);
  rules.define("G_SHUFFLE_VECTOR").lower();
  rules
    .define(
      ..."ADD MUL AND OR XOR SMIN SMAX UMIN UMAX FMUL FMIN FMAX FMINIMUM FMAXIMUM"
        .split(" ")
        .map((step) => `G_VECREDUCE_${step}`),
    )
    .legalFor(CLASS_VECTORS)
    .scalarize(1)
    .lower();
}

/** A lane that is known is a register of the tuple. Any other is left to indexing. */
const pickRegister: Rewrite = ({ fn, build, typeOf }, instruction) => {
  const [result, whole, ...rest] = registersOf(instruction);
  const known = findConstant(fn, rest[rest.length - 1]);
  if (!known) return "kept";
  const { element, count } = typeOf(whole);
  const lane = Number(unsignedValue(known));
  if (lane >= count) build.undef(result);
  else if (rest.length === 1) build.copy(result, build.unmerge(element, whole)[lane]);
  else build.merge(result, splitEvenly(build, whole, element).with(lane, rest[0]));
  return "replaced";
};

function defineLaneAccess(rules: RuleBook, subtarget: Subtarget, opcode: Opcode, whole: number, element: number): void {
  const isIndexable = (type: Type): boolean => [32, 64].includes(type.element.bits) && hasTuple(type);
  const ofWords = (test: (laneBits: number) => boolean): Condition =>
    holds(whole, (type) => type.bits % 32 === 0 && test(type.element.bits));
  rules
    .define(opcode)
    .unsupportedIf(holds(element, ({ kind, bits }) => kind === "pointer" && bits > 64))
    .customIf(all(holds(whole, isIndexable), typeIs(2, s32)), pickRegister)
    .bitcastIf(
      ofWords((bits) => bits < 32),
      whole,
      asWords,
    )
    .bitcastIf(
      ofWords((bits) => bits > 64),
      whole,
      (type) => (type.element.bits % 64 === 0 ? vector(type.bits / 64, s64) : asWords(type)),
    )
    .clampScalar(element, s32, s64)
    .clampScalar(2, s32, s32)
    .maxElements(whole, v32s32)
    .moreElementsIf(
      holds(whole, (type) => fillsRegisters(type, subtarget) && !hasTuple(type)),
      whole,
      nextTuple,
    )
    .lower();
}
