// Generated inputs of any size. The MIR is for AArch64.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../support/package.ts";

/** A check, and the line of input that it matches. */
export type CheckAt = (n: number) => readonly [check: string, input: string];

export function repeat(count: number, linesAt: (n: number) => string | string[]): string[] {
  return Array.from({ length: count }, (_, index) => linesAt(index)).flat();
}

/** Gives the file's path. */
export function writeLines(folder: string, name: string, lines: readonly string[]): string {
  writeFileSync(join(folder, name), `${lines.join("\n")}\n`);
  return join(folder, name);
}

export function writeEchoSuite(folder: string, count: number): void {
  const config = ['config.name = "echo"', 'config.suffixes = [".test"]', "config.test_format = lit.formats.ShTest()"];
  writeLines(folder, "lit.cfg.py", ["import lit.formats", ...config]);
  for (let n = 0; n < count; n++) {
    writeLines(folder, `${n}.test`, [`# RUN: echo line ${n} | FileCheck %s`, `# CHECK: line ${n}`]);
  }
}

/** Gives FileCheck's arguments. */
export function writeChecks(folder: string, count: number, checkAt: CheckAt): string[] {
  const column = (side: 0 | 1): string[] => repeat(count, (n) => checkAt(n)[side]);
  return [writeLines(folder, "checks.txt", column(0)), `--input-file=${writeLines(folder, "input.txt", column(1))}`];
}

/** No two lines are alike, so nothing is parsed once and used again. */
export const stringVariables: CheckAt = (n) =>
  n === 0
    ? ["CHECK: [[V0:%[0-9]+]]:_(s32) = COPY $w0", "  %0:_(s32) = COPY $w0"]
    : [`CHECK-NEXT: [[V${n}:%[0-9]+]]:_(s32) = G_ADD [[V${n - 1}]], [[V0]]`, `  %${n}:_(s32) = G_ADD %${n - 1}, %0`];

export const numericVariables: CheckAt = (n) =>
  n === 0
    ? ["CHECK: r[[#N0:]]", "r0"]
    : [`CHECK-NEXT: r[[#N${n}:N${n - 1}+1]] = add r[[#N${n - 1}]]`, `r${n} = add r${n - 1}`];

/** `lines` start from the 32-bit values %0 and %1. */
export function mirFunction(lines: readonly string[], result: string, name: string = "f"): string[] {
  const body = ["bb.0:", "liveins: $w0, $w1", "%0:_(s32) = COPY $w0", "%1:_(s32) = COPY $w1", ...lines];
  body.push(`$w0 = COPY ${result}(s32)`, "RET_ReallyLR implicit $w0");
  return ["---", `name: ${name}`, "tracksRegLiveness: true", "body: |", ...body.map((line) => `  ${line}`), "..."];
}

/** `count` values, each made by `lineFor(n)` as %n. */
export const chain = (count: number, lineFor: (n: number) => string, name?: string): string[] =>
  mirFunction(
    repeat(count, (n) => `%${n + 2}:_${lineFor(n + 2)}`),
    `%${count + 1}`,
    name,
  );

const OPERATIONS = ["G_ADD", "G_XOR", "G_MUL", "G_SUB", "G_OR"];

export const arithmetic = (count: number, name?: string): string[] =>
  chain(count, (n) => `(s32) = ${OPERATIONS[n % 5]} %${n - 1}, %${n - 2}`, name);

/** The legalizer must widen each operation, and then combine away what that leaves. */
export function narrowArithmetic(count: number, secondOperand: (n: number) => number): string[] {
  const operations = repeat(count, (n) => `%${n + 4}:_(s8) = ${OPERATIONS[n % 5]} %${n + 3}, %${secondOperand(n + 4)}`);
  const lines = ["%2:_(s8) = G_TRUNC %0", "%3:_(s8) = G_TRUNC %1", ...operations];
  return mirFunction([...lines, `%r:_(s32) = G_ZEXT %${count + 3}`], "%r");
}

/** A chain of blocks, each of which may go back to the one before it. */
export function loops(count: number): string[] {
  const blockAt = (n: number): string[] => [
    `bb.${n}:`,
    `%p${n}:_(s32) = G_PHI ${n === 1 ? "%0" : `%v${n - 1}`}(s32), %bb.${n - 1}${n < count ? `, %v${n + 1}(s32), %bb.${n + 1}` : ""}`,
    `%v${n}:_(s32) = G_ADD %p${n}, %1`,
    ...(n > 1 ? [`G_BRCOND %v${n}(s32), %bb.${n - 1}`] : []),
  ];
  return mirFunction([...repeat(count, (n) => blockAt(n + 1)), `bb.${count + 1}:`], `%v${count}`);
}

/** An assembly test for AArch64, with no checks yet. */
export function assemblyTest(functions: number): string[] {
  const run = (options: string, prefix: string): string =>
    `; RUN: llc -mtriple=aarch64 ${options} < %s | FileCheck %s --check-prefixes=CHECK,${prefix}`;
  const functionAt = (n: number): string[] => [
    `define i32 @f${n}_(i32 %v0, i32 %v1) {`,
    ...repeat(10, (at) => `  %v${at + 2} = ${["add", "xor", "mul", "sdiv"][(n + at) % 4]} i32 %v${at + 1}, %v${at}`),
    "  ret i32 %v11",
    "}",
  ];
  return [run("-global-isel", "GISEL"), run("-global-isel=0", "SDAG"), ...repeat(functions, functionAt)];
}

/** The built-in AArch64, with one more rule for each of `count` constants. Those need the predicate `Added`. */
export function aarch64WithRules(count: number): string[] {
  return [
    `include "${packagePath("config/targets/aarch64/td/AArch64.td")}"`,
    'def Added : Predicate<"true">;',
    "let Predicates = [Added], AddedComplexity = 100 in {",
    ...repeat(count, (n) => `def : Pat<(mul GPR32:$a, (i32 ${n + 2})), (MADDWrrr $a, (MOVi32imm ${n + 2}), WZR)>;`),
    "}",
  ];
}

/** A target with one rule for each of `count` constants, and a function that needs each rule once. */
export function targetWithRules(count: number): { td: string[]; mir: string[] } {
  const td = [
    'include "llvm/Target/Target.td"',
    'def R0 : Register<"r0"> { let Namespace = "Many"; }',
    'def GPR : RegisterClass<"Many", [i32], 32, (add R0)>;',
    'def Bank : RegisterBank<"main", [GPR]>;',
    "def Instructions : InstrInfo;",
    "def Many : Target { let InstructionSet = Instructions; }",
    "class I<int n> : Instruction {",
    '  let Namespace = "Many"; let OutOperandList = (outs GPR:$d); let InOperandList = (ins GPR:$a);',
    "  let Pattern = [(set GPR:$d, (add GPR:$a, (i32 n)))];",
    "}",
    ...repeat(count, (n) => `def ADD${n} : I<${n}>;`),
  ];
  const additions = repeat(count, (n) => [
    `%c${n}:main(s32) = G_CONSTANT i32 ${n}`,
    `%${n + 1}:main(s32) = G_ADD %${n}, %c${n}`,
  ]);
  const body = ["bb.0:", "%0:main(s32) = COPY $r0", ...additions, `$r0 = COPY %${count}(s32)`];
  const header = ["---", "name: f", "legalized: true", "regBankSelected: true", "body: |"];
  return { td, mir: [...header, ...body.map((line) => `  ${line}`), "..."] };
}
