import { s64 } from "mirlit/target";

export const legality = {
  adjustRules(rules) {
    rules.define("G_MUL").libcallFor([s64]);
  },
};
