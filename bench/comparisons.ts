// The rows that time mirlit beside the tool that it replaces.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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
export type Variable = (typeof VARIABLES)[number];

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
const TRIPLE = "-mtriple=aarch64";
const AARCH64 = "lib/Target/AArch64";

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

function besideTableGen(cache: "cold" | "cached", argsFor: (cwd: string) => string[], tree?: string): Prepare {
  return (cwd) => {
    const source = tree ?? env.LLVM_SRC;
    const folder = join(source, AARCH64);
    const includes = ["-I", folder, "-I", join(source, "include")];
    const peer = { argv: ["llvm-tblgen", "-gen-global-isel", ...includes, join(folder, "AArch64.td")] };
    const argv = [...MIRLIT, ...argsFor(cwd), `-llvm-src=${source}`];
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
  return ["llc", TRIPLE, "-run-pass=instruction-select", writeLines(cwd, "small.mir", lines)];
}

/** Before each run, the pattern for the small file's multiplications gets a complexity that it has not had yet. */
function selectAfterEdit(cwd: string): ReturnType<Prepare> {
  const tree = join(cwd, "llvm");
  for (const part of ["include", AARCH64]) cpSync(join(env.LLVM_SRC, part), join(tree, part), { recursive: true });
  const path = join(tree, AARCH64, "AArch64InstrInfo.td");
  const text = readFileSync(path, "utf8");
  const pattern = "def : Pat<(i32 (mul GPR32:";
  if (!text.includes(pattern)) throw new Error(`${path} lacks the pattern to edit`);
  let edits = 0;
  const before = (): void =>
    writeFileSync(path, text.replace(pattern, `let AddedComplexity = ${++edits} in ${pattern}`));
  const [peer, mirlit] = besideTableGen("cached", selectSmallFile, tree)(cwd);
  return [peer, { ...mirlit, before }];
}

const listRules = () => ["rules", TRIPLE, "--format=tsv"];

const generateTests = () => [
  "llc",
  TRIPLE,
  "-run-pass=instruction-select-testgen",
  "-testgen-set-all-features",
  "/dev/null",
];

const runRules = (cwd: string) => [
  "rules",
  TRIPLE,
  `--llc=${join(env.LLVM_BIN, "llc")}`,
  "--run",
  "--show=summary",
  "-o",
  cwd,
];

/** The warm-up writes the pair, so the timed runs also read it and hold the new tests against it. */
const updateTestgen = () => [
  "update-testgen",
  "all-testgend.mir",
  join(env.LLVM_BIN, "llc"),
  "aarch64",
  "-aarch64-enable-gisel-sve",
];

const findGaps = () => ["gaps", TRIPLE, `--llc=${join(env.LLVM_BIN, "llc")}`];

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
    asFast: 3.5,
    prepare() {
      const [peer, { argv }] = runners(["--filter-out=/rvv/", join(env.CORPUS, "legalizer")], ["--llc=builtin"]);
      // An installed package has its built-in targets imported already.
      return [peer, { argv, warmUp: argv, accepts: nearlyAllPass }];
    },
  },
  "real-llc": {
    needs: [...LLVM, "CORPUS"],
    asFast: 1.1,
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
  "select-edited": { needs: LLVM, asFast: 3, prepare: selectAfterEdit },
  "select-cold": { needs: LLVM, asFast: 1.3, prepare: besideTableGen("cold", selectSmallFile) },
  "select-cached": { needs: LLVM, asFast: 15, prepare: besideTableGen("cached", selectSmallFile) },
  "import-cold": { needs: LLVM, asLong: 1.5, rounds: 2, prepare: besideTableGen("cold", listRules) },
  "import-cached": { needs: LLVM, asFast: 10, rounds: 2, prepare: besideTableGen("cached", listRules) },
  "testgen-cached": { needs: LLVM, asFast: 1, rounds: 2, prepare: besideTableGen("cached", generateTests) },
  "update-testgen": { needs: LLVM, asLong: 3, rounds: 2, prepare: besideTableGen("cached", updateTestgen) },
  "run-cached": { needs: LLVM, asLong: 15, rounds: 2, prepare: besideTableGen("cached", runRules) },
  "gaps-cached": { needs: LLVM, asLong: 20, rounds: 2, prepare: besideTableGen("cached", findGaps) },
  "update-assembly": { needs: LLVM, asFast: 1.5, rounds: 2, prepare: assemblyUpdaters },
  "round-trip": {
    needs: ["LLVM_BIN"],
    asFast: 1,
    prepare(cwd) {
      const args = [TRIPLE, "-run-pass=none", "-o", "-", writeLines(cwd, "long.mir", arithmetic(100_000))];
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
