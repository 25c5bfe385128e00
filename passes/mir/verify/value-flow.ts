// Virtual registers between blocks: the inputs of phis, and definitions that must reach their uses on every path.
import type { Block } from "../block.ts";
import { RegisterFlag } from "../flags.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { showBlock } from "../print/operands.ts";
import { isVirtual, type Register, virtualIndex } from "../registers.ts";
import { Dominators } from "./dominators.ts";
import type { ErrorReporter } from "./errors.ts";

const NOT_ON_PHIS = RegisterFlag.Implicit | RegisterFlag.Internal | RegisterFlag.EarlyClobber | RegisterFlag.Debug;

type BlocksByRegister = Map<Register, Set<Block>>;

/** A register with one definition and no kill, which is the usual one, costs a dominance query and no walk. */
export class ValueFlow {
  readonly #fn: MachineFunction;
  readonly #errors: ErrorReporter;
  readonly #dominators: Dominators;
  readonly #killedIn: BlocksByRegister = new Map();
  /** The blocks whose last mention of a register is a kill or a dead definition. */
  readonly #deadAfter: BlocksByRegister = new Map();
  readonly #neededAtStart = new Map<Register, Block[]>();
  readonly #neededAtEnd = new Map<Register, Block[]>();

  constructor(errors: ErrorReporter) {
    this.#fn = errors.fn;
    this.#errors = errors;
    this.#dominators = new Dominators(errors.fn.blocks[0]);
  }

  noteKill(register: Register, block: Block): void {
    add(this.#killedIn, register, block);
  }

  noteState(register: Register, block: Block, isLive: boolean): void {
    if (!isLive) add(this.#deadAfter, register, block);
    else if (this.#deadAfter.size > 0) this.#deadAfter.get(register)?.delete(block);
  }

  isKilledIn(register: Register, block: Block): boolean {
    return this.#killedIn.get(register)?.has(block) ?? false;
  }

  needAtStart(register: Register, block: Block): void {
    append(this.#neededAtStart, register, block);
  }

  /** Once every block has been followed. */
  verify(): void {
    for (const block of this.#fn.blocks)
      for (let phi = block.first; phi?.isPhi; phi = phi.next) this.#verifyPhi(phi, block);
    if (this.#neededAtStart.size + this.#neededAtEnd.size === 0) return;
    const registers = new Set([...this.#neededAtStart.keys(), ...this.#neededAtEnd.keys()]);
    for (const register of [...registers].filter((each) => !this.#reachesUses(each))) {
      const detail = `- v. register: %${virtualIndex(register)}`;
      this.#errors.inFunction("Virtual register defs don't dominate all uses.", detail);
    }
  }

  #verifyPhi(phi: Instruction, block: Block): void {
    const { operands } = phi;
    const report = (index: number, message: string): void => this.#errors.atOperand(phi, index, message);
    const result = operands.at(0);
    if (!result) return;
    if (result.kind !== "register" || !result.isDef)
      return report(0, "Expected first PHI operand to be a register def");
    if (result.flags & NOT_ON_PHIS) report(0, "Unexpected flag on PHI operand");
    if (!isVirtual(result.register)) report(0, "Expected first PHI operand to be a virtual register");
    const isReachable = this.#dominators.isReachable(block);
    const covered = new Set<Block>();
    for (let index = 1; index < operands.length; index += 2) {
      const value = operands[index];
      const source = operands.at(index + 1);
      if (value.kind !== "register") {
        report(index, "Expected PHI operand to be a register");
        continue;
      }
      if (value.flags & NOT_ON_PHIS || value.tiedDef !== undefined) report(index, "Unexpected flag on PHI operand");
      if (source?.kind !== "block") {
        report(source ? index + 1 : index, "Expected PHI operand to be a basic block");
        continue;
      }
      const isUndef = (value.flags & RegisterFlag.Undef) !== 0;
      if (!isUndef && isVirtual(value.register)) append(this.#neededAtEnd, value.register, source.block);
      covered.add(source.block);
      if (!source.block.leadsTo(block)) report(index + 1, "PHI input is not a predecessor block");
      else if (isReachable && !isUndef && !this.#mayBeLiveAfter(value.register, source.block)) {
        report(index, "PHI operand is not live-out from predecessor");
      }
    }
    for (const before of isReachable ? block.predecessors : []) {
      if (covered.has(before)) continue;
      this.#errors.at(phi, "Missing PHI operand", `${showBlock(before)} is a predecessor according to the CFG.`);
    }
  }

  /** The block of a register's only definition, unless flags end its life somewhere. */
  #onlyDefiningBlock(register: Register): Block | undefined {
    const { registers } = this.#fn;
    const isPlain = registers.defCount(register) === 1 && !this.#deadAfter.has(register) && this.#tracksLiveness;
    return isPlain ? registers.def(register)?.block : undefined;
  }

  get #tracksLiveness(): boolean {
    return this.#fn.properties.has("tracksRegLiveness");
  }

  /** The blocks that define it and leave it live. */
  #sources(register: Register): Set<Block> {
    const blocks = this.#tracksLiveness
      ? Array.from(this.#fn.registers.defs(register), (site) => site.instruction.block!)
      : [];
    return new Set(blocks.filter((block) => !this.#deadAfter.get(register)?.has(block)));
  }

  /** On some path. */
  #mayBeLiveAfter(register: Register, block: Block): boolean {
    if (!isVirtual(register) || !this.#dominators.isReachable(block)) return true;
    const home = this.#onlyDefiningBlock(register);
    if (home && this.#dominators.dominates(home, block)) return true;
    const sources = this.#sources(register);
    const visited = new Set([block]);
    for (const each of visited) {
      if (sources.has(each)) return true;
      if (this.isKilledIn(register, each)) continue;
      for (const before of each.predecessors) if (this.#dominators.isReachable(before)) visited.add(before);
    }
    return false;
  }

  /** On every path. Reports each block that kills it on the way. */
  #reachesUses(register: Register): boolean {
    const starts = this.#neededAtStart.get(register) ?? [];
    const ends = this.#neededAtEnd.get(register) ?? [];
    const home = this.#onlyDefiningBlock(register);
    if (home) {
      const isAfterHome = (block: Block): boolean => this.#dominators.dominates(home, block);
      const startsAfterHome = (block: Block): boolean =>
        block === home || block === this.#fn.blocks[0] ? block.predecessors.every(isAfterHome) : isAfterHome(block);
      return starts.every(startsAfterHome) && ends.every(isAfterHome);
    }
    const sources = this.#sources(register);
    const lacking = new Set(
      [...ends, ...starts.flatMap((block) => block.predecessors)].filter((block) => !sources.has(block)),
    );
    for (const block of lacking) {
      for (const before of block.predecessors) if (!sources.has(before)) lacking.add(before);
      if (!this.isKilledIn(register, block)) continue;
      const detail = `Virtual register %${virtualIndex(register)} is used after the block.`;
      this.#errors.inBlock(block, "Virtual register killed in block, but needed live out.", detail);
    }
    return !lacking.has(this.#fn.blocks[0]);
  }
}

function add(table: BlocksByRegister, register: Register, block: Block): void {
  const blocks = table.get(register);
  if (blocks) blocks.add(block);
  else table.set(register, new Set([block]));
}

function append(table: Map<Register, Block[]>, register: Register, block: Block): void {
  const blocks = table.get(register);
  if (!blocks) table.set(register, [block]);
  else if (blocks.at(-1) !== block) blocks.push(block);
}
