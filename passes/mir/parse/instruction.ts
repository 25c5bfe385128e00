import { closest, oneSlipFrom } from "../../../support/suggest.ts";
import type { InstructionInfo } from "../../target/data.ts";
import { LATER_NAMES, type Opcode } from "../../target/opcode-names.ts";
import { FLAG_KEYWORDS } from "../flags.ts";
import { isInlineAsm } from "../inline-asm.ts";
import type { Annotations, Instruction, InstructionDetails } from "../instruction.ts";
import type { Metadata } from "../ir/module.ts";
import type { MemoryOperand } from "../memory.ts";
import { subsetNotes } from "../module.ts";
import { immediate, isImplicit, type Operand, type RegisterOperand } from "../operands.ts";
import type { Register } from "../registers.ts";
import { parseAsmWords } from "./inline-asm.ts";
import type { Lexer } from "./lexer.ts";
import { parseMemoryOperand } from "./memory.ts";
import { parseMetadata } from "./metadata.ts";
import { parseOperand } from "./operands.ts";
import { atRegisterOperand, MISSING_TYPE, parseRegisterOperand } from "./registers.ts";
import type { Scope } from "./scope.ts";

const NO_NODE = "expected a metadata node";
const RENAMED: ReadonlySet<string> = new Set([...LATER_NAMES].flat());
const FLAG_SHAPE = /^[a-z][-a-z\d_]*$/;

/** What may follow the operands, and how each is read. */
const ANNOTATIONS = new Map<string, (lexer: Lexer, scope: Scope) => Annotations>([
  [
    "pre-instr-symbol",
    (lexer) => ({ preSymbol: lexer.expect("symbol", "expected a symbol after 'pre-instr-symbol'") }),
  ],
  [
    "post-instr-symbol",
    (lexer) => ({ postSymbol: lexer.expect("symbol", "expected a symbol after 'post-instr-symbol'") }),
  ],
  ["heap-alloc-marker", (lexer, scope) => ({ heapAllocMarker: parseMetadata(lexer, scope, NO_NODE) })],
  ["pcsections", (lexer, scope) => ({ pcSections: parseMetadata(lexer, scope, NO_NODE) })],
  ["mmra", (lexer, scope) => ({ mmra: parseMetadata(lexer, scope, NO_NODE) })],
  ["cfi-type", (lexer) => ({ cfiType: lexer.unsigned32("expected an integer literal after 'cfi-type'") })],
  [
    "deactivation-symbol",
    (lexer, scope) => (scope.fn.module.dialect.saw("deactivationSymbols"), { deactivationSymbol: scope.global(lexer) }),
  ],
  [
    "debug-instr-number",
    (lexer) => ({ debugNumber: lexer.unsigned32("expected an integer literal after 'debug-instr-number'") }),
  ],
]);

/** Leaves the lexer at the end of the line, or at the `{` of a bundle. */
export function parseInstruction(lexer: Lexer, scope: Scope, bundleFlags: number): Instruction {
  const list: OperandList = { operands: [], starts: [], end: 0 };
  const { operands } = list;
  const untyped = parseResults(lexer, scope, list);
  const flags = bundleFlags | parseFlags(lexer, scope);
  const descriptor = parseOpcode(lexer, scope);
  if (untyped) typeSecondResult(lexer, scope, descriptor, operands[0], untyped);
  const { debugLocation, annotations } = parseOperands(lexer, scope, list, isInlineAsm(descriptor.name));
  if (descriptor.name === "SUBREG_TO_REG") supplyImmediate(scope, descriptor, list);
  const memory = lexer.take("::") ? parseMemoryOperands(lexer, scope) : undefined;
  for (const missing of missingImplicitOperands(scope, descriptor, operands)) {
    const spelled = `${missing.isDef ? "implicit-def" : "implicit"} $${scope.fn.describe(missing.register).name.toLowerCase()}`;
    if (!scope.suppliesImplicits) lexer.fail(`missing implicit register operand '${spelled}'`, list.end);
    operands.push(missing);
  }
  checkTies(lexer, list);
  const ordered = isInlineAsm(descriptor.name) ? operands : implicitLast(operands);
  return scope.fn.adopt(descriptor, ordered, { flags, memory, debugLocation, annotations });
}

