// What mirlit reads of other programs' output: object files, match tables, assembly, and the functions that `mirlit fuzz` reduces.

import { BUILT_IN_TARGETS } from "../../config/targets/index.ts";
import { RANDOM_MACHINES } from "../../config/targets/random-machines.ts";
import x86 from "../../config/targets/x86/assembly.ts";
import { randomFunction } from "../../passes/generate/function.ts";
import { readMatchTable } from "../../passes/rules/table/read.ts";
import { readObject } from "../../passes/semantics/run/elf.ts";
import { NotRunError } from "../../passes/semantics/run/hooks.ts";
import { link } from "../../passes/semantics/run/link.ts";
import { parseTriple } from "../../passes/target/triple.ts";
import { IR_MOVES, withNames } from "../../passes/tools/fuzz/reduce/ir.ts";
import { mirMoves, renumbered } from "../../passes/tools/fuzz/reduce/mir.ts";
import { MODULE_MOVES, renamed } from "../../passes/tools/fuzz/reduce/module.ts";
import { mirIn, moduleOf, samplesInIr } from "../../passes/tools/fuzz/sample.ts";
import { SourceFile } from "../../support/source.ts";
import { cutFunctions, laidOutFor } from "../../update-scripts/assembly/cut.ts";
import { rewriteAssembly } from "../../update-scripts/assembly/rewrite.ts";
import { ownSeeds, type Subject } from "./subject.ts";

export const objects: Subject = {
  share: 40,
  gentle: true,
  // A seed is an architecture, and the bytes of llc's object for a function with a global and a constant pool.
  seeds: () =>
    ownSeeds("objects.txt").map(({ text }) => ({ text: text.replace(/.*\n/, ""), setting: text.split("\n", 1) })),
  async attempt(text, [architecture]) {
    const plugin = BUILT_IN_TARGETS.find(({ architectures }) => architectures.test(architecture))!;
    const { relocations } = (await plugin.parts.running!()).default!;
    try {
      const object = readObject(Buffer.from(text.split(/\s+/).map(Number)));
      return link(object, 0x53_0000, new Map([["g", 0x50_1000]]), relocations).problems.size === 0;
    } catch (error) {
      if (error instanceof NotRunError) return false;
      throw error;
    }
  },
};

export const matchTables: Subject = {
  share: 20,
  seeds: () => ownSeeds("match-table.txt"),
  attempt: (text) => readMatchTable(text) !== undefined,
};

/** llc has accepted what the reducer gets, but it may be written in any way, so no text may trouble a move. */
export const reducer: Subject = {
  share: 20,
  seeds: () => [
    ...ownSeeds("programs.ll"),
    { text: randomFunction(1, RANDOM_MACHINES.aarch64, { size: 3 }), setting: ["mir"] },
  ],
  attempt(text, [isMir]) {
    const samples = isMir ? [{ name: "f", globals: [], definition: "", mir: mirIn(text) }] : samplesInIr(text);
    const moves = [...MODULE_MOVES, ...(isMir ? mirMoves(RANDOM_MACHINES.aarch64) : IR_MOVES)];
    for (const sample of samples.map(isMir ? renumbered : withNames))
      for (const edit of moves.flatMap((move) => move(sample))) moduleOf([renamed(edit())]);
    return samples.length > 0;
  },
};

export const assembly: Subject = {
  share: 40,
  // A seed is a test, a line `==`, and what llc prints for it.
  seeds: () => ownSeeds("assembly.ll"),
  attempt(text) {
    const [test, output = ""] = text.split("\n==\n");
    const target = laidOutFor(parseTriple("x86_64"), x86);
    const functions = new Map(
      Array.from(cutFunctions(output, target), ([name, fn]) => [name, { ...fn, name, target }]),
    );
    return (
      rewriteAssembly(new SourceFile("t.ll", `${test}\n`), [{ prefixes: ["CHECK", "A"], functions }], {}).length > 0
    );
  },
};
