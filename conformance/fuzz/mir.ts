// MIR with its YAML, IR and verifier, and the passes on MIR that the verifier takes.

import { BUILT_IN_TARGETS } from "../../config/targets/index.ts";
import { loadTarget } from "../../passes/load/load.ts";
import { FatalError } from "../../passes/mir/fatal.ts";
import { MirFile } from "../../passes/mir/parse/module.ts";
import { printModule } from "../../passes/mir/print/module.ts";
import { BUILT_IN_RELEASE, NEWEST_RELEASE, OLDEST_RELEASE } from "../../passes/target/releases.ts";
import { llc } from "../../passes/tools/llc/tool.ts";
import { verifyOrCrash } from "../../passes/tools/llc/verifier-pass.ts";
import { capture } from "../../support/capture.ts";
import { packagePath } from "../../support/package.ts";
import { SourceFile } from "../../support/source.ts";
import { checkRoundTrip, ownSeeds, type Seed, type Subject, textsIn } from "./subject.ts";

const MAX_SEED_LENGTH = 1200;
/** So that a test of a hundred functions does not crowd the others out. */
const SEEDS_PER_FILE = 6;
const TRIPLES = ["aarch64", "riscv32", "riscv64", "amdgcn"];
const LATER_PASSES = "regbankselect,instruction-select";

async function load(triple: string) {
  const target = await loadTarget({ plugins: BUILT_IN_TARGETS, triple, env: process.env });
  return { target, conventions: await target.part("conventions") };
}

const targets: Record<string, Awaited<ReturnType<typeof load>>> = {};

/** Each function of a test on its own, with the IR module if it refers to that. A setting is llc's arguments. */
function seedsOf(test: string): Seed[] {
  const triple = /-mtriple[= ](\w+)/.exec(test)?.[1].replace("arm64", "aarch64") ?? "aarch64";
  if (!TRIPLES.includes(triple)) return [];
  const pass = /-run-pass[= ](legalizer|regbankselect|instruction-select)\b/.exec(test)?.[1] ?? "legalizer";
  const selects = pass !== "instruction-select" && triple !== "amdgcn";
  const pipeline = selects ? (pass === "legalizer" ? `legalizer,${LATER_PASSES}` : LATER_PASSES) : pass;
  const setting = [triple, `-run-pass=${pipeline}`, ...(/-(mattr|mcpu)=[\w,+-]+/.exec(test)?.slice(0, 1) ?? [])];
  const documents = test.replace(/^ *([#;].*)?\n/gm, "").split(/^(?=---)/m);
  const ir = documents[0].startsWith("--- |") ? documents.shift() : "";
  const texts = documents.map((text) => (documents.length === 1 || /[@!]|%ir/.test(text) ? ir + text : text));
  const small = texts.filter((text) => text.includes("body:") && text.length <= MAX_SEED_LENGTH);
  const step = Math.ceil(small.length / SEEDS_PER_FILE);
  return small.filter((_, index) => index % step === 0).map((text) => ({ text, setting }));
}

async function testSeeds(corpus: readonly string[]): Promise<Seed[]> {
  for (const triple of TRIPLES) targets[triple] ??= await load(triple);
  return textsIn([packagePath("lit-tests"), ...corpus], ".mir").flatMap(seedsOf);
}

/** `undefined` if the verifier refuses it. */
function read(text: string, triple: string): ReturnType<MirFile["read"]> | undefined {
  const { target, conventions } = targets[triple];
  try {
    const settings = { triple, keepsCallSites: true, onFunction: verifyOrCrash };
    return new MirFile(new SourceFile("t.mir", text)).read(target, conventions, settings);
  } catch (error) {
    if (!(error instanceof FatalError)) throw error;
  }
}

/**
 * As in LLVM, reading numbers the registers afresh when some have names, and works out the call frame of a function that
 * only the IR module had.
 */
function normalize(printed: string): string {
  return printed.replace(/^---\n[^]*?^\.\.\.$/gm, normalizeFunction);
}

function normalizeFunction(printed: string): string {
  const numbers = new Map<string, number>();
  const renumber = (name: string): string => String(numbers.get(name) ?? numbers.set(name, numbers.size).size - 1);
  return printed
    .replace(/(?<=%)\d+|(?<=id: )\d+(?=, class)/g, renumber)
    .replace(/^ +maxCallFrameSize: (0|4294967295)\n/gm, "");
}

export const mir: Subject = {
  share: 150,
  async seeds(corpus) {
    const fromTests = await testSeeds(corpus);
    // The tests are mostly plain instructions, so the seeds of rarer syntax get as many turns.
    const own = ownSeeds("syntax.mir").map(({ text }) => ({ text, setting: ["aarch64"] }));
    return fromTests.flatMap((seed, index) => [seed, own[index % own.length]]);
  },
  attempt(text, [triple]) {
    const module = read(text, triple);
    if (!module) return false;
    const options = { simplify: text.length % 4 > 0 };
    const reprint = (printed: string): string => {
      const again = read(printed, triple);
      return again ? printModule(again, options) : "refused by the verifier";
    };
    // As in LLVM, each reading turns the order of fixed stack objects round.
    const reprintInOrder = (printed: string): string =>
      printed.includes("fixedStack:\n") ? reprint(reprint(printed)) : reprint(printed);
    checkRoundTrip(printModule(module, options), reprintInOrder, normalize);
    return true;
  },
};

export const passes: Subject = {
  share: 30,
  gentle: true,
  words: "s1 s2 s7 s24 s48 s65 s96 s129 s256 p1 p3".split(" "),
  seeds: testSeeds,
  async attempt(stdin, [triple, ...args]) {
    if (!read(stdin, triple)) return false;
    await capture((cx) => llc(cx, BUILT_IN_TARGETS), {
      args: [`-mtriple=${triple}`, "-verify-machineinstrs", "-simplify-mir", ...args],
      stdin,
      env: process.env,
    });
    return true;
  },
};

/** The spellings of other releases, read as each release does. What is read goes through the passes. */
export const releases: Subject = {
  share: 40,
  seeds: () =>
    ownSeeds("releases.mir").flatMap(({ text }) =>
      [OLDEST_RELEASE, BUILT_IN_RELEASE, NEWEST_RELEASE].map((release) => ({
        text,
        setting: [`-llvm-version=${release}`],
      })),
    ),
  async attempt(stdin, setting) {
    const run = (text: string, list: string) =>
      capture((cx) => llc(cx, BUILT_IN_TARGETS), {
        args: ["-mtriple=aarch64", `-run-pass=${list}`, "-verify-machineinstrs", ...setting],
        stdin: text,
        env: process.env,
      });
    const { status, stdout } = await run(stdin, "none");
    if (status !== 0) return false;
    const again = await run(stdout, "none");
    if (again.status !== 0) throw new Error(`what was printed does not read back: ${again.stderr}`);
    await run(stdin, `legalizer,${LATER_PASSES}`);
    return true;
  },
};
