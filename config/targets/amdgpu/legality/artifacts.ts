// Rules for the casts, merges and splits that the artifact combiner leaves.
import {
  alignTo,
  all,
  type Condition,
  isPowerOfTwo,
  isScalar,
  isVector,
  type Opcode,
  powerOfTwoCeiling,
  product,
  type Rewrite,
  type RuleBook,
  type RuleList,
  registersOf,
  type Subtarget,
  s1,
  s16,
  s32,
  s64,
  scalar,
  scalarNarrowerThan,
  type Type,
  typeIs,
  vector,
} from "mirlit/target";
import {
  DOUBLE_WORD_VECTORS,
  evenOut,
  fillsRegisters,
  hasClass,
  hasTuple,
  holds,
  inPairs,
  nextTuple,
  v2s16,
  v2s32,
  WIDEST,
  WORD_VECTORS,
} from "./types.ts";

const v32s32 = vector(32, s32);
const firstElement = (type: Type): Type => type.element;

export function defineArtifacts(rules: RuleBook, subtarget: Subtarget): void {
  const allFillRegisters: Condition = ({ types }) => types.every((type) => fillsRegisters(type, subtarget));
  defineCasts(rules, subtarget);
  defineBuilding(rules, subtarget);
  rules
    .define("G_CONCAT_VECTORS")
    .legalIf(allFillRegisters)
    .maxElements(0, v32s32)
    .maxElements(1, v2s16)
    .maxElements(0, vector(64, s16));
  defineField(rules, "G_EXTRACT", 1, 0);
  defineField(rules, "G_INSERT", 0, 1);
  defineParts(rules.define("G_MERGE_VALUES").legalIf(allFillRegisters), 0, 1);
  defineParts(rules.define("G_UNMERGE_VALUES").legalIf(allFillRegisters), 1, 0);
}

function defineCasts(rules: RuleBook, subtarget: Subtarget): void {
  rules
    .define("G_BITCAST")
    .legalIf(({ types }) => types.every((type) => hasClass(type, subtarget)))
    .lower();
  rules
    .define("G_TRUNC")
    .legalIf(isScalar(0))
    .legalFor([[v2s16, v2s32]])
    .maxElements(0, v2s16)
    .scalarize(
      0,
      holds(0, ({ element }) => element === s16 || element.bits >= 32),
    )
    .legal();
  rules
    .define("G_ANYEXT G_SEXT G_ZEXT")
    .legalFor(product([s16, s32, s64], [s1, s16, s32]))
    .scalarize(0)
    .clampScalar(0, s32, s64)
    .widenScalarToNextPow2(1, 32);
  rules
    .define("G_SEXT_INREG")
    .legalFor([s32, s64])
    .clampScalar(0, s32, s64)
    .when(subtarget.has("vop3p"), (list) => inPairs(list.lowerFor([v2s16])))
    .scalarize(0)
    .lower();
}

/** For a machine that cannot pack two halves in one instruction. */
const packAsWord: Rewrite = ({ build, typeOf }, instruction) => {
  const [result, ...lanes] = registersOf(instruction);
  build.bitcast(
    result,
    build.merge(
      s32,
      lanes.map((lane) => (typeOf(lane) === s16 ? lane : build.trunc(s16, lane))),
    ),
  );
  return "replaced";
};

function defineBuilding(rules: RuleBook, subtarget: Subtarget): void {
  const fits = holds(0, (type) => fillsRegisters(type, subtarget));
  const build = rules
    .define("G_BUILD_VECTOR")
    .legalFor([...WORD_VECTORS, ...DOUBLE_WORD_VECTORS])
    .clampElements(0, vector(16, s32), v32s32)
    .maxElements(0, vector(16, s64), v2s16)
    .moreElementsIf(
      all(
        fits,
        holds(0, (type) => !hasTuple(type)),
      ),
      0,
      nextTuple,
    );
  const truncating = rules.define("G_BUILD_VECTOR_TRUNC");
  if (subtarget.has("gfx9-insts")) {
    build.minScalarOrElement(0, s16);
    truncating.legalFor([v2s16]);
  } else {
    build.customFor([v2s16], packAsWord).minScalarOrElement(0, s32);
    truncating.customFor([v2s16], packAsWord);
  }
  build.legalIf(fits);
}

/** `whole` and `field` are type indices. */
function defineField(rules: RuleBook, opcode: Opcode, whole: number, field: number): void {
  const list = rules
    .define(opcode)
    .lowerIf(({ types }) => types[field] === s16 && types[whole].bits === 32)
    .lowerIf(isVector(whole))
    .legalIf(({ types }) => types[whole].bits % 32 === 0 && types[field].bits % 16 === 0);
  for (const index of [whole, field]) list.minScalarOrElement(index, s16);
  list.widenScalarToNextPow2(whole, 32);
}

/** Beyond 128 bits, a multiple of 64 wastes less than a power of two. */
function roundedUp({ bits }: Type): Type {
  return scalar(bits >= 128 ? alignTo(bits + 1, 64) : powerOfTwoCeiling(bits + 1));
}

/** `whole` and `part` are type indices. */
function defineParts(list: RuleList, whole: number, part: number): void {
  const hasOddLanes = ({ kind, element: { bits } }: Type): boolean =>
    kind === "vector" && (bits < 8 || bits > 512 || !isPowerOfTwo(bits));
  const isLongRunOfHalves = ({ element, count }: Type): boolean => element === s16 && count > 2;
  list
    .lowerIf(holds(whole, ({ bits }) => bits === 32))
    .widenScalarIf(scalarNarrowerThan(part, 16), part, s16)
    .widenScalarToNextPow2(part, 16);
  evenOut(list, whole)
    .fewerElementsIf(all(typeIs(0, s16), holds(1, isLongRunOfHalves)), 1, v2s16)
    .clampScalar(part, s32, scalar(512))
    .fewerElementsIf(holds(part, hasOddLanes), 0, firstElement)
    .fewerElementsIf(holds(whole, hasOddLanes), 1, firstElement)
    .clampScalar(whole, s32, WIDEST)
    .widenScalarIf(
      holds(whole, ({ bits }) => bits % 16 !== 0),
      whole,
      roundedUp,
    )
    .scalarize(0)
    .scalarize(1);
}
