import assert from "node:assert/strict";
import { test } from "node:test";
import { RANDOM_MACHINES } from "../../config/targets/random-machines.ts";
import { runLlc } from "../tools/llc/llc.testkit.ts";
import { gridFunctions } from "./grid.ts";
import { IR_GLOBALS, randomIrFunction } from "./ir-function.ts";
import { IR_OPERATIONS, operationFunction } from "./ir-operations.ts";

const assertDistinct = (names) => assert.equal(new Set(names).size, names.length);

test("the grid's functions have distinct names, and pass the verifier", async () => {
  const functions = gridFunctions(RANDOM_MACHINES.aarch64);
  assertDistinct(functions.map((text) => /name: (.*)/.exec(text)[1]));
  const sample = functions.filter((_, index) => index % 7 === 0).join("");
  const { status, stderr } = await runLlc(sample, ["-mtriple=aarch64", "-run-pass=none"]);
  assert.equal(status, 0, stderr);
  assert.doesNotMatch(gridFunctions(RANDOM_MACHINES.riscv32, { vectors: false }).join(""), / x [sp]/);
});

test("each IR operation gets a function of its own, which loads what it reads", () => {
  const functions = IR_OPERATIONS.map((each) => operationFunction(each));
  assertDistinct(functions.map((text) => /@(.*?)\(/.exec(text)[1]));
  assert.equal(
    functions.find((text) => text.includes("icmp sle <2 x i64>")),
    `define void @icmp_sle_2_x_i64_a_b_2_x_i1(ptr %p, ptr %out, i32 %n) {
  %a = load volatile <2 x i64>, ptr %p
  %b = load volatile <2 x i64>, ptr %p
  %r = icmp sle <2 x i64> %a, %b
  store <2 x i1> %r, ptr %out
  ret void
}
`,
  );
});

test("random IR depends on its seed alone, and defines each value before its use", () => {
  assert.equal(randomIrFunction(7), randomIrFunction(7));
  assert.notEqual(randomIrFunction(7).replace("_7", "_8"), randomIrFunction(8));
  for (let seed = 0; seed < 200; seed++) {
    const [heading, ...lines] = randomIrFunction(seed).split("\n");
    const defined = new Set((IR_GLOBALS + heading).match(/[%@]\w+/g));
    for (const line of lines) {
      const [uses, result = ""] = line.trim().split(" = ").reverse();
      for (const use of uses.match(/%[vp]\d+|@(?!llvm)\w+/g) ?? []) assert.ok(defined.has(use), `${seed}: ${line}`);
      defined.add(result);
    }
    assert.doesNotMatch(randomIrFunction(seed, { vectors: false }), /<\d+ x/);
  }
});
