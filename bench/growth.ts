// The rows that show how the cost grows with the input.
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Variable } from "./comparisons.ts";
import {
  aarch64WithRules,
  arithmetic,
  chain,
  loops,
  mirFunction,
  narrowArithmetic,
  repeat,
  stringVariables,
  targetWithRules,
  writeChecks,
  writeEchoSuite,
  writeLines,
} from "./inputs.ts";
import { type Command, MIRLIT } from "./measure.ts";

export interface Growth {
  readonly needs?: readonly Variable[];
  /** A limit on the memory of the larger run. */
  readonly megabytes?: number;
  /** It is run at this size, and at ten times that. */
  readonly size: number;
  /** Writes an input of `count` units into the folder. */
  readonly command: (folder: string, count: number) => Command;
}

const LLC = [...MIRLIT, "llc", "-verify-machineinstrs"];
const PIPELINE = [...LLC, "-mtriple=aarch64", "-run-pass=legalizer,regbankselect,instruction-select"];

const compiling =
  (linesFor: (count: number) => string[]): Growth["command"] =>
  (folder, count) => ({
    argv: [...PIPELINE, writeLines(folder, "input.mir", linesFor(count))],
    warmUp: [...PIPELINE, writeLines(folder, "small.mir", arithmetic(1))],
  });

const cast = (n: number): string =>
  n % 2 === 0 ? `(s8) = G_TRUNC %${n - 1}` : `(s32) = ${["G_ZEXT", "G_SEXT", "G_ANYEXT"][n % 3]} %${n - 1}`;
const deadChain = (count: number): string[] =>
  mirFunction(
    repeat(count, (n) => `%${n + 2}:_(s32) = G_ADD %${n + 1}, %0`),
    "%0",
  );

export const GROWTH: Readonly<Record<string, Growth>> = {
  instructions: { size: 20_000, megabytes: 610, command: compiling((count) => narrowArithmetic(count, (n) => n - 2)) },
  uses: { size: 10_000, command: compiling((count) => narrowArithmetic(count, () => 2)) },
  blocks: { size: 5000, command: compiling(loops) },
  functions: { size: 1000, command: compiling((count) => repeat(count, (n) => arithmetic(5, `f${n}`))) },
  "copy-chain": { size: 10_000, command: compiling((count) => chain(count, (n) => `(s32) = COPY %${n - 1}`)) },
  "cast-chain": { size: 10_000, command: compiling((count) => chain(count, cast)) },
  "dead-chain": { size: 10_000, command: compiling(deadChain) },
  "check-lines": {
    size: 50_000,
    command: (folder, count) => ({ argv: [...MIRLIT, "FileCheck", ...writeChecks(folder, count, stringVariables)] }),
  },
  tests: {
    size: 2000,
    command(folder, count) {
      writeEchoSuite(folder, count);
      return { argv: [...MIRLIT, folder] };
    },
  },
  "assembly-checks": {
    size: 2000,
    command(folder, count) {
      // The time of a real llc would hide the updater's, so `cat` prints what one would.
      const bodyOf = (n: number): string[] => repeat(20, (at) => `\tadd\tw${at}, w${at}, #${n}`);
      const printed = repeat(count, (n) => [
        `// -- Begin function f${n}_`,
        `f${n}_:`,
        "// %bb.0:",
        ...bodyOf(n),
        "// -- End function",
      ]);
      const run = `; RUN: cat ${writeLines(folder, "printed.s", printed)} | FileCheck %s`;
      const lines = [run, ...repeat(count, (n) => [`define void @f${n}_() {`, "  ret void", "}"])];
      const argv = [
        ...MIRLIT,
        "update",
        "--tool=cat",
        "--default-march=aarch64",
        "-llvm-version=21",
        join(folder, "test.ll"),
      ];
      return { argv, before: () => void writeLines(folder, "test.ll", lines) };
    },
  },
  fuzz: {
    size: 288,
    command: (folder, count) => ({
      argv: [...MIRLIT, "fuzz", "--llc=builtin", "-mtriple=aarch64", `--count=${count}`, "-o", join(folder, "faults")],
    }),
  },
  "run-rules": {
    needs: ["LLVM_BIN"],
    size: 200,
    command(folder, count) {
      const target = ["-mtriple=aarch64", `-target-td=${writeLines(folder, "More.td", aarch64WithRules(count))}`];
      const running = [`--llc=${join(process.env.LLVM_BIN!, "llc")}`, "--run", "-o", folder];
      const argv = [...MIRLIT, "rules", ...target, "--feature=Added", "--show=summary", ...running];
      return {
        argv,
        warmUp: argv,
        accepts: ({ status, stdout }) => status === 0 && stdout.includes(`right: ${count}\n`),
      };
    },
  },
  rules: {
    size: 2000,
    command(folder, count) {
      const { td, mir } = targetWithRules(count);
      const target = ["-mtriple=many", `-target-td=${writeLines(folder, "Many.td", td)}`];
      const argv = [...LLC, ...target, "-run-pass=instruction-select", writeLines(folder, "input.mir", mir)];
      const cache = join(folder, "cache");
      return { argv, env: { MIRLIT_CACHE: cache }, before: () => rmSync(cache, { recursive: true, force: true }) };
    },
  },
};
