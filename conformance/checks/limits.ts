import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineCheck } from "../check.ts";
import { scratchFolder } from "../inputs.ts";
import { MIRLIT, run } from "../run.ts";

const CPU_SECONDS = 20;
const HEAP_MEGABYTES = 1024;

const times = (count: number, make: (n: number, next: number) => string): string =>
  Array.from({ length: count }, (_, index) => make(index, index + 1)).join("");
const nested = (open: string, core: string, close: string): string => open.repeat(50_000) + core + close.repeat(50_000);

/** The command is on the file `f`, which holds the text. */
type Case = readonly [name: string, command: string, text: string, message: RegExp];

const tooLarge = (command: string): Case => [`size: ${command}`, command, "", /larger than the limit/];
const mir = (name: string, text: string, message: RegExp, pass = "none"): Case => [
  `MIR: ${name}`,
  `mirlit llc -mtriple=aarch64 -x mir -run-pass=${pass} -o /dev/null f`,
  text,
  message,
];
const body = (...lines: string[]): string =>
  `name: f\nbody: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join("")}`;
const operation = (opcode: string, type: string): string =>
  body(
    `%0:_(p0) = COPY $x0`,
    `%1:_(${type}) = G_LOAD %0 :: (load (${type}))`,
    `%2:_(${type}) = ${opcode} %1, %1`,
    `G_STORE %2, %0 :: (store (${type}))`,
  );
const td = (name: string, text: string, message: RegExp): Case => [
  `TableGen: ${name}`,
  "mirlit rules -mtriple=toy -target-td=f",
  text,
  message,
];
const TARGET = `include "llvm/Target/Target.td"
  def R : Register<"r">; def GPR : RegisterClass<"T", [i32], 32, (add R)>;
  def Info : InstrInfo; def T : Target { let InstructionSet = Info; }
  def UN : Instruction { let OutOperandList = (outs GPR:$d); let InOperandList = (ins GPR:$a); }\n`;
const checks = (name: string, pattern: string, message: RegExp): Case => [
  `FileCheck: ${name}`,
  `echo ${"a".repeat(3000)} | mirlit FileCheck f`,
  `CHECK: ${pattern}\n`,
  message,
];
const lit = (name: string, text: string, message: RegExp): Case => [
  `runner: ${name}`,
  "cp f t.test; mirlit -v -j1 t.test",
  text,
  message,
];
const DOUBLING = `DEFINE: %{a0} = x\n${times(40, (n, next) => `DEFINE: %{a${next}} = %{a${n}}%{a${n}}\n`)}`;

