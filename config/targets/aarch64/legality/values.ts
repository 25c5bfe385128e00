// Rules for constants, phis and branches, and for the casts, merges and bit fields that only move bits.
import {
  type Condition,
  castThroughStack,
  elementWiderThan,
  isVector,
  product,
  type RuleBook,
  s1,
  s8,
  s16,
  s32,
  s64,
  s128,
  type Type,
  typeIs,
  withElementBits,
} from "mirlit/target";
import { MERGES } from "../../common-legality.ts";
import { D, NEON, p0, Q, v2p0, v2s8, v2s16, v2s64, v4s8, v4s16, v8s8, WORDS } from "./types.ts";

const PARTS = [s8, s16, s32, s64];

export function defineValues(rules: RuleBook): void {
  rules
    .define("G_CONSTANT")
    .legalFor([...PARTS, p0])
    .widenScalarToNextPow2(0)
    .clampScalar(0, s8, s64);

  rules
    .define("G_IMPLICIT_DEF G_FREEZE G_CONSTANT_FOLD_BARRIER")
    .legalFor([...PARTS, p0, ...NEON, v2p0, v2s8, v4s8, v2s16])
    .widenScalarToNextPow2(0)
    .clampScalar(0, s8, s64)
    .moreElementsToNextPow2(0)
    .widenElementsToFill(0, 64)
    .maxElements(0, ...Q, v2s64, v2p0)
    .scalarize(0, elementWiderThan(0, 64));

  rules
    .define("G_PHI")
    .legalFor([s16, ...WORDS, p0, ...NEON, v2p0])
    .widenScalarToNextPow2(0)
    .moreElementsToNextPow2(0)
    .scalarize(0, elementWiderThan(0, 64))
    .clampScalar(0, s16, s64)
    .minElements(0, ...D)
    .maxElements(0, ...Q, v2s64, v2p0);

  rules.define("G_BRCOND").legalFor([s32]).clampScalar(0, s32, s32);
  rules.define("G_BRINDIRECT").legalFor([p0]);
  rules.define("G_BRJT").legalFor([[p0, s64]]);

  defineCasts(rules);
  defineParts(rules);
}

function defineCasts(rules: RuleBook): void {
  const doubled = (type: Type): Type => withElementBits(type, 2 * type.element.bits);
  const takesSeveralSteps: Condition = ({ types: [to, from] }) =>
    to.kind === "vector" && [8, 16].includes(from.element.bits) && to.element.bits > 2 * from.element.bits;
  const spansRegisters: Condition = ({ types: [to, from] }) =>
    to.kind === "vector" && from.bits > 128 && from.element.bits >= 2 * to.element.bits;

  rules
    .define("G_ANYEXT G_SEXT G_ZEXT")
    .legalFor([...product(PARTS, PARTS), ...D.map((type) => [doubled(type), type])])
    .clampScalar(0, s64, s64)
    .moreElementsToNextPow2(0)
    .maxElements(1, ...D)
    .lowerIf(takesSeveralSteps)
    .minElements(1, v8s8, v4s16)
    .scalarize(0, elementWiderThan(0, 64));

  rules
    .define("G_TRUNC")
    .legalFor(D.map((type) => [type, doubled(type)]))
    .moreElementsToNextPow2(0)
    .maxElements(0, ...D)
    .minScalarOrElement(0, s8, isVector(0))
    .lowerIf(spansRegisters)
    .minElements(0, v8s8, v4s16)
    .legal();

  rules
    .define("G_SEXT_INREG")
    .legalFor([...WORDS, ...NEON, v2p0])
    .maxScalar(0, s64)
    .minElements(0, ...D)
    .maxElements(0, ...Q, v2s64)
    .lower();

  const inOneRegister = [
    [s32, v4s8, v2s16],
    [s64, ...D],
    [s128, ...Q, v2s64, v2p0],
  ];
  rules
    .define("G_BITCAST")
    .legalFor(inOneRegister.flatMap((types) => product(types, types)))
    .customIf(
      ({ types: [to, from] }) => to.kind === "scalar" && from.kind === "vector" && from.element === s1,
      castThroughStack,
    )
    .lowerIf(({ types: [to, from] }) => (to.kind === "vector") !== (from.kind === "vector"))
    .moreElementsToNextPow2(0)
    .minElements(0, ...D)
    .maxElements(0, ...Q)
    .lower();
}

function defineParts(rules: RuleBook): void {
  for (const [opcode, whole, part] of MERGES) {
    rules
      .define(opcode)
      .widenScalarToNextPow2(part, 8)
      .widenScalarToNextPow2(whole, 32)
      .clampScalar(part, s8, s64)
      .clampScalar(whole, s32, s128)
      .legalIf(({ types }) => [32, 64, 128].includes(types[whole].bits) && [8, 16, 32, 64].includes(types[part].bits));
  }

  rules
    .define("G_INSERT")
    .legalFor(product([...WORDS, p0], [s8, s16, s32]).filter(([whole, field]) => field.bits < whole.bits))
    .widenScalarToNextPow2(0)
    .clampScalar(0, s32, s64)
    .widenScalarToNextPow2(1)
    .minScalar(1, s8)
    .maxScalar(1, s16, typeIs(0, s32))
    .maxScalar(1, s32, typeIs(0, s64, p0));

  rules
    .define("G_EXTRACT")
    .legalFor(product([s16, ...WORDS, p0], [...WORDS, s128, p0]).filter(([field, whole]) => field.bits < whole.bits))
    .widenScalarToNextPow2(1)
    .clampScalar(1, s32, s128)
    .widenScalarToNextPow2(0)
    .minScalar(0, s16)
    .maxScalar(0, s16, typeIs(1, s32))
    .maxScalar(0, s32, typeIs(1, s64, p0))
    .maxScalar(0, s64, typeIs(1, s128));
}
