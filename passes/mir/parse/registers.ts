// Register operands, and the YAML that declares registers.
import { type Diagnostic, InputError } from "../../../support/diagnostics.ts";
import { typesAgree } from "../../target/types.ts";
import { RegisterFlag } from "../flags.ts";
import type { RegisterOperand } from "../operands.ts";
import { isVirtual, type Register, virtualIndex } from "../registers.ts";
import type { Fields } from "../yaml/fields.ts";
import type { Lexer } from "./lexer.ts";
import { lookUp, past, type Scope, type VirtualName } from "./scope.ts";
import { parseType } from "./types.ts";

/** Marks a definition among the bits of `RegisterFlag`, while an operand is being read. */
const DEFINES = 1 << 16;

const FLAG_WORDS: ReadonlyMap<string, number> = new Map([
  ["implicit", RegisterFlag.Implicit],
  ["implicit-def", RegisterFlag.Implicit | DEFINES],
  ["def", DEFINES],
  ["dead", RegisterFlag.Dead],
  ["killed", RegisterFlag.Killed],
  ["undef", RegisterFlag.Undef],
  ["internal", RegisterFlag.Internal],
  ["early-clobber", RegisterFlag.EarlyClobber],
  ["debug-use", RegisterFlag.Debug],
  ["renamable", RegisterFlag.Renamable],
]);

export function atRegisterOperand({ kind, name }: Lexer): boolean {
  return kind === "virtual" || kind === "physical" || (kind === "word" && (name === "_" || FLAG_WORDS.has(name)));
}

export const MISSING_TYPE = "generic virtual registers must have a type";

/** `onMissingType` takes the place of the error for a generic definition with no type. */
export function parseRegisterOperand(
  lexer: Lexer,
  scope: Scope,
  beforeEquals: boolean,
  onMissingType?: (register: Register) => void,
): RegisterOperand {
  let flags = beforeEquals ? DEFINES : 0;
  for (let flag; lexer.kind === "word" && (flag = FLAG_WORDS.get(lexer.name)); lexer.next()) {
    if ((flags | flag) === flags) lexer.fail(`duplicate '${lexer.name}' register flag`);
    flags |= flag;
  }
  const isDef = (flags & DEFINES) !== 0;
  flags &= ~DEFINES;
  const register = scope.register(lexer, "expected a register after register flags");
  const subRegister = lexer.kind === "." ? parseSubRegister(lexer, scope, register) : 0;
  const name = isVirtual(register) ? scope.virtuals[virtualIndex(register)] : undefined;
  if (lexer.is(":"))
    parseClassOrBank(lexer, scope, name ?? lexer.fail("register class specification expects a virtual register"));

  let tiedDef: number | undefined;
  if (lexer.take("(")) {
    if (!isDef && lexer.takeWord("tied-def")) {
      tiedDef = lexer.unsigned32("expected an integer literal after 'tied-def'");
      lexer.expect(")");
    } else parseRegisterType(lexer, scope, register, isDef);
  } else if (isDef && name?.isDeclared && !scope.fn.registers.classOf(register)) {
    if (!onMissingType) lexer.fail(MISSING_TYPE);
    else onMissingType(register);
  }
  if (isDef && flags & RegisterFlag.Killed) lexer.fail("cannot have a killed def operand");
  if (!isDef && flags & RegisterFlag.Dead) lexer.fail("cannot have a dead use operand");
  const operand = { kind: "register", register, isDef, flags, subRegister } as const;
  return tiedDef === undefined ? operand : { ...operand, tiedDef };
}

function parseSubRegister(lexer: Lexer, { fn }: Scope, register: Register): number {
  lexer.next();
  if (!lexer.is("word")) lexer.fail("expected a subregister index after '.'");
  const index = fn.description.subRegisterIndex(lexer.name);
  const { id } = past(lexer, index ?? lexer.fail(`use of unknown subregister index '${lexer.name}'`));
  return isVirtual(register) ? id : lexer.fail("subregister index expects a virtual register");
}

