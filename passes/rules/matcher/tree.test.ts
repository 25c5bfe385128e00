import assert from "node:assert/strict";
import { test } from "node:test";
import { Dice } from "../../generate/dice.ts";
import { toyFunction } from "../../instruction-select/select.testkit.ts";
import { tryRule } from "./match.ts";
import { MatcherTree } from "./tree.ts";

const OPCODES = { add: "G_ADD", sub: "G_SUB", xor: "G_XOR" };
const CONSTANTS = [0, 1, -1];
const COMPARISONS = { SETEQ: "eq", SETULT: "ult" };
const LOADS = { zextloadi8: 8, zextloadi16: 16 };
const NO_CODE = { feature: () => true };

function randomPattern(dice, index) {
  const bits = dice.pick([32, 64]);
  const registers = bits === 32 ? "GPR" : "Wide";
  const tree = (depth) => {
    const kind = dice.pick(depth === 0 ? ["leaf"] : ["leaf", "constant", "load", "compare", "operation", "operation"]);
    if (kind === "leaf") return `${registers}:$n${dice.below(6)}`;
    if (kind === "constant") return `(i${bits} ${dice.pick(CONSTANTS)})`;
    if (kind === "load") return `(i${bits} (${dice.pick(Object.keys(LOADS))} Wide:$p${dice.below(6)}))`;
    if (kind === "compare")
      return `(i${bits} (setcc ${tree(0)}, ${tree(depth - 1)}, ${dice.pick(Object.keys(COMPARISONS))}))`;
    return operation(depth - 1);
  };
  const operation = (depth) => `(${dice.pick(Object.keys(OPCODES))} ${tree(dice.pick([0, depth]))}, ${tree(depth)})`;
  const source = operation(2);
  const inputs = [...new Set(source.match(/\w+:\$\w+/g))];
  return `def OP${index} : I<(outs ${registers}:$d), (ins ${inputs.join(", ")}), [(set ${registers}:$d, ${source})]>;`;
}

function randomLines(dice, count) {
  const values = { 32: ["%a", "%b"], 64: ["%w"] };
  const lines = ["%w:main(s64) = COPY $d0"];
  for (let index = 0; index < count; index++) {
    const bits = dice.pick([32, 64]);
    const input = () => dice.pick(values[bits].slice(-4));
    const operation = () => `${dice.pick(Object.values(OPCODES))} ${input()}, ${input()}`;
    const text = dice.pick([
      operation,
      operation,
      operation,
      () => `COPY ${input()}`,
      () => `G_CONSTANT i${bits} ${dice.pick([...CONSTANTS, 2])}`,
      () => `G_ZEXTLOAD %p :: (load (s${dice.pick(Object.values(LOADS))}))`,
      () => `G_ICMP intpred(${dice.pick(Object.values(COMPARISONS))}), ${input()}, ${input()}`,
    ])();
    lines.push(`%v${index}:main(s${bits}) = ${text}`);
    values[bits].push(`%v${index}`);
  }
  return lines;
}

test("the tree finds the rules that a plain scan finds, in its order, and tries few others", async () => {
  for (const seed of [1, 2]) {
    const dice = new Dice(seed);
    const patterns = Array.from({ length: 120 }, (_, index) => randomPattern(dice, index));
    const { fn, rules } = await toyFunction(patterns.join("\n"), randomLines(dice, 800));
    const tree = new MatcherTree(rules);
    const matched = new Set();
    let [tried, scanned] = [0, 0];
    for (const root of fn.blocks[0].instructions()) {
      const matching = (some) =>
        some.filter((rule) => tryRule(rule, root, NO_CODE).misses.length === 0).map(({ index }) => index);
      const [candidates, all] = [tree.candidates(root), rules.rulesFor(root.opcode)];
      const expected = matching(all);
      assert.deepEqual(matching(candidates), expected, `seed ${seed}, instruction ${root.id}`);
      for (const index of expected) matched.add(index);
      tried += candidates.length;
      scanned += all.length;
    }
    assert.ok(matched.size > 50, `only ${matched.size} rules ever match`);
    assert.ok(tried < scanned / 4, `${tried} of ${scanned} rules are tried`);
  }
});