// biome-ignore format: a table
const CASES = [
  tooLarge("mirlit llc -mtriple=aarch64 -run-pass=none huge.mir"),
  tooLarge("mirlit llc -mtriple=aarch64 -run-pass=none /dev/zero"),
  tooLarge("yes | mirlit llc -mtriple=aarch64 -run-pass=none"),
  tooLarge("mirlit rules -mtriple=toy -target-td=huge.mir"),
  tooLarge("mirlit equiv -mtriple=aarch64 huge.mir f"),
  tooLarge("mirlit FileCheck huge.mir"),
  tooLarge("echo CHECK: x > f; yes | mirlit FileCheck f"),
  tooLarge("mirlit count 1 < huge.mir"),
  tooLarge("mirlit split-file huge.mir out"),
  tooLarge("mirlit update huge.mir"),
  tooLarge("ln -s huge.mir a-testgend.mir; mirlit update-testgen a-testgend.mir builtin aarch64"),
  tooLarge("mirlit lint huge.mir"),
  tooLarge("mirlit -v huge.mir"),
  tooLarge("mirlit @huge.mir"),

  mir("YAML nesting", `name: f\nstack: ${nested("[", "", "]")}`, /nest more than/),
  mir("IR nesting", `--- |\n  @g = global ${nested("{", "i8", "}")} undef\n`, /nest more than/),
  mir("location nesting", body(`KILL debug-location ${nested("!DILocation(inlinedAt: ", "", ")")}`), /nest more than/),
  mir("integer width", body("%0:_(s64) = G_CONSTANT i9999999999 1"), /width/),
  mir("scalar width", body("%0:_(s65536) = G_IMPLICIT_DEF"), /invalid size/),
  mir("vector width", body("%0:_(<65536 x s8>) = G_IMPLICIT_DEF"), /invalid number of vector elements/),
  mir("address space", body("%0:_(p16777216) = G_IMPLICIT_DEF"), /address space/),
  mir("verifier errors", body(times(2000, (n) => `%${n}:_(s8) = G_ADD\n    `)), /Found \d+ machine code errors/),
  mir("growth in one step", operation("G_MUL", "s65472"), /more than \d+ instructions/, "legalizer"),
  mir("growth in many steps", operation("G_MUL", "<4096 x s4096>"), /unable to legalize/, "legalizer"),

  td("include cycle", 'include "f"', /include/),
  td("nesting", `def A { int v = ${nested("!not(", "1", ")")}; }`, /too deep/),
  td("recursion", "class C<int n> { int v = C<!add(n, 1)>.v; } assert C<0>.v, 0;", /too deep/),
  td("records", "foreach i = 0...9999 in foreach j = 0...9999 in def R#i#_#j;", /more than \d+ records/),
  td("steps", "defvar l = !range(9999); defvar v = !foldl(0, l, a, x, !foldl(a, l, b, y, b));", /steps/),
  td("list length", "defvar v = !range(9999999999);", /limit/),
  td("nested !listsplat", "def A { list<list<int>> v = !listsplat(!listsplat(0, 999999), 999999); }", /limit/),
  td("doubled lists", `defvar a0 = [0];${times(60, (n, next) => `defvar a${next} = [a${n}, a${n}];`)}`, /limit/),
  td("many long lists", `defvar l = !listsplat(0, 999999);${times(999, (n) => `defvar a${n} = !tail(l);`)}`, /steps/),
  td("string length", `defvar a0 = "x";${times(60, (n, next) => `defvar a${next} = a${n} # !tolower(a${n});`)}`, /longer/),
  td("bits", "def A { bits<9999999999> v; }", /width/),
  td("list of bits", "def A { list<bits<65536>> v = !listsplat(0, 999999); }", /too large/),
  td("registers", `${TARGET}foreach n = 0...69999 in def R#n : Register<"r">;`, /registers/),
  td("pattern depth", `${TARGET}def : Pat<${"(abs ".repeat(300)}GPR:$a${")".repeat(300)}, (UN $a)>;`, /deep|nest/),
  td("pattern alternatives", `${TARGET}def two : PatFrags<(ops node:$x), [(abs $x), (bswap $x)]>;
    def : Pat<${"(two ".repeat(40)}GPR:$a${")".repeat(40)}, (UN $a)>;`, /more than|too many/),
  td("C++ nesting", `${TARGET}let Predicates = [Predicate<"${nested("(", "true", ")")}">] in
    def : Pat<(abs GPR:$a), (UN $a)>;`, /too (long|deep)|tokens/),

  checks("regex nesting", `{{${nested("(", "a", ")")}}}`, /nest/),
  checks("regex size", "{{((a{255}){255}){255}b}}", /states|too (large|big)/),
  checks("regex cost", String.raw`{{(a*)(a*)(a*)(a*)\2\3\4b}}`, /steps/),
  checks("expression nesting", `[[#${nested("(", "1", ")")}]]`, /nest/),
  checks("operands", `[[#1${"+1".repeat(50_000)}]]`, /operands/),
  checks("precision", "[[#%.999999999d,1]]", /precision/),

  lit("one command", `${DOUBLING}RUN: echo %{a40}`, /longer than the limit/),
  lit("all commands", `DEFINE: %{a} = ${"x".repeat(1e6)}\n${"RUN: : %{a}\n".repeat(9999)}`, /longer than the limit/),
  lit("%if nesting", `RUN: ${nested("%if true %{", ":", "%}")}`, /nested more than/),
  lit("condition nesting", `REQUIRES: ${nested("(", "a", ")")}\nRUN: :`, /nested more than/),
  lit("regex in a condition", `REQUIRES: {{${"(.*)*".repeat(40)}=!}}\nRUN: :`, /UNSUPPORTED/),
  lit("flood into a pipe", "RUN: yes | count 1", /more than the limit/),
  lit("flood into the report", "RUN: head -c 500000000 /dev/zero\nRUN: false", /bytes of output left out/),
  lit("endless redirect", "RUN: count 1 < /dev/zero", /larger than the limit/),
];

export const limits = defineCheck({
  summary: "An input past a limit is refused with a message that names the cause",
  usage: `[REGEX]\n  Each case whose name matches gets ${CPU_SECONDS} s of processor time and ${HEAP_MEGABYTES} MB of heap.`,
  options: {},
  run(report, _, [filter = ""]) {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "huge.mir"), "");
    truncateSync(join(cwd, "huge.mir"), 2 ** 32);
    const prologue = `entry=$1; mirlit() { "$0" --max-old-space-size=${HEAP_MEGABYTES} "$entry" "$@"; }`;
    const chosen = CASES.filter(([name]) => new RegExp(filter).test(name));
    const results = chosen.map(([name, command, text, message]) => {
      writeFileSync(join(cwd, "f"), text);
      const script = `${prologue}; { ${command}; } 2>&1`;
      const { stdout } = run(["bash", "-c", script, ...MIRLIT], { cwd, cpuSeconds: CPU_SECONDS });
      const isClean = message.test(stdout) && !/internal error|FATAL ERROR|^ +at /m.test(stdout);
      return { name, problem: isClean ? undefined : stdout.slice(0, 400) };
    });
    report.add("limits", results);
  },
});
