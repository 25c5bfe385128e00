// What the names and numbers in one function's text stand for.
import type { SourceFile, SourceRange } from "../../../support/source.ts";
import type { Block } from "../block.ts";
import type { CarriedKey, Place } from "../carried.ts";
import type { MachineFunction } from "../function.ts";
import type { IrFunction, IrGlobal, IrLocal, IrModule } from "../ir/module.ts";
import { subsetNotes } from "../module.ts";
import { NO_REGISTER, physicalRegister, type Register } from "../registers.ts";
import type { Fields } from "../yaml/fields.ts";
import type { ScalarNode } from "../yaml/read.ts";
import { Lexer } from "./lexer.ts";

const TYPE_SUFFIX = /\.((nx)?v\d+)?([ifp]\d+|bf16)$/;
const CAPITAL = /[A-Z]/;
const MAX_TYPE_SUFFIXES = 8;

/** The name, and each shorter one that it may be an overload of. Some names end like a type themselves. */
function withoutTypes(name: string): string[] {
  let rest = name;
  return [name, ...Array.from({ length: MAX_TYPE_SUFFIXES }, () => (rest = rest.replace(TYPE_SUFFIX, "")))];
}

/** Keys that a release has, but that mean nothing to the passes here. */
const UNINTERPRETED_KEYS = new Set(["framePointerPolicy", "calleeTypeIds", "prefetch-targets"]);

const declaredIntrinsics = new WeakMap<IrModule, ReadonlySet<string>>();

export interface VirtualName {
  readonly register: Register;
  /** Its number or name in the text, and where that first stands. */
  readonly spelling: string | number;
  readonly firstMention: number;
  /** It has been given a class, a bank or `_`. */
  isDeclared: boolean;
}

/** The methods that take a lexer read the reference at its token, and move past it. */
export class Scope {
  readonly fn: MachineFunction;
  readonly file: SourceFile;
  readonly blocks = new Map<number, Block>();
  /** By `virtualIndex`. */
  readonly virtuals: VirtualName[] = [];
  /** From the ids in the text to the indices in the function. */
  readonly stackObjects = new Map<number, number>();
  readonly fixedObjects = new Map<number, number>();
  readonly constants = new Map<number, number>();
  readonly jumpTables = new Map<number, number>();
  suppliesImplicits = false;
  readonly #namedVirtuals = new Map<string, VirtualName>();
  readonly #numberedVirtuals: (VirtualName | undefined)[] = [];

  constructor(fn: MachineFunction, file: SourceFile) {
    this.fn = fn;
    this.file = file;
  }

  /** For every mapping that is read: its keys may show the release, and those that the parser skips are kept. */
  noteKeys(fields: Fields, place: Place, row: number | string = 0): void {
    const { module, carried } = this.fn;
    let skipped: CarriedKey[] | undefined;
    let after: string | undefined;
    for (const key of fields.keys()) {
      const isKnown = fields.known.has(key);
      if (isKnown) module.dialect.sawKey(key);
      else if (place !== "machineFunctionInfo") this.noteUnknown(`key '${key}'`, fields.rangeOf(key));
      if (!isKnown || UNINTERPRETED_KEYS.has(key)) (skipped ??= []).push({ key, value: fields.verbatim(key), after });
      after = key;
    }
    if (skipped) carried.set(place, row, skipped);
  }

  noteUnknown(name: string, range: SourceRange): void {
    const { unknownNames } = this.fn.module;
    if (!unknownNames.has(name)) unknownNames.set(name, range);
  }

  /** With or without a suffix of types. */
  declaresIntrinsic(name: string): boolean {
    const { ir } = this.fn.module;
    let names = declaredIntrinsics.get(ir);
    if (!names) {
      const declared = Array.from(ir.globals.keys(), String).filter((each) => each.startsWith("llvm."));
      names = new Set(declared.flatMap(withoutTypes));
      declaredIntrinsics.set(ir, names);
    }
    return names.has(name);
  }

