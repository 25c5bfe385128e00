// A small target to write patterns for, and rules in a form that is short enough to compare with a string.
import { packagePath } from "../../../support/package.ts";
import { SourceFile } from "../../../support/source.ts";
import { describeTarget } from "../../target/describe/describe.ts";
import { TargetDescription } from "../../target/description.ts";
import { readTarget } from "../../target/prelude.ts";
import { importRules } from "./import.ts";

/** It fills the first line of the file alone, so a test's own lines count from 2. */
export const TOY_TARGET = `include "llvm/Target/Target.td"
  let Namespace = "Toy" in {
    def low : SubRegIndex<32>;
    def high : SubRegIndex<32, 32>;
    foreach n = 0...3 in { def W#n : Register<"w"#n>; def F#n : Register<"f"#n>; def V#n : Register<"v"#n>; }
    let SubRegIndices = [low, high] in { def D0 : RegisterWithSubRegs<"d0", [W0, W1]>; def D1 : RegisterWithSubRegs<"d1", [W2, W3]>; }
    def FLAGS : Register<"flags">;
  }
  def GPR : RegisterClass<"Toy", [i32], 32, (sequence "W%u", 0, 3)>;
  def Wide : RegisterClass<"Toy", [i64], 64, (add D0, D1)>;
  def FPR : RegisterClass<"Toy", [f32], 32, (sequence "F%u", 0, 3)>;
  def VR : RegisterClass<"Toy", [v4i16, v2i32, v2f32], 64, (sequence "V%u", 0, 3)>;
  def CCR : RegisterClass<"Toy", [i32], 32, (add FLAGS)>;
  def MainBank : RegisterBank<"main", [GPR, Wide]>;
  def ToyInstructions : InstrInfo;
  def Toy : Target { let InstructionSet = ToyInstructions; }
  class I<dag results, dag operands, list<dag> pattern = []> : Instruction {
    let Namespace = "Toy"; let OutOperandList = results; let InOperandList = operands; let Pattern = pattern;
  }
  def UN : I<(outs GPR:$d), (ins GPR:$a)>;
  def BIN : I<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;
  def TER : I<(outs GPR:$d), (ins GPR:$a, GPR:$b, GPR:$c)>;
  def IMM : I<(outs GPR:$d), (ins GPR:$a, i32imm:$b)>;
  def VUN : I<(outs VR:$d), (ins VR:$a)>;
  def STORE : I<(outs), (ins GPR:$value, GPR:$address)> { let mayStore = true; }`.replaceAll("\n", " ");

export function importTd(text, release = 21) {
  const file = new SourceFile("toy.td", `${TOY_TARGET}\n${text}`);
  const { records } = readTarget(file, [packagePath("config/targets/prelude")]);
  return importRules(records, new TargetDescription(describeTarget(records)), { release });
}

/** `{ kind: "copy", from: { instruction: 1, operand: 2 } }` is `copy(1.2)`. Snippets give their names. */
function brief(value) {
  if (Array.isArray(value)) return `[${value.map(brief).join(" ")}]`;
  if (typeof value !== "object") return String(value);
  const { kind, ...fields } = value;
  if (!kind) return fields.name ?? `${fields.instruction}.${fields.operand}`;
  const shown = Object.entries(fields).filter(
    ([name, field]) => field !== undefined && field !== false && name !== "code",
  );
  const parts = shown.map(([name, field]) => (field === true ? name : brief(field)));
  return parts.length > 0 ? `${kind}(${parts.join(" ")})` : kind;
}

export const matchersOf = (rule) =>
  rule.instructions.map(({ opcodes, checks, operands }) =>
    [opcodes.join("|"), ...checks.map(brief), ...operands.map(brief)].join(" "),
  );

export const actionsOf = (rule) => rule.actions.map(brief);

/** The rule of a text that has just one. */
export function onlyRule(text) {
  const { rules, skipped } = importTd(text);
  if (rules.length !== 1)
    throw new Error(`${rules.length} rules; skipped: ${skipped.map(({ reason }) => reason).join("; ")}`);
  return rules[0];
}

export const sourcesOf = (text) =>
  importTd(text)
    .rules.toSorted((a, b) => a.id - b.id)
    .map((rule) => rule.source);
