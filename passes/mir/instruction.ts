import type { InstructionInfo } from "../target/data.ts";
import { canonicalOpcode, type Opcode } from "../target/opcode-names.ts";
import type { Block } from "./block.ts";
import { RegisterFlag } from "./flags.ts";
import type { MachineFunction } from "./function.ts";
import type { IrGlobal, Metadata } from "./ir/module.ts";
import type { MemoryOperand } from "./memory.ts";
import type { ChangeCause } from "./observer.ts";
import { isImplicit, type Operand, type OperandOf, shared } from "./operands.ts";
import type { Register } from "./registers.ts";

/** What few instructions have. */
export interface Annotations {
  readonly preSymbol?: string;
  readonly postSymbol?: string;
  readonly heapAllocMarker?: Metadata;
  readonly pcSections?: Metadata;
  readonly mmra?: Metadata;
  readonly cfiType?: number;
  readonly deactivationSymbol?: IrGlobal;
  readonly debugNumber?: number;
}

export interface InstructionDetails {
  /** Bits of `Flag`. */
  readonly flags?: number;
  readonly memory?: readonly MemoryOperand[];
  readonly debugLocation?: Metadata;
  readonly annotations?: Annotations;
}

/** Small, so that the numbers of a long block need no box. */
const ORDER_GAP = 2 ** 10;
const NO_MEMORY: readonly MemoryOperand[] = [];
const DEBUG_OPCODES = new Set(["DBG_VALUE", "DBG_VALUE_LIST", "DBG_INSTR_REF", "DBG_PHI", "DBG_LABEL"]);

/** The fields are read so often that getters would show in a profile. Only the methods below write them. */
type Editable = { -readonly [Field in keyof Instruction]: Instruction[Field] };

/** Made by `MachineFunction.create`. While it is in a block, every edit is told to the function's observers. */
export class Instruction {
  readonly fn: MachineFunction;
  /** Unique in the function, rising in order of creation: the index for side tables. */
  readonly id: number;
  readonly descriptor!: InstructionInfo;
  /** For a renamed opcode, its first name. `descriptor.name` is how it prints. */
  readonly opcode!: Opcode;
  readonly isDebug!: boolean;
  /** An edit replaces the array, so one taken earlier stays as it was. */
  readonly operands: readonly Operand[];
  /** Bits of `Flag`. */
  readonly flags: number;
  readonly memory: readonly MemoryOperand[];
  readonly debugLocation: Metadata | undefined;
  readonly annotations: Annotations | undefined;
  /** Absent before it is inserted and after it is erased. */
  readonly block: Block | undefined;
  readonly previous: Instruction | undefined;
  readonly next: Instruction | undefined;
  /** While it is in a block, its row of sites in the use lists, which is parallel to the operands. */
  #row = 0;
  #openChanges = 0;
  /** Rises along the block, with gaps. */
  #order = 0;

