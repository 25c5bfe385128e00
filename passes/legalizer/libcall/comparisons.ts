// Floating-point comparisons. Each routine returns an integer that is then compared with zero.
import type { FloatPredicate, IntPredicate } from "../../mir/operands.ts";
import { s32 } from "../../target/types.ts";
import { type Family, family, replacing } from "../family.ts";
import { callRoutine } from "./call.ts";
import { floatMode, routineNamed } from "./names.ts";

type Test = readonly [routine: string, againstZero: IntPredicate];

/** A routine's result for a NaN fails its own ordered predicate, so it passes the opposite, unordered one. */
const TESTS: Partial<Record<FloatPredicate, readonly Test[]>> = {
  oeq: [["eq", "eq"]],
  une: [["ne", "ne"]],
  oge: [["ge", "sge"]],
  ult: [["ge", "slt"]],
  olt: [["lt", "slt"]],
  uge: [["lt", "sge"]],
  ole: [["le", "sle"]],
  ugt: [["le", "sgt"]],
  ogt: [["gt", "sgt"]],
  ule: [["gt", "sle"]],
  uno: [["unord", "ne"]],
  ord: [["unord", "eq"]],
  ueq: [
    ["eq", "eq"],
    ["unord", "ne"],
  ],
  one: [
    ["eq", "ne"],
    ["unord", "eq"],
  ],
};

const compare = replacing((cx, [result, ...sources], { instruction }) => {
  const { build, typeOf } = cx;
  const { predicate } = instruction.operand(1, "floatPredicate");
  const tests = TESTS[predicate];
  if (!tests) return "unable";
  const args = sources.map((register) => ({ register, isFloat: true }));
  const verdicts = [];
  for (const [stem, againstZero] of tests) {
    const register = build.fresh(s32);
    const routine = routineNamed("__", stem, floatMode(typeOf(sources[0])), "2");
    if (callRoutine(cx, { routine, args, result: { register } }) === "unable") return "unable";
    verdicts.push(
      build.icmp(againstZero, tests.length === 1 ? result : typeOf(result), register, build.constant(s32, 0)),
    );
  }
  if (tests.length > 1) build.value(predicate === "ueq" ? "G_OR" : "G_AND", result, verdicts);
});

export const COMPARISON_CALLS: Family = family({ libcall: { G_FCMP: compare } });
