// Follows registers through each block, and notes what the block needs of those before it.

import { memoized } from "../../../support/memoized.ts";
import type { Register as RegisterInfo } from "../../target/data.ts";
import type { Block } from "../block.ts";
import { RegisterFlag } from "../flags.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import { isImplicit, type OperandOf, type RegisterOperand } from "../operands.ts";
import { FIRST_VIRTUAL, isPhysical, isVirtual, type Register } from "../registers.ts";
import type { ErrorReporter } from "./errors.ts";
import type { ReservedRegisters } from "./reserved.ts";
import { ValueFlow } from "./value-flow.ts";

type Mask = OperandOf<"registerMask" | "customRegisterMask">;

const partsOfRegister = new WeakMap<RegisterInfo, readonly Register[]>();

export class Liveness {
  /** Absent while no virtual register has been killed, or read outside the block that defines it. */
  flow: ValueFlow | undefined;
  readonly #fn: MachineFunction;
  readonly #errors: ErrorReporter;
  readonly #reserved: ReservedRegisters;
  /** Callee-saved registers are live without a mention once the frame is laid out, and only C++ knows them. */
  readonly #knowsPhysical: boolean;
  readonly #livePhysical = new Set<Register>();
  /** By virtual register, the block in which a definition has made it live. */
  readonly #liveIn: (Block | undefined)[];
  readonly #preservedBy = memoized((mask: string) => new Set(this.#fn.description.registerMask(mask)?.preserved));
  /** These take effect together, at the end of the bundle. */
  readonly #pending: RegisterOperand[] = [];
  #pendingCount = 0;
  /** Something in the bundle is killed, dead or clobbered. */
  #endsLives = false;
  readonly #masks: Mask[] = [];
  #liveOut: Map<Block, ReadonlySet<Register>> | undefined;
  #block!: Block;

  constructor(errors: ErrorReporter, reserved: ReservedRegisters) {
    this.#fn = errors.fn;
    this.#errors = errors;
    this.#reserved = reserved;
    this.#knowsPhysical = reserved.areKnown && !this.#fn.frame.info.isCalleeSavedInfoValid;
    this.#liveIn = new Array<Block | undefined>(this.#fn.registers.count);
  }

