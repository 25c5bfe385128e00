import { s32, s64 } from "mirlit/target";

export const legality = {
  adjustRules(rules) {
    rules.define("G_XOR").minScalar(0, s64).maxScalar(0, s32);
  },
};
