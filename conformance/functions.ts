// The functions that `passes` compares: generated, or from files.

import { readFileSync } from "node:fs";
import { RANDOM_MACHINES } from "../config/targets/random-machines.ts";
import { type RandomMachine, randomFunction } from "../passes/generate/function.ts";
import { gridFunctions } from "../passes/generate/grid.ts";
import { IR_GLOBALS, randomIrFunction } from "../passes/generate/ir-function.ts";
import { IR_OPERATIONS, operationFunction } from "../passes/generate/ir-operations.ts";
import { chunks } from "../support/chunks.ts";
import { InputError } from "../support/diagnostics.ts";
import { existing, llvmSource, llvmTool } from "./inputs.ts";
import { isolateFailures, type MirModule, splitMir } from "./llc.ts";
import { MIRLIT, mustRun } from "./run.ts";

export const INPUTS = `    random      random generic MIR, for ${Object.keys(RANDOM_MACHINES).join(", ")}
    grid        generic MIR for each opcode on each of many types, for the same
    random-ir   random IR
    operations  IR for each operation on each of many types
    testgen     a function for each of the rules in LLVM_SRC
    FILE        a .mir file, or a .ll file such as those in conformance/programs
  LLVM's llc takes IR as far as the first pass.`;

export interface Request {
  readonly triple: string;
  /** All of llc's options that choose the target. */
  readonly target: readonly string[];
  readonly firstPass: string;
  readonly seeds: readonly number[];
  readonly vectors: boolean;
}

const DEFINITION = /^ *define [^@]*@"?([^"(]+)[^]*?^ *\}\n/gm;
/** Modules are small, so that little is run again after a crash. */
const FUNCTIONS_PER_MODULE = 100;

function machineOf(triple: string): RandomMachine {
  const machine = Object.entries(RANDOM_MACHINES).find(([name]) => triple.startsWith(name))?.[1];
  if (!machine) throw new InputError(`MIR is generated only for ${Object.keys(RANDOM_MACHINES).join(", ")}`);
  return machine;
}

const onlyDefining = (ir: string, names: readonly string[]): string =>
  ir.replace(DEFINITION, (definition, name: string) => (names.includes(name) ? definition : ""));

/** Functions that crash llc on the way are left out. IR that it cannot read is an error. */
function lowered(ir: string, { target, firstPass }: Request): MirModule[] {
  const llc = [llvmTool("llc"), ...target, "-global-isel", "-global-isel-abort=0", `-stop-before=${firstPass}`];
  const names = Array.from(ir.matchAll(DEFINITION), ([, name]) => name);
  return [...isolateFailures(llc, names, onlyDefining.bind(null, ir), 10)].flatMap(({ status, stdout, stderr }) => {
    if (/<stdin>:\d+:\d+: error|cannot be verified/.test(stderr))
      throw new InputError(`llc refuses the IR:\n${stderr}`);
    return status === 0 ? [splitMir(stdout)] : [];
  });
}

export function modulesOf(input: string, request: Request): MirModule[] {
  const { triple, target, seeds, vectors } = request;
  const fromIr = (functions: readonly string[], prologue: string = ""): MirModule[] =>
    chunks(functions, FUNCTIONS_PER_MODULE).flatMap((part) => lowered(prologue + part.join(""), request));
  switch (input) {
    case "random":
      return [splitMir(seeds.map((seed) => randomFunction(seed, machineOf(triple), { vectors })).join(""))];
    case "grid":
      return [splitMir(gridFunctions(machineOf(triple), { vectors }).join(""))];
    case "random-ir": {
      const functions = seeds.map((seed) => randomIrFunction(seed, { vectors }));
      return fromIr(functions, IR_GLOBALS);
    }
    case "operations":
      return fromIr(
        IR_OPERATIONS.filter(({ type }) => vectors || !type.startsWith("<")).map((each) => operationFunction(each)),
      );
    case "testgen": {
      const flags = [`-llvm-src=${llvmSource()}`, "-run-pass=instruction-select-testgen", "-testgen-set-all-features"];
      const { ir, functions } = splitMir(mustRun([...MIRLIT, "llc", ...target, ...flags, "-x=mir"]).stdout);
      const parts = chunks([...functions], FUNCTIONS_PER_MODULE).map((part) => new Map(part));
      return parts.map((part) => ({ ir: onlyDefining(ir, [...part.keys()]), functions: part }));
    }
    default: {
      const text = readFileSync(existing(input, "the input"), "utf8");
      return input.endsWith(".ll") ? lowered(text, request) : [splitMir(text)];
    }
  }
}
