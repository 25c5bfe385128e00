// A 64-bit constant is loaded if building it would take longer.
import { loadFromPool, type Rewrite } from "mirlit/target";
import { costWithSecondRegister, sequenceFor } from "../../constants.ts";

const USUAL_LOAD_CYCLES = 4;
const FASTER_LOADS: readonly (readonly [processors: RegExp, cycles: number])[] = [
  [/^(andes-\w*45|syntacore-scr[134])/, 2],
  [/^(rocket|sifive-([esux]\d|7-series)|spacemit-x60|syntacore-scr[57])/, 3],
];

export const poolIfCostly: Rewrite = (cx, constant) => {
  const { subtarget, attributes } = cx.fn;
  const { value } = constant.operand(1, "integer");
  const tuning = attributes.get("tune-cpu") ?? subtarget.cpu;
  // One more for the address.
  const budget = (FASTER_LOADS.find(([processors]) => processors.test(tuning))?.[1] ?? USUAL_LOAD_CYCLES) + 1;
  if (sequenceFor(value, subtarget).length <= budget) return "kept";
  const savesSpace = attributes.has("optsize") || attributes.has("minsize");
  return !savesSpace && (costWithSecondRegister(value, subtarget) ?? Infinity) <= budget
    ? "kept"
    : loadFromPool(cx, constant);
};
