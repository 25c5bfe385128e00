// RISC-V has only FEQ, FLT and FLE, which are all false on a NaN. The other predicates are built from them.
import {
  type EmitResult,
  FLOAT_PREDICATES,
  type FloatPredicate,
  type Hook,
  hook,
  type Instruction,
  type Register,
  type Selection,
} from "mirlit/target";

const [LEFT, RIGHT] = [2, 3];

type Test = readonly [opcode: string, first: number, second: number];
type Plan = { readonly test: Test } | { readonly join: string; readonly tests: readonly Test[] };

// biome-ignore format: one predicate a line
const ORDERED: Readonly<Partial<Record<FloatPredicate, Plan>>> = {
  oeq: { test: ["FEQ", LEFT, RIGHT] },
  olt: { test: ["FLT", LEFT, RIGHT] },
  ole: { test: ["FLE", LEFT, RIGHT] },
  ogt: { test: ["FLT", RIGHT, LEFT] },
  oge: { test: ["FLE", RIGHT, LEFT] },
  one: { join: "OR", tests: [["FLT", LEFT, RIGHT], ["FLT", RIGHT, LEFT]] },
  ord: { join: "AND", tests: [["FEQ", LEFT, LEFT], ["FEQ", RIGHT, RIGHT]] },
};

const SUFFIXES: Readonly<Record<string, string>> = { s16: "H", s32: "S", s64: "D" };

function opposite(predicate: FloatPredicate): FloatPredicate {
  return FLOAT_PREDICATES.at(~FLOAT_PREDICATES.indexOf(predicate))!;
}

function selectCompare(selection: Selection, compare: Instruction): boolean {
  const { predicate } = compare.operand(1, "floatPredicate");
  const plan = ORDERED[predicate] ?? ORDERED[opposite(predicate)];
  const suffix = SUFFIXES[selection.typeOf(compare.register(LEFT))!.name];
  if (!plan || !suffix) return false;

  const emitTest = ([opcode, first, second]: Test, result: EmitResult): Register =>
    selection.value(`${opcode}_${suffix}`, result, [compare.register(first), compare.register(second)]);
  const emitPlan = (result: EmitResult): Register => {
    if ("test" in plan) return emitTest(plan.test, result);
    const outcomes = plan.tests.map((test) => emitTest(test, "GPR"));
    return selection.value(plan.join, result, outcomes);
  };
  if (predicate in ORDERED) emitPlan(compare.register(0));
  else selection.emit("XORI", [compare.register(0)], [emitPlan("GPR"), 1n]);
  return true;
}

export const FLOAT_COMPARES_AFTER: readonly Hook[] = [hook("floating-point compare", "G_FCMP", selectCompare)];
