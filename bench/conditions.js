// Counts the rules whose feature conditions can be evaluated. Exits with 1 if those are under 98%.
// Usage: LLVM_BIN=… LLVM_SRC=… node bench/conditions.js TARGET…
import { CxxEvaluator, LLVM_SRC, load, TRIPLES } from "./target-tools.js";

const targets = process.argv.slice(2);
if (targets.length === 0 || !targets.every((target) => Object.hasOwn(TRIPLES, target))) {
  console.error(`usage: node bench/conditions.js (${Object.keys(TRIPLES).join(" | ")})…`);
  process.exit(2);
}

async function countConditions(name) {
  const target = await load(TRIPLES[name], { llvmSrc: LLVM_SRC });
  const evaluator = new CxxEvaluator(target.description.data.features, await target.part("conditions"));
  const rules = (await target.rules()).all();
  const problems = rules.map(({ features }) =>
    features.flatMap(({ name: feature, code }) => {
      const reason = evaluator.whyNotCondition(code);
      return reason === undefined ? [] : [`${feature}: ${reason}`];
    }),
  );
  const known = problems.filter((reasons) => reasons.length === 0).length;
  console.log(`  feature conditions can be evaluated for ${known} of ${rules.length} rules`);
  for (const problem of new Set(problems.flat())) console.log(`    ${problem}`);
  if (known < 0.98 * rules.length) process.exitCode = 1;
}

for (const target of targets) {
  console.log(target);
  await countConditions(target);
}