function parseClassOrBank(lexer: Lexer, { fn }: Scope, virtual: VirtualName): void {
  const { registers, description } = fn;
  const { register } = virtual;
  lexer.next();
  const name = lexer.is("word") ? lexer.name : "";
  const registerClass = name === "_" ? undefined : lookUp(name, description.registerClass);
  const bank = name === "_" || registerClass ? undefined : lookUp(name, description.bank);
  if (!registerClass && !bank && name !== "_") lexer.fail("expected '_', register class, or register bank name");
  if (virtual.isDeclared) {
    const earlier = registers.classOf(register);
    if (registerClass && !earlier) lexer.fail("register class specification on generic register");
    if (!registerClass && earlier) lexer.fail("register bank specification on normal register");
    if (registerClass !== earlier) lexer.fail(`conflicting register classes, previously: ${earlier?.name}`);
    if (bank !== registers.bankOf(register)) lexer.fail("conflicting generic register banks");
  }
  virtual.isDeclared = true;
  if (registerClass) registers.setClass(register, registerClass);
  else if (bank) registers.setBank(register, bank);
  lexer.next();
}

function parseRegisterType(lexer: Lexer, { fn }: Scope, register: Register, isDef: boolean): void {
  if (!isVirtual(register)) lexer.fail("unexpected type on physical register");
  let type;
  try {
    type = parseType(lexer, fn);
  } catch (error) {
    if (isDef || !(error instanceof InputError)) throw error;
    lexer.fail("expected tied-def or low-level type after '('");
  }
  lexer.expect(")");
  const earlier = fn.registers.typeOf(register);
  if (earlier && !typesAgree(earlier, type)) lexer.fail("inconsistent type for generic virtual register");
  if (!earlier || type !== earlier.untyped) fn.registers.setType(register, type);
}

const REGISTER_KEYS = new Set(["id", "class", "preferred-register", "flags"]);
const LIVE_IN_KEYS = new Set(["reg", "virtual-reg"]);

export function readRegisterDeclarations(document: Fields, scope: Scope): void {
  for (const row of document.rows("registers", REGISTER_KEYS)) declareRegister(row.require("id", "class"), scope);
  for (const row of document.rows("liveins", LIVE_IN_KEYS)) {
    const physical = scope.physicalIn(row.text("reg"));
    const node = row.scalar("virtual-reg");
    const read = (lexer: Lexer): Register =>
      lexer.is("virtual") ? scope.register(lexer, "") : lexer.fail("expected a virtual register");
    scope.fn.liveIns.push({ physical, virtual: node && scope.parseString(node, "register reference", read) });
    scope.noteKeys(row, "liveins", physical);
  }
  if (document.node("calleeSavedRegisters")) {
    scope.fn.calleeSavedRegisters = document.scalars("calleeSavedRegisters").map((node) => scope.physicalIn(node));
  }
}

function declareRegister(row: Fields, scope: Scope): void {
  const { registers, description } = scope.fn;
  const id = row.id();
  const virtual = scope.virtual(id, row.node("id")!.start);
  const { register } = virtual;
  if (virtual.isDeclared) row.fail(`redefinition of virtual register '%${id}'`, row.node("id"));
  virtual.isDeclared = true;
  const name = row.text("class");
  const registerClass = lookUp(name.text, description.registerClass);
  if (registerClass) registers.setClass(register, registerClass);
  else if (name.text !== "_") {
    const bank = lookUp(name.text, description.bank);
    registers.setBank(
      register,
      bank ?? row.fail(`use of undefined register class or register bank '${name.text}'`, name),
    );
  }
  const preferred = row.scalar("preferred-register");
  if (preferred && !registerClass) row.fail("preferred register can only be set for normal vregs", name);
  const read = (lexer: Lexer): Register => scope.register(lexer, "expected either a named or virtual register");
  const hint = preferred && scope.parseString(preferred, "register reference", read);
  const flags = row.scalars("flags").map((flag) => flag.text);
  scope.noteKeys(row, "registers", register);
  if (hint || flags.length > 0 || scope.fn.carried.get("registers", register))
    registers.notes.set(register, { hint, flags });
}

/** Once the body has been read, each virtual register must have a usable class, a bank or `_`. */
export function checkVirtualRegisters({ fn, file, virtuals }: Scope): void {
  const problems: Diagnostic[] = [];
  for (const { register, isDeclared, spelling, firstMention } of virtuals) {
    const registerClass = fn.registers.classOf(register);
    if (isDeclared && registerClass?.isAllocatable !== false) continue;
    const problem = registerClass ? `use non-allocatable class '${registerClass.name}' for` : "determine class/bank of";
    const message = `Cannot ${problem} virtual register ${spelling} in function '${fn.name}'`;
    problems.push({ severity: "error", message, range: file.range(firstMention) });
  }
  if (problems.length === 0) return;
  const [first, ...more] = problems.sort((a, b) => (a.message < b.message ? -1 : 1));
  throw new InputError(first.message, first.range, more);
}