/** The operands so far. For errors, it also has where each starts and where the last ends. */
interface OperandList {
  readonly operands: Operand[];
  readonly starts: number[];
  end: number;
}

/** The registers before the `=`. Returns the second if it lacks a type, which the opcode may supply. */
function parseResults(lexer: Lexer, scope: Scope, { operands, starts }: OperandList): UntypedResult | undefined {
  let untyped: UntypedResult | undefined;
  while (atRegisterOperand(lexer)) {
    starts.push(lexer.start);
    const defer = operands.length === 1 ? (register: Register) => (untyped = { register, at: lexer.start }) : undefined;
    operands.push(parseRegisterOperand(lexer, scope, true, defer));
    if (!lexer.take(",")) break;
  }
  if (operands.length > 0) lexer.expect("=");
  return untyped;
}

function parseFlags(lexer: Lexer, scope: Scope): number {
  const { module, description } = scope.fn;
  let flags = 0;
  for (; lexer.kind === "word"; lexer.next()) {
    const { name } = lexer;
    if (!module.flagKeywords.bits.has(name) && (description.instruction(name) || !learnFlag(lexer, scope))) break;
    flags |= module.flagKeywords.bits.get(name)!;
  }
  return flags;
}

/** An unknown word is a flag of a later release or a fork if it looks like one, and only flags part it from an opcode. */
function learnFlag(lexer: Lexer, scope: Scope): boolean {
  const { module, description } = scope.fn;
  const { name, start } = lexer;
  const following: string[] = [];
  while (lexer.is("word") && FLAG_SHAPE.test(lexer.name) && !description.instruction(lexer.name)) {
    following.push(lexer.expect("word"));
  }
  const isFlag = lexer.is("word") && description.instruction(lexer.name) !== undefined;
  lexer.seek(start);
  if (!isFlag) return false;
  const meant = oneSlipFrom(name, FLAG_KEYWORDS.keys());
  if (meant) lexer.fail(`unknown machine instruction name '${name}'`, start, [`did you mean '${meant}'?`]);
  const next = following.find((word) => module.flagKeywords.bits.has(word));
  if (!module.flagKeywords.add(name, next)) lexer.fail(`too many unknown instruction flags to carry '${name}' too`);
  scope.noteUnknown(`instruction flag '${name}'`, scope.file.range(lexer.offset + start));
  return true;
}

/** Adds the operands after the opcode to `list`, and returns the other items among them. */
function parseOperands(lexer: Lexer, scope: Scope, list: OperandList, isAsm: boolean): InstructionDetails {
  let annotations: Annotations | undefined;
  let debugLocation: Metadata | undefined;
  list.end = lexer.start;
  while (!atOperandsEnd(lexer)) {
    const annotate = lexer.kind === "word" ? ANNOTATIONS.get(lexer.name) : undefined;
    if (annotate) {
      lexer.next();
      annotations = { ...annotations, ...annotate(lexer, scope) };
    } else if (lexer.takeWord("debug-location")) {
      debugLocation = parseMetadata(lexer, scope, "expected a metadata node after 'debug-location'");
      if (debugLocation.kind !== "DILocation") lexer.fail("referenced metadata is not a DILocation");
    } else {
      list.starts.push(lexer.start);
      list.operands.push((isAsm && parseAsmWords(lexer, scope, list.operands.length)) || parseOperand(lexer, scope));
      list.end = lexer.start;
    }
    if (!atOperandsEnd(lexer)) lexer.expect(",", "expected ',' before the next machine operand");
  }
  return { debugLocation, annotations };
}

/** The operands of SUBREG_TO_REG follow the description. The printer leaves the immediate out again. */
function supplyImmediate({ fn }: Scope, descriptor: InstructionInfo, { operands, starts }: OperandList): void {
  const count = operands.filter((operand) => !isImplicit(operand)).length;
  if (count === 4) fn.module.dialect.saw("subregToRegImmediate");
  if (count !== 3 || operands[1].kind !== "register") return;
  fn.module.dialect.saw("subregToRegImmediate", false);
  if (descriptor.operands.length === count) return;
  operands.splice(1, 0, immediate(0));
  starts.splice(1, 0, starts[1]);
}

