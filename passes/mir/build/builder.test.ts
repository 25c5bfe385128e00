import assert from "node:assert/strict";
import { test } from "node:test";
import { s8, s32, s64 } from "../../target/types.ts";
import { functionOf, runLlc } from "../../tools/llc/llc.testkit.ts";
import { constantOf } from "../analysis/constants.ts";
import { originOf } from "../analysis/definitions.ts";
import { Builder } from "./builder.ts";
import { cseTableOf } from "./cse.ts";

const INPUT = "%0:_(s64) = COPY $x0; %1:_(s64) = G_MUL %0, %0; %2:_(s64) = G_ADD %0, %0; $x0 = COPY %2";

/** Runs `use` as a pass, with a builder that appends to the block, and then verifies the CSE table. */
async function building(use, body = INPUT) {
  const run = (fn) => use(new Builder(fn, { cse: cseTableOf(fn, 2) }), fn.blocks[0].instructions());
  const pass = {
    kind: "function",
    title: "Test",
    options: {},
    needs: [],
    gives: [],
    preserves: ["cse"],
    prepare: async () => run,
  };
  const { status, stdout, stderr } = await runLlc(functionOf(body), ["-run-pass=test", "-verify-cse"], { test: pass });
  assert.equal(status, 0, stderr);
  return stdout;
}

test("constants fold with wrapping, but a division by zero stays", () =>
  building((build) => {
    const constant = (value) => build.constant(s8, value);
    const folded = (opcode, a, b) => constantOf(build.fn, build.value(opcode, s8, [constant(a), constant(b)]))?.value;
    assert.equal(folded("G_ADD", 100, 100), -56n);
    assert.equal(folded("G_UDIV", -1, 2), 127n);
    assert.equal(folded("G_SREM", -7, 2), -1n);
    assert.equal(folded("G_LSHR", -128, 7), 1n);
    assert.equal(folded("G_UDIV", 1, 0), undefined);
  }));

test("an equal instruction further down is moved up, not built again", async () => {
  const output = await building((build, [argument, product, sum]) => {
    const value = argument.register(0);
    assert.equal(build.before(product).add(s64, value, value), sum.register(0));
  });
  assert.deepEqual(output.match(/G_\w+/g), ["G_ADD", "G_MUL"]);
});

test("an instruction is found by what it computes now", () =>
  building((build, [argument, product, sum]) => {
    const [value, square] = [argument.register(0), product.register(0)];
    sum.setRegister(2, square);
    assert.equal(build.add(s64, value, square), sum.register(0));
    assert.notEqual(build.add(s64, value, value), sum.register(0));
    product.erase();
    assert.notEqual(build.mul(s64, value, value), square);
  }));

test("a register's new type reaches the entries of its definition and its uses", () =>
  building((build, [argument, , sum]) => {
    const value = argument.register(0);
    for (const register of [value, sum.register(0)]) build.fn.registers.setType(register, s32);
    assert.equal(build.add(s32, value, value), sum.register(0));
  }));

test("the origin of a long chain of copies follows edits to its head", () => {
  const links = Array.from({ length: 100 }, (_, at) => `%${at + 3}:_(s64) = COPY %${at + 2}`);
  return building(
    ({ fn }, instructions) => {
      const [, product, sum, , head, second] = instructions;
      const end = instructions.at(-1).register(0);
      assert.equal(originOf(fn, end), sum.register(0));
      second.setRegister(1, product.register(0));
      head.erase();
      assert.equal(originOf(fn, end), product.register(0));
    },
    [INPUT, ...links].join(";"),
  );
});
