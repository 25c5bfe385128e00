// The rows that time mirlit beside the tool that it replaces.
import { rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import {
  arithmetic,
  assemblyTest,
  type CheckAt,
  numericVariables,
  stringVariables,
  writeChecks,
  writeEchoSuite,
  writeLines,
} from "./inputs.ts";
import { type Command, MIRLIT } from "./measure.ts";

export const VARIABLES = ["LLVM_BIN", "LLVM_SRC", "CORPUS"] as const;
type Variable = (typeof VARIABLES)[number];

/** Writes the inputs into a folder, and gives the two commands. */
type Prepare = (cwd: string) => readonly [peer: Command, mirlit: Command];

export interface Comparison {
  readonly needs?: readonly Variable[];
  readonly rounds?: number;
  /** The floor: at least so many times as fast as the peer, or at most so many times as long. */
  readonly asFast?: number;
  readonly asLong?: number;
  readonly prepare: Prepare;
}

const LLVM = ["LLVM_BIN", "LLVM_SRC"] as const;

/** A row runs only if the variables that it needs are set. */
const env = process.env as Readonly<Record<Variable, string>>;

function runners(args: readonly string[], ownArgs: readonly string[] = []): ReturnType<Prepare> {
  const shared = [`-j${availableParallelism()}`, ...args];
  const lit = ["python3", join(env.LLVM_SRC, "utils/lit/lit.py")];
  return [{ argv: [...lit, ...shared] }, { argv: [...MIRLIT, ...ownArgs, ...shared] }];
}

/** Where LLVM's output is wrong, the built-in llc differs on purpose, so a test or two may fail. */
function nearlyAllPass({ stdout }: { stdout: Buffer }): boolean {
  const count = (verdict: string): number =>
    Number(new RegExp(`^ *${verdict} *: *([0-9]+)`, "m").exec(stdout.toString())?.[1] ?? 0);
  return count("Passed") > 0.98 * (count("Total Discovered Tests") - count("Excluded"));
}

function fileChecks(checkAt: CheckAt): Prepare {
  return (cwd) => {
    const args = writeChecks(cwd, 100_000, checkAt);
    return [{ argv: ["FileCheck", ...args] }, { argv: [...MIRLIT, "FileCheck", ...args] }];
  };
}

function besideTableGen(cache: "cold" | "cached", argsFor: (cwd: string) => string[]): Prepare {
  return (cwd) => {
    const folder = join(env.LLVM_SRC, "lib/Target/AArch64");
    const includes = ["-I", folder, "-I", join(env.LLVM_SRC, "include")];
    const peer = { argv: ["llvm-tblgen", "-gen-global-isel", ...includes, join(folder, "AArch64.td")] };
    const argv = [...MIRLIT, ...argsFor(cwd), "-mtriple=aarch64", `-llvm-src=${env.LLVM_SRC}`];
    if (cache === "cached") return [peer, { argv, warmUp: argv }];
    const MIRLIT_CACHE = join(cwd, "cache");
    return [
      peer,
      { argv, env: { MIRLIT_CACHE }, before: () => rmSync(MIRLIT_CACHE, { recursive: true, force: true }) },
    ];
  };
}

function selectSmallFile(cwd: string): string[] {
  const lines = arithmetic(10).map((line) => line.replace(":_(", ":gpr("));
  lines.splice(2, 0, "legalized: true", "regBankSelected: true");
  return ["llc", "-run-pass=instruction-select", writeLines(cwd, "small.mir", lines)];
}

const listRules = () => ["rules", "--format=tsv"];

const generateTests = () => ["llc", "-run-pass=instruction-select-testgen", "-testgen-set-all-features", "/dev/null"];

const runRules = (cwd: string) => ["rules", `--llc=${join(env.LLVM_BIN, "llc")}`, "--run", "--show=summary", "-o", cwd];

const findGaps = () => ["gaps", `--llc=${join(env.LLVM_BIN, "llc")}`];

function assemblyUpdaters(cwd: string): ReturnType<Prepare> {
  const names = Array.from({ length: 40 }, (_, n) => `${n}.ll`);
  const before = (): void => names.forEach((name) => writeLines(cwd, name, assemblyTest(100)));
  const args = ["--llc-binary", join(env.LLVM_BIN, "llc"), ...names.map((name) => join(cwd, name))];
  return [
    { argv: ["python3", "-B", join(env.LLVM_SRC, "utils/update_llc_test_checks.py"), ...args], before },
    { argv: [...MIRLIT, "update", ...args], before },
  ];
}

function besideNode(argsFor: (cwd: string) => string[]): Prepare {
  return (cwd) => {
    const argv = [...MIRLIT, ...argsFor(cwd)];
    return [{ argv: [process.execPath, "-e", "0"] }, { argv, warmUp: argv }];
  };
}

export const COMPARISONS: Readonly<Record<string, Comparison>> = {
  "builtin-llc": {
    needs: [...LLVM, "CORPUS"],
    asFast: 4,
    prepare() {
      const [peer, { argv }] = runners(["--filter-out=/rvv/", join(env.CORPUS, "legalizer")], ["--llc=builtin"]);
      // An installed package has its built-in targets imported already.
      return [peer, { argv, warmUp: argv, accepts: nearlyAllPass }];
    },
  },
  "real-llc": {
    needs: [...LLVM, "CORPUS"],
    asFast: 1.2,
    prepare: () => runners([join(env.CORPUS, "legalizer"), join(env.CORPUS, "instruction-select")]),
  },
  "echo-suite": {
    needs: LLVM,
    asFast: 10,
    rounds: 2,
    prepare(cwd) {
      writeEchoSuite(cwd, 5000);
      return runners([cwd]);
    },
  },
  "filecheck-strings": { needs: ["LLVM_BIN"], asFast: 1, prepare: fileChecks(stringVariables) },
  "filecheck-numbers": { needs: ["LLVM_BIN"], asFast: 1, prepare: fileChecks(numericVariables) },
  "select-cold": { needs: LLVM, asFast: 1, prepare: besideTableGen("cold", selectSmallFile) },
  "select-cached": { needs: LLVM, asFast: 15, prepare: besideTableGen("cached", selectSmallFile) },
  "import-cold": { needs: LLVM, asLong: 1.5, rounds: 2, prepare: besideTableGen("cold", listRules) },
  "import-cached": { needs: LLVM, asFast: 10, rounds: 2, prepare: besideTableGen("cached", listRules) },
  "testgen-cached": { needs: LLVM, asFast: 1, rounds: 2, prepare: besideTableGen("cached", generateTests) },
  "run-cached": { needs: LLVM, asLong: 15, rounds: 2, prepare: besideTableGen("cached", runRules) },
  "gaps-cached": { needs: LLVM, asLong: 20, rounds: 2, prepare: besideTableGen("cached", findGaps) },
  "update-assembly": { needs: LLVM, asFast: 1.5, rounds: 2, prepare: assemblyUpdaters },
  "round-trip": {
    needs: ["LLVM_BIN"],
    prepare(cwd) {
      const args = ["-mtriple=aarch64", "-run-pass=none", "-o", "-", writeLines(cwd, "long.mir", arithmetic(100_000))];
      return [{ argv: ["llc", ...args] }, { argv: [...MIRLIT, "llc", ...args] }];
    },
  },
  version: { asLong: 1.5, rounds: 20, prepare: besideNode(() => ["--version"]) },
  "filecheck-tiny": {
    asLong: 1.5,
    rounds: 20,
    prepare: besideNode((cwd) => ["FileCheck", ...writeChecks(cwd, 2, stringVariables)]),
  },
};
