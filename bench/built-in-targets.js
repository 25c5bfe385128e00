// Shows that the built-in descriptions are real TableGen, and that what they name means what it does to LLVM.
// Usage: LLVM_BIN=… LLVM_SRC=… node bench/built-in-targets.js [TARGET…]
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { LLVM_SRC, load, plugins, root, TRIPLES, tally, tblgen } from "./target-tools.js";

const node = (script, ...args) => [process.execPath, [join(root, script), ...args]];

/** llvm-tblgen reads our files with LLVM's include folder in place of the prelude. */
function compareRules(name, td, ours) {
  const table = tblgen(td, ["-gen-global-isel", "-optimize-match-table=false", "-warn-on-skipped-patterns"]);
  const skipped = table.match(/warning: Skipped pattern/g)?.length ?? 0;
  console.log(`${name} patterns skipped: ${skipped} by llvm-tblgen, ${ours.skipped().length} by mirlit`);
  if (skipped + ours.skipped().length > 0) process.exitCode = 1;

  const files = ["inc", "json"].map((extension) => join(root, "build", `${name}.${extension}`));
  writeFileSync(files[0], table);
  const listing = node("dist/mirlit.js", "rules", "--format=json", `-mtriple=${TRIPLES[name]}`);
  writeFileSync(files[1], execFileSync(...listing, { maxBuffer: 2 ** 30 }));
  if (spawnSync(...node("bench/compare-import.js", ...files), { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}

// The flags that the passes and the verifier read.
const FLAGS =
  "isVariadic mayLoad mayStore mayRaiseFPException hasSideEffects isReturn isBranch isIndirectBranch isBarrier isCall isTerminator isConvergent";

function* instructions(ours, theirs) {
  const aspects = {
    results: (info) => info.defCount,
    operands: (info) => info.operands.map((each) => [each.registerClass, each.tiedTo, each.isEarlyClobber].join()),
    implicit: (info) => [info.implicitUses, info.implicitDefs],
    flags: (info) => FLAGS.split(" ").filter((flag) => info.flags[flag]),
  };
  for (const name of ours.data.instructions.keys()) {
    const both = [ours.instruction(name), theirs.instruction(name)];
    const facts = (aspect) => both.map((info) => info && aspects[aspect](info));
    const differs = (aspect) => new Set(facts(aspect).map((fact) => JSON.stringify(fact))).size > 1;
    const aspect = Object.keys(aspects).find(differs) ?? "flags";
    yield [`${name} ${aspect}`, ...facts(aspect)];
  }
}

function* registers(ours, theirs) {
  // AMDGPU leaves out some special registers.
  const members = (description, name) =>
    description
      .registerClass(name)
      ?.members.filter((member) => ours.register(member))
      .toSorted((a, b) => (a < b ? -1 : 1));
  // Inferred classes are named after whichever classes the description has.
  for (const { name } of ours.registerClasses.filter((each) => !/_(and|with)_/.test(each.name))) {
    yield [name, members(ours, name), members(theirs, name)];
  }
  for (const name of ours.data.registers.keys()) yield [name, true, theirs.register(name) !== undefined];
}

/** A processor or feature turns on the same of our features. */
function* subtargets(ours, theirs) {
  const names = ours.description.data.features.map((feature) => feature.name);
  const processors = [ours, theirs].flatMap(({ description }) => description.data.processors.map(({ name }) => name));
  const requests = [
    ...[...new Set(processors)].flatMap((name) => [{ cpu: name }, { tuneCpu: name }]),
    ...names.map((name) => ({ features: `+${name}` })),
  ];
  for (const request of requests) {
    const on = [ours, theirs].map((target) => names.filter((name) => target.subtarget(request).features.has(name)));
    const only = on.map((each, side) => each.filter((name) => !on[1 - side].includes(name)));
    yield [JSON.stringify(request), ...only];
  }
}

const wanted = process.argv.slice(2);
for (const { name, builtInTd } of plugins) {
  if (!builtInTd || (wanted.length > 0 && !wanted.includes(name))) continue;
  const ours = await load(TRIPLES[name]);
  compareRules(name, join(root, builtInTd), await ours.rules());
  const theirs = await load(TRIPLES[name], { llvmSrc: LLVM_SRC });
  tally(`${name} instructions`, instructions(ours.description, theirs.description));
  tally(`${name} registers and classes`, registers(ours.description, theirs.description));
  tally(`${name} features and processors`, subtargets(ours, theirs));
}