  constructor(
    fn: MachineFunction,
    id: number,
    descriptor: InstructionInfo,
    operands: Operand[],
    more: InstructionDetails,
  ) {
    this.fn = fn;
    this.id = id;
    this.#describe(descriptor);
    this.operands = operands.map((operand, index) => this.#conforming(operand, index));
    this.flags = more.flags ?? 0;
    this.memory = more.memory ?? NO_MEMORY;
    this.debugLocation = more.debugLocation;
    this.annotations = more.annotations;
  }

  get isPhi(): boolean {
    return this.opcode === "G_PHI" || this.opcode === "PHI";
  }

  get isGeneric(): boolean {
    return this.descriptor.flags.isPreISelOpcode === true;
  }

  get isTerminator(): boolean {
    return this.descriptor.flags.isTerminator === true;
  }

  /** How many explicit definitions lead the operands. */
  get defCount(): number {
    let count = this.descriptor.defCount;
    if (!this.descriptor.flags.isVariadic) return count;
    for (; count < this.operands.length; count++) {
      const operand = this.operands[count];
      if (operand.kind !== "register" || !operand.isDef || isImplicit(operand)) break;
    }
    return count;
  }

  /** How many operands come before the implicit ones. */
  get explicitCount(): number {
    let count = this.descriptor.operands.length;
    if (!this.descriptor.flags.isVariadic) return count;
    while (count < this.operands.length && !isImplicit(this.operands[count])) count++;
    return count;
  }

  /** The operand, which must be of that kind. */
  operand<Kind extends Operand["kind"]>(index: number, kind: Kind): OperandOf<Kind> {
    const operand: Operand | undefined = this.operands[index];
    if (operand?.kind !== kind) throw new OperandKindError(this, index, kind);
    return operand as OperandOf<Kind>;
  }

  register(index: number): Register {
    const operand: Operand | undefined = this.operands[index];
    if (operand?.kind !== "register") throw new OperandKindError(this, index, "register");
    return operand.register;
  }

  /** For a use that is tied to a definition, that definition's index. */
  tiedDef(index: number): number | undefined {
    const operand = this.operands[index];
    if (operand.kind !== "register" || operand.isDef) return undefined;
    return operand.tiedDef ?? (isImplicit(operand) ? undefined : this.descriptor.operands[index]?.tiedTo);
  }

  /** Both must be in one block. Takes constant time. */
  comesBefore(other: Instruction): boolean {
    return this.#order < other.#order;
  }

  /** Groups several edits, so that observers hear one `changing` and one `changed`. */
  change(edit: () => void): void {
    this.beginChange("instruction");
    try {
      edit();
    } finally {
      this.endChange("instruction");
    }
  }

  /** Leaves the operands alone: see `MachineFunction.implicitOperands`. */
  setOpcode(opcode: Opcode): void {
    const descriptor = this.fn.descriptorOf(opcode);
    this.change(() => this.#describe(descriptor));
  }

  setOperand(index: number, operand: Operand): void {
    const old = this.operands[index];
    this.beginChange("instruction");
    (this as Editable).operands = this.operands.with(index, shared(operand));
    if (this.block && !sameSite(old, operand)) {
      this.fn.registers.useLists.unlink(this.#row, index);
      this.#link(index);
    }
    this.endChange("instruction");
  }

  /** Keeps the operand's flags. */
  setRegister(index: number, register: Register): void {
    const operand = this.operand(index, "register");
    if (operand.register === register) return;
    this.setOperand(index, { ...operand, register, flags: operand.flags & ~RegisterFlag.Renamable });
  }

  /** An explicit operand goes before the implicit ones. */
  addOperand(operand: Operand): void {
    let index = this.operands.length;
    if (!isImplicit(operand)) while (index > 0 && isImplicit(this.operands[index - 1])) index--;
    this.spliceOperands(index, 0, [this.#conforming(operand, index)]);
  }

  /** An operand that keeps both its index and its register keeps its place in the register's use list. */
  spliceOperands(start: number, count: number, added: readonly Operand[]): void {
    this.change(() => {
      const old = this.operands;
      const end = Math.min(start + count, old.length);
      (this as Editable).operands = old.slice(0, start).concat(added, old.slice(end));
      if (!this.block) return;
      const { useLists } = this.fn.registers;
      const stays = (index: number): boolean => index < end && sameSite(old[index], added[index - start]);
      for (let index = start; index < end; index++) if (!stays(index)) useLists.unlink(this.#row, index);
      this.#row = useLists.shift(this.#row, end, old.length, added.length - (end - start));
      for (let index = start; index < start + added.length; index++) if (!stays(index)) this.#link(index);
    });
  }

  setFlags(flags: number): void {
    if (flags !== this.flags) this.change(() => ((this as Editable).flags = flags));
  }

  setMemory(memory: readonly MemoryOperand[]): void {
    this.change(() => ((this as Editable).memory = memory));
  }

  setDebugLocation(location: Metadata | undefined): void {
    if (location !== this.debugLocation) this.change(() => ((this as Editable).debugLocation = location));
  }

  /** Puts it in `block` ahead of `before`, or last. If it is in a block already it moves, and use lists keep their order. */
  insertInto(block: Block, before?: Instruction): void {
    if (before && before.block !== block) throw new Error(`the place for ${this.opcode} is not in its block`);
    if (!this.block) {
      this.#attach(block, before);
      this.#row = this.fn.registers.useLists.enter(this);
      for (let index = 0; index < this.operands.length; index++) this.#link(index);
      this.fn.observers.created(this);
    } else if (before !== this) {
      this.beginChange("position");
      this.#detach(this.block);
      this.#attach(block, before);
      this.endChange("position");
    }
  }

  /** Its operands stay readable, and it may be inserted again. */
  erase(): void {
    if (!this.block) throw new Error(`${this.opcode} is erased twice`);
    this.fn.observers.erasing(this);
    this.fn.registers.useLists.leave(this, this.#row);
    this.#detach(this.block);
  }

  /** For the register table. Passes use `change`. */
  beginChange(cause: ChangeCause): void {
    if (this.#openChanges++ === 0 && this.block) this.fn.observers.changing(this, cause);
  }

  endChange(cause: ChangeCause): void {
    if (--this.#openChanges === 0 && this.block) this.fn.observers.changed(this, cause);
  }

  #describe(descriptor: InstructionInfo): void {
    const { name } = descriptor;
    (this as Editable).descriptor = descriptor;
    (this as Editable).opcode = canonicalOpcode(name);
    (this as Editable).isDebug = DEBUG_OPCODES.has(name);
  }

  #link(index: number): void {
    const operand = this.operands[index];
    if (operand.kind === "register") this.fn.registers.link(this, this.#row, index, operand);
  }

  #attach(block: Block, before: Instruction | undefined): void {
    const after = before ? before.previous : block.ends.last;
    (this as Editable).block = block;
    (this as Editable).previous = after;
    (this as Editable).next = before;
    if (after) (after as Editable).next = this;
    else block.ends.first = this;
    if (before) (before as Editable).previous = this;
    else block.ends.last = this;
    this.#number(after ? after.#order : 0);
  }

  /** Spreads out the next few instructions, as few as leave room (Dietz and Sleator's order maintenance). */
  #number(floor: number): void {
    let count = 1;
    let bound = this.next;
    for (; bound && bound.#order - floor <= (count + 1) * (count + 1); bound = bound.next) count++;
    const step = bound ? Math.floor((bound.#order - floor) / (count + 1)) : ORDER_GAP;
    this.#order = floor + step;
    for (let at = this.next; at && at !== bound; at = at.next) at.#order = at.previous!.#order + step;
  }

  #detach(block: Block): void {
    if (this.previous) (this.previous as Editable).next = this.next;
    else block.ends.first = this.next;
    if (this.next) (this.next as Editable).previous = this.previous;
    else block.ends.last = this.previous;
    (this as Editable).block = (this as Editable).previous = (this as Editable).next = undefined;
  }

  /** Adds the flags that the descriptor implies. */
  #conforming(operand: Operand, index: number): Operand {
    if (operand.kind !== "register") return operand;
    let { flags } = operand;
    if (this.descriptor.operands[index]?.isEarlyClobber && !isImplicit(operand)) flags |= RegisterFlag.EarlyClobber;
    if (!operand.isDef && this.isDebug) flags |= RegisterFlag.Debug;
    return flags === operand.flags ? shared(operand) : { ...operand, flags };
  }
}

function sameSite(old: Operand, added: Operand | undefined): boolean {
  if (old.kind !== "register" || added?.kind !== "register") return false;
  return old.register === added.register && old.isDef === added.isDef;
}

/** The verifier, like LLVM's, lets some operands of the wrong kind through. The pass that meets one fails. */
export class OperandKindError extends Error {
  readonly instruction: Instruction;

  constructor(instruction: Instruction, index: number, kind: Operand["kind"]) {
    super(`operand ${index} of ${instruction.opcode} is not of kind '${kind}'`);
    this.instruction = instruction;
  }
}