  /** Parses a YAML string, which must end where `read` stops. `what` names its content in the error. */
  parseString<Result>(node: ScalarNode, what: string, read: (lexer: Lexer) => Result): Result {
    const lexer = new Lexer(this.file, node);
    const result = read(lexer);
    lexer.expect("end", `expected end of string after the ${what}`);
    return result;
  }

  physicalIn(node: ScalarNode): Register {
    return this.parseString(node, "register reference", (lexer) => this.physical(lexer));
  }

  blockIn(node: ScalarNode): Block {
    return this.parseString(node, "machine basic block reference", (lexer) => this.block(lexer));
  }

  /** Registers are numbered afresh, in the order that they are first named. */
  virtual(spelling: string | number, at: number): VirtualName {
    const known = typeof spelling === "string" ? this.#namedVirtuals.get(spelling) : this.#numberedVirtuals[spelling];
    if (known) return known;
    const { registers } = this.fn;
    const created = { register: registers.create(), spelling, firstMention: at, isDeclared: false };
    this.virtuals.push(created);
    if (typeof spelling === "number") return (this.#numberedVirtuals[spelling] = created);
    this.#namedVirtuals.set(spelling, created);
    registers.notes.set(created.register, { name: spelling });
    return created;
  }

  register(lexer: Lexer, message: string): Register {
    const { kind } = lexer;
    if (kind === "virtual") return past(lexer, this.virtual(lexer.key, lexer.offset + lexer.start).register);
    if (kind === "physical") return this.physical(lexer);
    return lexer.takeWord("_") ? NO_REGISTER : lexer.fail(message);
  }

  physical(lexer: Lexer, message: string = "expected a named register"): Register {
    if (!lexer.is("physical")) lexer.fail(message);
    const id = lexer.name === "noreg" ? 0 : lookUp(lexer.name, this.fn.description.register)?.id;
    if (id === undefined) lexer.fail(`unknown register name '${lexer.name}'`, lexer.start, subsetNotes(this.fn.module));
    lexer.next();
    return physicalRegister(id);
  }

  block(lexer: Lexer): Block {
    if (!lexer.is("%bb")) lexer.fail("expected a machine basic block reference");
    const block = this.blocks.get(lexer.number) ?? lexer.fail(`use of undefined machine basic block #${lexer.number}`);
    if (lexer.name && lexer.name !== block.attributes.irBlock?.name) {
      lexer.fail(`the name of machine basic block #${lexer.number} isn't '${lexer.name}'`);
    }
    return past(lexer, block);
  }

  frameIndex(lexer: Lexer): number {
    const isFixed = lexer.is("%fixed-stack");
    if (!isFixed && !lexer.is("%stack")) lexer.fail("expected a stack object");
    const spelling = `${lexer.kind}.${lexer.number}`;
    const index = (isFixed ? this.fixedObjects : this.stackObjects).get(lexer.number);
    if (index === undefined) lexer.fail(`use of undefined ${isFixed ? "fixed " : ""}stack object '${spelling}'`);
    if (lexer.name && lexer.name !== this.fn.frame.object(index).alloca?.name) {
      lexer.fail(`the name of the stack object '${spelling}' isn't '${lexer.name}'`);
    }
    return past(lexer, index);
  }

  global(lexer: Lexer): IrGlobal {
    if (!lexer.is("global")) lexer.fail("expected a global value");
    const global = this.fn.module.ir.globals.get(lexer.key);
    return past(lexer, global ?? lexer.fail(`use of undefined global value '${lexer.spelling}'`));
  }

  irBlock(lexer: Lexer, message: string, owner: IrFunction = this.fn.ir): IrLocal {
    if (!lexer.is("%ir-block")) lexer.fail(message);
    return past(lexer, owner.blocks.get(lexer.key) ?? lexer.fail(`use of undefined IR block '${lexer.spelling}'`));
  }
}

/** Moves past the token that `result` was made from. */
export function past<Result>(lexer: Lexer, result: Result): Result {
  lexer.next();
  return result;
}

/** MIR spells these names in lower case, though the description also finds them by their .td spelling. */
export function lookUp<Row>(name: string, find: (name: string) => Row | undefined): Row | undefined {
  return CAPITAL.test(name) ? undefined : find(name);
}
