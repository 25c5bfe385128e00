// The table of instructions that may be reused. It observes the function, so no mutation can leave it stale.
import type { Block } from "../block.ts";
import type { Analysis, MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import type { Observer } from "../observer.ts";
import type { Operand } from "../operands.ts";
import { showInstruction } from "../print/instruction.ts";
import type { RegisterAttributes } from "../register-table.ts";
import type { Register } from "../registers.ts";

const CONSTANTS = ["G_CONSTANT", "G_FCONSTANT", "G_IMPLICIT_DEF"];
// biome-ignore format: one row per family
const SCOPES = {
  constants: new Set(CONSTANTS),
  all: new Set([
    ...CONSTANTS,
    "G_ADD", "G_SUB", "G_MUL", "G_SDIV", "G_UDIV", "G_SREM", "G_UREM", "G_PTR_ADD", "G_SELECT",
    "G_AND", "G_OR", "G_XOR", "G_SHL", "G_LSHR", "G_ASHR",
    "G_ANYEXT", "G_SEXT", "G_ZEXT", "G_TRUNC", "G_SEXT_INREG",
    "G_UNMERGE_VALUES", "G_EXTRACT", "G_BUILD_VECTOR", "G_BUILD_VECTOR_TRUNC",
    "G_FADD", "G_FSUB", "G_FMUL", "G_FDIV", "G_FABS", "G_FMINNUM", "G_FMAXNUM", "G_FMINNUM_IEEE", "G_FMAXNUM_IEEE",
  ]),
};

export type CseScope = keyof typeof SCOPES;

/** What an instruction computes, whichever registers receive it. */
export interface Computation {
  readonly block: Block;
  readonly opcode: string;
  readonly flags: number;
  readonly results: readonly RegisterAttributes[];
  readonly sources: readonly Operand[];
}

/** The function's table, which lasts for as long as passes preserve "cse". Without optimization it holds only constants. */
export function cseTableOf(fn: MachineFunction, optLevel: number): CseTable {
  return fn.analysis("cse", () => new CseTable(fn, optLevel === 0 ? "constants" : "all"));
}

export class CseTable implements Observer, Analysis {
  readonly #fn: MachineFunction;
  readonly #opcodes: ReadonlySet<string>;
  readonly #byKey = new Map<string, Instruction>();
  readonly #keys = new Map<Instruction, string>();
  /** Made or changed since the last question. Their keys are worked out only when one is asked. */
  readonly #pending = new Set<Instruction>();
  /** Left out on purpose, until they next change: repeats of an entry, and those given to `withhold`. */
  readonly #withheld = new Set<Instruction>();

  constructor(fn: MachineFunction, scope: CseScope) {
    this.#fn = fn;
    this.#opcodes = SCOPES[scope];
    for (const instruction of this.#candidates()) this.#enter(instruction);
    fn.observers.add(this);
  }

  covers(opcode: string): boolean {
    return this.#opcodes.has(opcode);
  }

  find(computation: Computation): Instruction | undefined {
    this.settle();
    return this.#byKey.get(this.#keyOf(computation));
  }

  /** Enters what is pending. Of two that compute the same, the later to change is kept, as in LLVM. */
  settle(): void {
    if (this.#pending.size === 0) return;
    for (const instruction of [...this.#pending].reverse()) this.#enter(instruction);
    this.#pending.clear();
  }

  withhold(instruction: Instruction): void {
    this.erasing(instruction);
    this.#withheld.add(instruction);
  }

  created(instruction: Instruction): void {
    if (this.covers(instruction.opcode)) this.#pending.add(instruction);
  }

  erasing(instruction: Instruction): void {
    const key = this.#keys.get(instruction);
    if (key !== undefined) this.#byKey.delete(key);
    this.#keys.delete(instruction);
    this.#pending.delete(instruction);
    this.#withheld.delete(instruction);
  }

  changing(instruction: Instruction): void {
    this.erasing(instruction);
  }

  changed(instruction: Instruction): void {
    this.created(instruction);
  }

  release(): void {
    this.#fn.observers.delete(this);
  }

  /** Compares the table with the function. It changes nothing, so verifying cannot alter what a later pass builds. */
  verify(): string[] {
    const problems: string[] = [];
    const report = (kind: string, instruction: Instruction): void => {
      problems.push(
        `${kind} CSE entry: ${instruction.block ? showInstruction(instruction) : `an erased ${instruction.opcode}`}`,
      );
    };
    const current = new Set<string>();
    for (const [instruction, entered] of this.#keys) {
      const key =
        instruction.block && this.covers(instruction.opcode) ? this.#keyOfInstruction(instruction) : undefined;
      if (key !== entered) report("stale", instruction);
      if (key === undefined) continue;
      if (current.has(key)) report("duplicate", instruction);
      current.add(key);
    }
    for (const instruction of this.#pending) if (!instruction.block) report("stale", instruction);
    for (const instruction of this.#candidates()) {
      const isAccountedFor =
        this.#keys.has(instruction) || this.#pending.has(instruction) || this.#withheld.has(instruction);
      if (!isAccountedFor) report("missing", instruction);
    }
    return problems;
  }

  #candidates(): Instruction[] {
    return this.#fn.blocks.flatMap((block) => block.instructions().filter(({ opcode }) => this.covers(opcode)));
  }

  #enter(instruction: Instruction): void {
    const key = this.#keyOfInstruction(instruction);
    if (this.#byKey.has(key)) {
      this.#withheld.add(instruction);
      return;
    }
    this.#byKey.set(key, instruction);
    this.#keys.set(instruction, key);
  }

  #keyOfInstruction(instruction: Instruction): string {
    const { opcode, flags, operands, defCount } = instruction;
    const results = operands.slice(0, defCount).map((_, index) => attributesOf(this.#fn, instruction.register(index)));
    return this.#keyOf({ block: instruction.block!, opcode, flags, results, sources: operands.slice(defCount) });
  }

  #keyOf({ block, opcode, flags, results, sources }: Computation): string {
    let key = `${block.number} ${opcode} ${flags}`;
    for (const result of results) key += ` ${keyOfAttributes(result)}`;
    for (const source of sources) key += `,${this.#keyOfOperand(source)}`;
    return key;
  }

  #keyOfOperand(operand: Operand): string {
    switch (operand.kind) {
      case "register":
        return `%${operand.register}:${keyOfAttributes(attributesOf(this.#fn, operand.register))}`;
      case "immediate":
        return `${operand.value}`;
      case "integer":
        return `i${operand.bits} ${operand.value}`;
      case "float":
        return `${operand.format} ${operand.pattern}`;
      default:
        // No opcode in scope takes such an operand; the verifier says so.
        return operand.kind;
    }
  }
}

export function attributesOf({ registers }: MachineFunction, register: Register): RegisterAttributes {
  return {
    type: registers.typeOf(register),
    registerClass: registers.classOf(register),
    bank: registers.bankOf(register),
  };
}

function keyOfAttributes({ type, registerClass, bank }: RegisterAttributes): string {
  return `${type?.id ?? ""}${registerClass ? `c${registerClass.id}` : bank ? `b${bank.id}` : ""}`;
}
