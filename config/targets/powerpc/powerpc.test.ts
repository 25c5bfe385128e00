import assert from "node:assert/strict";
import { test } from "node:test";
import { CxxEvaluator } from "../../../passes/rules/cxx/evaluator.ts";
import { parseTriple } from "../../../passes/rules/description/triple.ts";
import conditions from "./conditions.ts";
import subtargets from "./subtargets.ts";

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
