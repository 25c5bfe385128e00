import { BUILT_IN_TARGETS } from "../../config/targets/index.ts";
import { type LoadedTarget, loadTarget } from "../../passes/load/load.ts";
import { InputError } from "../../support/diagnostics.ts";
import { defineCheck } from "../check.ts";
import { llvmSource } from "../inputs.ts";
import { compared } from "../report.ts";

/** A name, and how to ask a target about it. */
type Question = readonly [name: string, ask: (target: LoadedTarget) => unknown];

/** Those that the passes and the verifier read. */
// biome-ignore format: a list
const FLAGS = ["isVariadic", "mayLoad", "mayStore", "mayRaiseFPException", "hasSideEffects", "isReturn", "isBranch", "isIndirectBranch", "isBarrier", "isCall", "isTerminator", "isConvergent"] as const;

function instructionFacts({ description }: LoadedTarget, name: string): unknown {
  const info = description.instruction(name);
  const operands = info?.operands.map((each) => [each.registerClass, each.tiedTo, each.isEarlyClobber].join());
  return (
    info && [info.defCount, operands, info.implicitUses, info.implicitDefs, FLAGS.filter((flag) => info.flags[flag])]
  );
}

function* questions(ours: LoadedTarget, theirs: LoadedTarget): Generator<Question> {
  const own = ours.description;
  for (const name of own.data.instructions.keys()) yield [name, (target) => instructionFacts(target, name)];
  for (const name of own.data.registers.keys()) yield [name, ({ description }) => Boolean(description.register(name))];
  // Inferred classes are named after whichever classes a description has. AMDGPU's leaves out some special registers.
  for (const { name } of own.registerClasses.filter((each) => !/_(and|with)_/.test(each.name)))
    yield [
      name,
      ({ description }) =>
        description
          .registerClass(name)
          ?.members.filter((each) => own.register(each))
          .sort(),
    ];

  // AArch64's `family` is our own, and stands for all of LLVM's features that name a family of processors.
  const features = own.data.features.map(({ name }) => name).filter((name) => name !== "family");
  const processors = new Set([...own.data.processors, ...theirs.description.data.processors].map(({ name }) => name));
  const requests = [
    ...[...processors].flatMap((name) => [{ cpu: name }, { tuneCpu: name }]),
    ...features.map((name) => ({ features: `+${name}` })),
  ];
  for (const request of requests)
    yield [
      JSON.stringify(request),
      (target) => features.filter((name) => target.subtarget(request).features.has(name)),
    ];
}

function answer(target: LoadedTarget, ask: Question[1]): string {
  try {
    return JSON.stringify(ask(target), null, 1);
  } catch (error) {
    // A processor of the wrong width, for example.
    if (error instanceof InputError) return `refused: ${error.message}`;
    throw error;
  }
}

export const descriptions = defineCheck({
  summary: "The built-in instructions, registers, features and processors mean what LLVM's do",
  usage: "[TRIPLE...]\n  aarch64, riscv32, riscv64 and amdgcn by default.",
  options: {},
  async run(report, _, triples) {
    const source = { llvmSrc: llvmSource() };
    for (const triple of triples.length > 0 ? triples : ["aarch64", "riscv32", "riscv64", "amdgcn"]) {
      const request = { plugins: BUILT_IN_TARGETS, triple, env: process.env };
      const [ours, theirs] = [await loadTarget(request), await loadTarget({ ...request, source })];
      const results = Array.from(questions(ours, theirs), ([name, ask]) =>
        compared(name, answer(theirs, ask), answer(ours, ask)),
      );
      report.add(triple, results);
    }
  },
});
