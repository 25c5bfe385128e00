// Rules for making, choosing and resizing values.
import { type Machine, product, type RuleBook, s16, s32, s64, typeIs } from "mirlit/target";
import { MERGES } from "../../common-legality.ts";
import { poolIfCostly } from "./custom/constants.ts";
import { extendMask } from "./custom/vectors.ts";
import { extendInRegister } from "./custom/words.ts";
import type { Types } from "./types.ts";

export function defineValues(
  rules: RuleBook,
  { is64Bit, word, p0, vectors, masks }: Types,
  { subtarget }: Machine,
): void {
  const holdsDoubles = is64Bit || subtarget.has("d");

  rules
    .define("G_CONSTANT")
    .legalFor(is64Bit ? [p0] : [p0, s32])
    .customFor([word], poolIfCostly)
    .widenScalarToNextPow2(0)
    .clampScalar(0, word, word);
  rules
    .define("G_IMPLICIT_DEF G_CONSTANT_FOLD_BARRIER")
    .legalFor([s32, word, p0, ...masks, ...vectors])
    .widenScalarToNextPow2(0)
    .clampScalar(0, s32, word);
  rules
    .define("G_FREEZE")
    .legalFor([s16, s32, word, p0, ...masks, ...vectors])
    .widenScalarToNextPow2(0)
    .clampScalar(0, s16, word);

  rules.define("G_PHI").legalFor([s32, word, p0]).widenScalarToNextPow2(0).clampScalar(0, s32, word);
  rules
    .define("G_SELECT")
    .legalFor(product(holdsDoubles ? [s32, s64, p0] : [s32, p0], [word]))
    .legalFor(product(vectors, masks))
    .widenScalarToNextPow2(0)
    .clampScalar(0, s32, holdsDoubles ? s64 : s32)
    .clampScalar(1, word, word);
  rules.define("G_BRCOND").legalFor([word]).minScalar(0, word);

  rules
    .define("G_ANYEXT G_SEXT G_ZEXT")
    .legalFor([[s32, s16], ...(is64Bit ? product([s64], [s16, s32]) : [])])
    .legalFor(product(vectors, vectors))
    .customIf(typeIs(1, ...masks), extendMask)
    .maxScalar(0, word);
  rules.define("G_SEXT_INREG").customFor([word], extendInRegister).clampScalar(0, word, word).lower();

  for (const [opcode, whole, part] of MERGES) {
    rules
      .define(opcode)
      .legalIf(({ types }) => holdsDoubles && !is64Bit && types[whole] === s64 && types[part] === s32)
      .widenScalarToNextPow2(part, word.bits)
      .widenScalarToNextPow2(whole, word.bits)
      .clampScalar(part, word, word)
      .clampScalar(whole, word, word);
  }
}
