// Branches and selects. Both fold the G_ICMP that defines their condition.
import { type Hook, hook, type Instruction, type IntPredicate, type Register, type Selection } from "mirlit/target";
import { zero } from "./registers.ts";

/** The index in this list is the condition code operand of the Select pseudo-instructions. */
const TESTS = ["EQ", "NE", "LT", "GE", "LTU", "GEU"] as const;
type Test = (typeof TESTS)[number];

const TEST_OF: Readonly<Record<IntPredicate, readonly [Test, "swapped"?]>> = {
  eq: ["EQ"],
  ne: ["NE"],
  slt: ["LT"],
  sge: ["GE"],
  ult: ["LTU"],
  uge: ["GEU"],
  sgt: ["LT", "swapped"],
  sle: ["GE", "swapped"],
  ugt: ["LTU", "swapped"],
  ule: ["GEU", "swapped"],
};

function testOf(selection: Selection, condition: Register): [test: Test, left: Register, right: Register] {
  const compare = selection.def(condition, "G_ICMP");
  if (!compare) return ["NE", condition, zero(selection)];
  const { predicate } = compare.operand(1, "intPredicate");
  const [left, right] = [compare.register(2), compare.register(3)];
  // `x > -1` and `x < 1` become comparisons with X0, which saves building the constant.
  const bound = selection.exactConstant(right);
  if (predicate === "sgt" && bound === -1n) return ["GE", left, zero(selection)];
  if (predicate === "slt" && bound === 1n) return ["GE", zero(selection), left];
  const [test, swapped] = TEST_OF[predicate];
  return swapped ? [test, right, left] : [test, left, right];
}

function selectBranch(selection: Selection, branch: Instruction): boolean {
  const [test, left, right] = testOf(selection, branch.register(0));
  selection.emit(`B${test}`, [], [left, right, branch.operands[1]]);
  return true;
}

function selectChoice(selection: Selection, select: Instruction): boolean {
  const result = select.register(0);
  const registers = selection.classFor(result);
  if (!registers || selection.typeOf(result)?.kind === "vector") return false;
  const [test, left, right] = testOf(selection, select.register(1));
  const inputs = [left, right, BigInt(TESTS.indexOf(test)), select.register(2), select.register(3)];
  selection.emit(`Select_${registers}_Using_CC_GPR`, [result], inputs);
  return true;
}

export const BRANCHES_AFTER: readonly Hook[] = [
  hook("conditional branch", "G_BRCOND", selectBranch),
  hook("indirect branch", "G_BRINDIRECT", (selection, branch) =>
    selection.become(branch, "PseudoBRIND", [branch.operands[0], 0n]),
  ),
  hook("select", "G_SELECT", selectChoice),
];
