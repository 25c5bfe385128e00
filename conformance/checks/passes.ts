import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { chunks } from "../../support/chunks.ts";
import { InputError } from "../../support/diagnostics.ts";
import type { OptionValues } from "../../support/options.ts";
import { defineCheck, SEED_OPTIONS, seedsOf } from "../check.ts";
import { INPUTS, modulesOf } from "../functions.ts";
import { fromCaller, llvmSource, llvmTool } from "../inputs.ts";
import { gaveUp, isolateFailures, type MirModule, splitMir, withOnly } from "../llc.ts";
import { compared, type Result } from "../report.ts";
import { MIRLIT, mustRun } from "../run.ts";

const OPTIONS = {
  mtriple: { kind: "string", valueName: "TRIPLE", help: "aarch64 by default" },
  mattr: { kind: "string", valueName: "FEATURES", help: "As for llc" },
  "run-pass": { kind: "string", valueName: "A,B", help: "The passes, run in a row; legalizer by default" },
  "llc-arg": { kind: "list", valueName: "OPTION", help: "A further option for both tools" },
  "llvm-src": { kind: "flag", help: "Give mirlit the description in LLVM_SRC in place of the built-in one" },
  "no-vectors": { kind: "flag", help: "Generate only scalars" },
  ...SEED_OPTIONS,
  keep: { kind: "string", valueName: "DIR", help: "Save the input and the diff of each function that differs" },
} as const;
type Options = OptionValues<typeof OPTIONS>;

const USAGE = `INPUT...
  A function agrees if both tools print the same, up to the numbers of registers, or if both give up. An INPUT is:
${INPUTS}`;

const GIVES_UP = "(gives up)";
const COMMON_FLAGS = ["-global-isel-abort=0", "-o", "-"];

function builtInLlc(options: Options): string[] {
  return [...MIRLIT, "llc", ...(options["llvm-src"] ? [`-llvm-src=${llvmSource()}`] : [])];
}

/** Without the table of virtual registers, which are numbered in order of appearance. */
function canonical(document: string): string {
  if (gaveUp(document)) return GIVES_UP;
  const numbers = new Map<string, number>();
  return document
    .replace(/^registers:.*\n(?: .*\n)*/m, "")
    .replace(/%\d+\b/g, (name) => `%${numbers.get(name) ?? numbers.set(name, numbers.size).size - 1}`)
    .replace(/<0x\w+>/g, "<address>");
}

/** For each function, its canonical output, or an error if llc crashed, hung or wrote invalid code. */
function outputsOf(
  llc: string[],
  module: MirModule,
  batches: string[][],
  seconds: number,
): Map<string, string | Error> {
  const outputs = new Map<string, string | Error>();
  for (const batch of batches) {
    for (const { names, status, stdout, stderr } of isolateFailures(llc, batch, withOnly.bind(null, module), seconds)) {
      const { functions } = splitMir(stdout);
      for (const name of names) {
        const document = status === 0 ? functions.get(name) : undefined;
        outputs.set(name, document ? canonical(document) : new Error(stderr || "no answer"));
      }
    }
  }
  return outputs;
}

const isInvalid = (output: string | Error): boolean => /Found \d+ machine code errors/.test(String(output));

interface Comparison extends Result {
  readonly llvm: "compiles" | "gives up" | "fails";
}

function compare(module: MirModule, flags: readonly string[], options: Options): Comparison[] {
  const args = [...flags, ...COMMON_FLAGS, "-x=mir", "-verify-machineinstrs", "-disable-gisel-legality-check"];
  const names = [...module.functions].filter(([, document]) => !gaveUp(document)).map(([name]) => name);
  // LLVM's legalizer loops on some generated MIR, so that goes in small batches with little time.
  const [size, seconds] = module.ir ? [2000, 30] : [50, 1];
  const theirs = outputsOf([llvmTool("llc"), ...args], module, chunks(names, size), seconds);
  const ours = outputsOf([...builtInLlc(options), ...args], module, chunks(names, 2000), 120);
  return names.map((name) => {
    const [expected = "", actual = ""] = [theirs.get(name), ours.get(name)];
    const llvm = expected instanceof Error ? "fails" : expected === GIVES_UP ? "gives up" : "compiles";
    // A faulty pattern makes both tools write invalid code.
    if (isInvalid(expected) && isInvalid(actual)) return { name, llvm };
    if (actual instanceof Error) return { name, llvm, problem: `mirlit fails: ${actual.message.slice(-1500)}` };
    return { llvm, ...compared(name, expected instanceof Error ? actual : expected, actual) };
  });
}

function keep(folder: string, module: MirModule, results: readonly Result[]): void {
  mkdirSync(folder, { recursive: true });
  for (const { name, problem } of results) {
    if (problem === undefined) continue;
    writeFileSync(join(folder, `${name.slice(-80)}.mir`), withOnly(module, [name]));
    writeFileSync(join(folder, `${name.slice(-80)}.diff`), problem);
  }
}

export const passes = defineCheck({
  summary: "The built-in passes print what LLVM's llc prints, function by function",
  usage: USAGE,
  options: OPTIONS,
  records: "differences",
  run(report, options, inputs) {
    if (inputs.length === 0) throw new InputError("name an input; see --help");
    const { mtriple: triple = "aarch64", mattr, "run-pass": pipeline = "legalizer" } = options;
    const target = [`-mtriple=${triple}`, ...(mattr ? [`-mattr=${mattr}`] : []), ...options["llc-arg"]];
    const flags = [...target, `-run-pass=${pipeline}`];
    const [firstPass] = pipeline.split(",");
    const request = { triple, target, firstPass, seeds: seedsOf(options, 1000), vectors: !options["no-vectors"] };
    // A bad option would otherwise look like a failure on every function.
    for (const llc of [[llvmTool("llc")], builtInLlc(options)]) mustRun([...llc, ...flags, "-x=mir"]);
    const switches = (["no-vectors", "llvm-src"] as const).filter((name) => options[name]).map((name) => `--${name}`);
    for (const input of inputs) {
      const results = modulesOf(input, request).flatMap((module) => {
        const own = compare(module, flags, options);
        if (options.keep) keep(fromCaller(options.keep), module, own);
        return own;
      });
      const count = (what: Comparison["llvm"]): number => results.filter(({ llvm }) => llvm === what).length;
      report.add(
        [basename(input), ...flags, ...switches].join(" "),
        results.filter(({ llvm, problem }) => llvm !== "fails" || problem),
        `LLVM gives up on ${count("gives up")}. It crashes, hangs or writes invalid code on ${count("fails")} more.`,
      );
    }
  },
});