interface UntypedResult {
  readonly register: Register;
  readonly at: number;
}

/** The printer gives each type index once, so the second result of a `G_SDIVREM` comes without its type. */
function typeSecondResult(
  lexer: Lexer,
  { fn }: Scope,
  { flags, operands }: InstructionInfo,
  first: Operand,
  { register, at }: UntypedResult,
): void {
  const isShared =
    !flags.isVariadic && operands[0]?.typeIndex !== undefined && operands[0].typeIndex === operands[1]?.typeIndex;
  const type = isShared && first.kind === "register" ? fn.registers.typeOf(first.register) : undefined;
  if (!type) lexer.fail(MISSING_TYPE, at);
  else if (!fn.registers.typeOf(register)) fn.registers.setType(register, type);
}

function atOperandsEnd({ kind }: Lexer): boolean {
  return kind === "newline" || kind === "end" || kind === "::" || kind === "{";
}

function parseOpcode(lexer: Lexer, { fn }: Scope): InstructionInfo {
  if (!lexer.is("word")) lexer.fail("expected a machine instruction");
  const descriptor = fn.description.instruction(lexer.name);
  if (!descriptor && (lexer.name === "liveins" || lexer.name === "successors")) {
    lexer.fail("expected a machine instruction", lexer.start, [
      `'${lexer.name}:' belongs before a block's instructions`,
    ]);
  }
  if (!descriptor) {
    const meant = closest(lexer.name, fn.description.data.instructions.keys());
    const notes = [...(meant ? [`did you mean '${meant}'?`] : []), ...subsetNotes(fn.module)];
    lexer.fail(`unknown machine instruction name '${lexer.name}'`, lexer.start, notes);
  }
  if (RENAMED.has(lexer.name)) fn.module.dialect.saw("zeroPoison", !LATER_NAMES.has(lexer.name as Opcode));
  lexer.next();
  return descriptor;
}

function parseMemoryOperands(lexer: Lexer, scope: Scope): MemoryOperand[] {
  const memory = [];
  while (!lexer.atLineEnd && !lexer.is("{")) {
    memory.push(parseMemoryOperand(lexer, scope));
    if (!lexer.atLineEnd && !lexer.is("{")) lexer.expect(",", "expected ',' before the next machine memory operand");
  }
  return memory;
}

/** A call may have any implicit operands: its register mask stands in for those of the descriptor. */
function missingImplicitOperands(
  { fn }: Scope,
  descriptor: InstructionInfo,
  operands: Operand[],
): readonly RegisterOperand[] {
  if (descriptor.flags.isVariadic || descriptor.flags.isCall) return [];
  const isGiven = ({ register, isDef }: RegisterOperand): boolean =>
    operands.some((each) => each.kind === "register" && each.register === register && each.isDef === isDef);
  return (fn.implicitOperands(descriptor.name) as RegisterOperand[]).filter((operand) => !isGiven(operand));
}

function checkTies(lexer: Lexer, { operands, starts }: OperandList): void {
  let tied: Set<number> | undefined;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind !== "register" || operand.tiedDef === undefined) continue;
    const { tiedDef } = operand;
    const target = operands.at(tiedDef);
    const invalid = `use of invalid tied-def operand index '${tiedDef}'`;
    if (!target) lexer.fail(`${invalid}; instruction has only ${operands.length} operands`, starts[index]);
    if (target.kind !== "register" || !target.isDef) {
      lexer.fail(`${invalid}; the operand #${tiedDef} isn't a defined register`, starts[index]);
    }
    if (tied?.has(tiedDef)) {
      lexer.fail(`the tied-def operand #${tiedDef} is already tied with another register operand`, starts[index]);
    }
    (tied ??= new Set()).add(tiedDef);
  }
}

function implicitLast(operands: Operand[]): Operand[] {
  if (!operands.some(isImplicit)) return operands;
  const ordered = operands.toSorted((a, b) => Number(isImplicit(a)) - Number(isImplicit(b)));
  return ordered.map((operand) =>
    operand.kind === "register" && operand.tiedDef !== undefined
      ? { ...operand, tiedDef: ordered.indexOf(operands[operand.tiedDef]) }
      : operand,
  );
}
