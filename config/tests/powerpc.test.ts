import assert from "node:assert/strict";
import { test } from "node:test";
import { CxxEvaluator } from "../../passes/rules/cxx/evaluator.ts";
import { parseTriple } from "../../passes/target/triple.ts";
import conditions from "../targets/powerpc/conditions.ts";
import conventions from "../targets/powerpc/conventions.ts";
import subtargets from "../targets/powerpc/subtargets.ts";

for (const [name, cpu, holding] of [
  ["powerpc64le-linux", "ppc64le", ["isLittleEndian", "isPPC64"]],
  ["powerpc64-linux", "ppc64", ["isPPC64"]],
  ["powerpcle", "ppc", ["isLittleEndian"]],
  ["powerpc-ibm-aix", "pwr7", ["isAIXABI"]],
] as const) {
  test(`${name} decides the default processor and the conditions`, () => {
    const triple = parseTriple(name);
    const evaluator = new CxxEvaluator([], conditions);
    const holds = (method) => evaluator.condition(`Subtarget->${method}()`, { subtarget: { triple } }).value;
    assert.deepEqual(Object.keys(conditions.definitions).filter(holds), holding);
    assert.deepEqual(subtargets.complete(triple, { cpu: "" }), { cpu });
    assert.deepEqual(subtargets.complete(triple, { cpu: "pwr9" }), {});
  });
}

test("the triple decides the data layout", () => {
  const layouts = {
    powerpc: "E-m:e-p:32:32-Fn32-i64:64-n32",
    "powerpc-ibm-aix": "E-m:a-p:32:32-Fi32-i64:64-n32",
    "powerpc64-freebsd": "E-m:e-Fn32-i64:64-i128:128-n32:64",
    "powerpc64-freebsd12": "E-m:e-Fi64-i64:64-i128:128-n32:64",
    "powerpc64le-linux": "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512",
  };
  for (const [name, layout] of Object.entries(layouts)) assert.equal(conventions.dataLayout(parseTriple(name)), layout);
});