  enter(block: Block): void {
    this.#block = block;
    if (this.#livePhysical.size > 0) this.#livePhysical.clear();
    for (const { register } of block.liveIns) if (register) this.#setLive(register, true);
  }

  leave(): void {
    const isAskedFor = this.#block.edges.some(({ to }) => to.liveIns.length > 0);
    if (isAskedFor) (this.#liveOut ??= new Map()).set(this.#block, new Set(this.#livePhysical));
  }

  /** As in LLVM, only for registers that stand alone and are never allocated, such as the flags. */
  verifyLiveIns(): void {
    if (!this.#knowsPhysical) return;
    for (const block of this.#fn.blocks) {
      if (block.predecessors.length === 0) continue;
      for (const { register } of block.liveIns) {
        const lacking = block.predecessors.filter((before) => !this.#liveOut?.get(before)?.has(register));
        if (!register || lacking.length === 0 || !this.#standsAlone(register)) continue;
        for (const before of lacking) {
          const detail = `${this.#fn.describe(register).name} not found to be live out from %bb.${before.number}`;
          this.#errors.inBlock(block, "Live in register not found to be live out from predecessor.", detail);
        }
      }
    }
  }

  #standsAlone(register: Register): boolean {
    if (this.#reserved.has(register) || this.#reserved.isAllocatable(register)) return false;
    const { description } = this.#fn;
    const info = this.#fn.describe(register);
    return !description.registers.some((other) => other !== info && description.overlap(other, info));
  }

  visit(instruction: Instruction, index: number, operand: RegisterOperand): void {
    const { register, isDef, flags, subRegister } = operand;
    const virtualIndex = register - FIRST_VIRTUAL;
    const reads = (!isDef || subRegister !== 0) && !(flags & (RegisterFlag.Undef | RegisterFlag.Internal));
    if (reads && (virtualIndex < 0 || this.#liveIn[virtualIndex] !== this.#block)) {
      const problem = this.#problemWithRead(instruction, register);
      if (problem) this.#errors.atOperand(instruction, index, problem);
    }
    if (!isDef && !(reads && flags & RegisterFlag.Killed)) return;
    this.#pending[this.#pendingCount++] = operand;
    if (!isDef || flags & RegisterFlag.Dead) this.#endsLives = true;
    if (isDef && virtualIndex >= 0 && this.#fn.registers.defCount(register) > 1 && this.#fn.properties.has("isSSA")) {
      this.#errors.atOperand(instruction, index, "Multiple virtual register defs in SSA form");
    }
  }

  clobber(mask: Mask): void {
    this.#masks.push(mask);
    this.#endsLives = true;
  }

  endBundle(): void {
    if (this.#endsLives) this.#endLives();
    for (let index = this.#pendingCount - 1; index >= 0; index--) {
      const { register, isDef, flags } = this.#pending[index];
      if (isDef && !(flags & RegisterFlag.Dead)) this.#setLive(register, true);
    }
    this.#pendingCount = 0;
  }

  #endLives(): void {
    for (const { register, isDef, flags } of this.#pending.slice(0, this.#pendingCount)) {
      if (!isDef && isVirtual(register)) this.#neededFlow().noteKill(register, this.#block);
      if (!isDef || flags & RegisterFlag.Dead) this.#setLive(register, false);
    }
    for (const mask of this.#masks.splice(0)) {
      for (const register of this.#livePhysical)
        if (!this.#preserves(mask, register)) this.#livePhysical.delete(register);
    }
    this.#endsLives = false;
  }

  #neededFlow(): ValueFlow {
    return (this.flow ??= new ValueFlow(this.#errors));
  }

  /** Of a register that no definition in the block has made live, or a physical one. */
  #problemWithRead(instruction: Instruction, register: Register): string | undefined {
    if (!isVirtual(register)) {
      return this.#isDefined(instruction, register) ? undefined : "Using an undefined physical register";
    }
    if (!this.#fn.registers.def(register)) return "Reading virtual register without a def";
    if (this.flow?.isKilledIn(register, this.#block)) return "Using a killed virtual register";
    if (!instruction.isPhi) this.#neededFlow().needAtStart(register, this.#block);
    return undefined;
  }

  /** One live sub-register is enough. So is an implicit operand that covers the register, as that is checked itself. */
  #isDefined({ operands }: Instruction, register: Register): boolean {
    if (!this.#knowsPhysical || this.#livePhysical.has(register) || this.#reserved.has(register)) return true;
    if (this.#partsOf(register).some((part) => this.#livePhysical.has(part))) return true;
    const { units } = this.#fn.describe(register);
    return operands.some((other) => {
      if (other.kind !== "register" || !isImplicit(other) || !isPhysical(other.register)) return false;
      const covered = this.#fn.describe(other.register).units;
      return other.register !== register && units.every((unit) => covered.includes(unit));
    });
  }

  #setLive(register: Register, isLive: boolean): void {
    if (register >= FIRST_VIRTUAL) {
      this.#liveIn[register - FIRST_VIRTUAL] = isLive ? this.#block : undefined;
      (isLive ? this.flow : this.#neededFlow())?.noteState(register, this.#block, isLive);
    } else if (this.#knowsPhysical) {
      for (const part of this.#partsOf(register)) {
        if (isLive) this.#livePhysical.add(part);
        else this.#livePhysical.delete(part);
      }
    }
  }

  /** The register itself too. */
  #partsOf(register: Register): readonly Register[] {
    const info = this.#fn.describe(register);
    let parts = partsOfRegister.get(info);
    if (!parts) {
      const names = Object.values(info.subRegisters);
      partsOfRegister.set(info, (parts = [register, ...names.map((name) => this.#fn.physical(name))]));
    }
    return parts;
  }

  #preserves(mask: Mask, register: Register): boolean {
    if (mask.kind === "customRegisterMask") return mask.preserved.includes(register);
    return this.#preservedBy(mask.name).has(this.#fn.describe(register).name);
  }
}
