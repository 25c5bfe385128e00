import { findConstant, registersOf, s1, s16 } from "mirlit/target";

function doubleByAdding({ fn, build }, product) {
  const [result, value, factor] = registersOf(product);
  if (findConstant(fn, factor)?.value !== 2n) return "unable";
  build.add(result, value, value);
  return "replaced";
}

export const legality = {
  defineRules(rules) {
    rules.define("G_CONSTANT G_ADD G_AND").legalFor([s16]).clampScalar(0, s16, s16);
    rules.define("G_UADDO G_UADDE").legalFor([[s16, s1]]);
    rules.define("G_MUL").custom(doubleByAdding);
  },
};
