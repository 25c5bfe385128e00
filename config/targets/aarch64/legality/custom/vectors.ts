import { findConstant, type Rewrite, registersOf } from "mirlit/target";

/** NEON has every comparison but "not equal". */
export const compareVectors: Rewrite = ({ build, typeOf }, compare) => {
  const [result, left, right] = registersOf(compare);
  const { bits } = typeOf(result);
  if (bits !== typeOf(left).bits || (bits !== 64 && bits !== 128)) return "unable";
  if (compare.operand(1, "intPredicate").predicate !== "ne") return "kept";
  build.not(result, build.icmp("eq", typeOf(result), left, right));
  return "replaced";
};

/** The instructions take only a constant index, so any other lane is read through the stack. */
export const extractLane: Rewrite = (cx, extract) =>
  findConstant(cx.fn, extract.register(2)) ? "kept" : cx.lower(extract);
