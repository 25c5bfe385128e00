// Rules for the opcodes that only scalable vectors have.
import { type Machine, product, type RuleBook, s1, s8, s64, scalableVector } from "mirlit/target";
import { extractSubvector, insertSubvector } from "./custom/subvectors.ts";
import { readVscale, splatFromHalves, splatMask } from "./custom/vectors.ts";
import type { Types } from "./types.ts";

export function defineVectors(rules: RuleBook, { word, vectors, masks }: Types, { subtarget }: Machine): void {
  const every = [...vectors, ...masks];
  const alike = [...product(vectors, vectors), ...product(masks, masks)];
  const wholeBytes = masks.filter(({ count }) => count >= 8);
  const ofDoubleWords = product(
    vectors.filter(({ element }) => element === s64),
    [s64],
  );

  rules.define("G_BITCAST").legalFor(product(every, every));
  rules.define("G_VSCALE").clampScalar(0, word, word).customFor([word], readVscale);
  rules
    .define("G_SPLAT_VECTOR")
    .legalFor(product(vectors, [word]))
    .legalFor(subtarget.has("zve64d") ? ofDoubleWords : [])
    .customFor(ofDoubleWords, splatFromHalves)
    .customFor(product(masks, [s1]), splatMask)
    .clampScalar(1, word, word);
  rules
    .define("G_EXTRACT_SUBVECTOR")
    .bitcastIf(
      ({ types }) => types.every((type) => wholeBytes.includes(type)),
      0,
      ({ count }) => scalableVector(count / 8, s8),
    )
    .customFor(alike, extractSubvector);
  rules.define("G_INSERT_SUBVECTOR").customFor(alike, insertSubvector);
}
