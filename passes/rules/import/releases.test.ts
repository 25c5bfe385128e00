// Where the emitters of releases differ. Each expectation is what that release's llvm-tblgen does with such a pattern.
import assert from "node:assert/strict";
import { test } from "node:test";
import { actionsOf, importTd, matchersOf } from "./import.testkit.ts";

const RELEASES = [17, 18, 19, 20, 21, 22];
const importing = (text) => RELEASES.filter((release) => importTd(text, release).rules.length > 0).join(" ");

// biome-ignore format: a table
for (const [name, text, expected] of [
  ["zero_reg in a result", "def : Pat<(not GPR:$a), (BIN GPR:$a, (i32 zero_reg))>;", "20 21 22"],
  ["an inner instruction with two results", "def TWO : I<(outs GPR:$d, GPR:$e), (ins GPR:$a)>; def : Pat<(not GPR:$a), (UN (TWO GPR:$a))>;", "19 20 21 22"],
  ["a bf16 type", "def BR : RegisterClass<\"Toy\", [bf16], 16, (add F0)>; def BN : I<(outs BR:$d), (ins BR:$a), [(set BR:$d, (fneg BR:$a))]>;", "17 18 19"],
]) {
  test(name, () => assert.equal(importing(text), expected));
}

test("LLVM 17 takes a result for the input that has its name", () => {
  const text = "def : Pat<(add GPR:$d, GPR:$b), (BIN GPR:$d, GPR:$b)>;";
  assert.match(matchersOf(importTd(text, 17).rules[0])[0], /^G_ADD \[type\(s32\) namesake\(0\.1\)\]/);
  assert.match(matchersOf(importTd(text, 18).rules[0])[0], /^G_ADD \[type\(s32\) bank\(GPR\)\]/);
});

test("up to LLVM 19 an inner COPY_TO_REGCLASS leaves the class to its user", () => {
  const text = "def : Pat<(not GPR:$a), (UN (COPY_TO_REGCLASS GPR:$a, GPR))>;";
  const constraintIn = (release) =>
    actionsOf(importTd(text, release).rules[0]).find((each) => each.startsWith("constrain"));
  assert.deepEqual([19, 20].map(constraintIn), ["constrainAll(1)", "constrain(1 0 GPR)"]);
});

test("a type of an intrinsic may depend on another as LLVM 23 says it", () => {
  const text = `class Dependent<int index> : LLVMType<OtherVT> { int OverloadIndex = index; }
    def int_toy_same : Intrinsic<[llvm_anyint_ty], [Dependent<0>], [IntrNoMem]>;
    def : Pat<(int_toy_same GPR:$a), (UN GPR:$a)>;`;
  assert.match(matchersOf(importTd(text, 23).rules[0])[0], /\[type\(s32\) bank\(GPR\)\]$/);
});
