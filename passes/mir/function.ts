import { InputError } from "../../support/diagnostics.ts";
import type { SourceRange } from "../../support/source.ts";
import type { InstructionInfo, Register as RegisterInfo } from "../target/data.ts";
import type { TargetDescription } from "../target/description.ts";
import type { Opcode } from "../target/opcode-names.ts";
import type { Subtarget } from "../target/subtarget.ts";
import { Block } from "./block.ts";
import { CarriedKeys } from "./carried.ts";
import { ConstantPool } from "./constant-pool.ts";
import { Frame } from "./frame.ts";
import { Instruction, type InstructionDetails } from "./instruction.ts";
import type { DataLayout } from "./ir/data-layout.ts";
import type { MetadataTable } from "./ir/metadata.ts";
import type { IrFunction, IrGlobal } from "./ir/module.ts";
import type { HiddenKinds } from "./kinds/hidden.ts";
import type { MachineModule } from "./module.ts";
import { Observers } from "./observer.ts";
import { implicitDef, implicitUse, type Operand } from "./operands.ts";
import { RegisterTable } from "./register-table.ts";
import { physicalRegister, type Register } from "./registers.ts";
import type { YamlValue } from "./yaml/value.ts";

/** The flags of a function that MIR states, by their keys and in their order there. */
export const PROPERTIES = [
  "exposesReturnsTwice",
  "legalized",
  "regBankSelected",
  "selected",
  "failedISel",
  "tracksRegLiveness",
  "hasWinCFI",
  "noPhis",
  "isSSA",
  "noVRegs",
  "hasFakeUses",
  "callsEHReturn",
  "callsUnwindInit",
  "hasEHContTarget",
  "hasEHScopes",
  "hasEHFunclets",
  "isOutlined",
  "debugInstrRef",
  "failsVerification",
  "tracksDebugUserValues",
] as const;

/** Keys that older releases have in their place. */
export const FORMER_KEYS: Readonly<Partial<Record<Property, string>>> = { hasEHContTarget: "hasEHCatchret" };

/** Those that the parser works out when they are not stated. */
export const DERIVED_PROPERTIES: ReadonlySet<Property> = new Set(["noPhis", "isSSA", "noVRegs", "hasFakeUses"]);

export type Property = (typeof PROPERTIES)[number] | "tiedOperandsRewritten";

export interface CallSite {
  readonly forwardedArguments: readonly { readonly argument: number; readonly register: Register }[];
}

export type AnalysisName = "cse";

/** A result that the function keeps from pass to pass, for as long as each pass preserves it. */
export interface Analysis {
  /** What is wrong with it; empty if nothing is. The pass manager calls this. */
  verify?(): readonly string[];
  /** Called when it is dropped: the time to remove its observer. */
  release?(): void;
}

/** Made by `MachineModule.createFunction`. */
export class MachineFunction {
  readonly module: MachineModule;
  readonly name: string;
  readonly ir: IrFunction;
  readonly description: TargetDescription;
  readonly subtarget: Subtarget;
  /** Of its name in the input. */
  range: SourceRange | undefined;
  /** Lines to print as YAML comments after its name. */
  comments: readonly string[] = [];
  /** In bytes. */
  alignment: number = 1;
  readonly properties = new Set<Property>(["isSSA", "tracksRegLiveness"]);
  /** Add one to hear of every mutation from then on; delete it when done. */
  readonly observers = new Observers();
  readonly registers = new RegisterTable(this.observers);
  /** In layout order. The first is the entry. */
  readonly blocks: Block[] = [];
  readonly liveIns: { readonly physical: Register; readonly virtual?: Register }[] = [];
  calleeSavedRegisters: readonly Register[] | undefined;
  readonly frame: Frame;
  readonly constants: ConstantPool;
  readonly jumpTables: Block[][] = [];
  /** Such as `block-address`. */
  jumpTableKind: string | undefined;
  readonly callSites = new Map<Instruction, CallSite>();
  readonly calledGlobals = new Map<Instruction, { readonly callee: IrGlobal; readonly flags: number }>();
  /** The keys of `machineFunctionInfo` that the input gave or a pass has set. The target supplies the rest. */
  readonly targetInfo = new Map<string, YamlValue>();
  readonly debugValueSubstitutions: ReadonlyMap<string, number>[] = [];
  readonly carried = new CarriedKeys();
  /** The module's table, or one inside it if the function has `machineMetadataNodes`. */
  metadata: MetadataTable;
  readonly analyses = new Map<AnalysisName, Analysis>();
  /** Set while a pass runs on a typed function: see `withoutKinds`. */
  hiddenKinds: HiddenKinds | undefined;
  #instructionCount = 0;
  #blockCount = 0;

  constructor(module: MachineModule, ir: IrFunction, subtarget: Subtarget) {
    this.module = module;
    this.name = String(ir.name);
    this.ir = ir;
    this.description = module.target.description;
    this.subtarget = subtarget;
    this.metadata = module.ir.metadata;
    this.constants = new ConstantPool(module.ir.dataLayout.isBigEndian);
    this.frame = new Frame(module.conventions.stackAlignment?.(subtarget) ?? this.dataLayout.stackAlign ?? 16);
  }

  get dataLayout(): DataLayout {
    return this.module.ir.dataLayout;
  }

  /** Of the IR function: `minsize`, `"target-cpu"` and so on. Keywords map to "". */
  get attributes(): ReadonlyMap<string, string> {
    return this.ir.attributes;
  }

  /** One more than the highest `Instruction.id`. */
  get instructionIdLimit(): number {
    return this.#instructionCount;
  }

  /** In no block yet, and with just these operands: see `implicitOperands`. */
  create(opcode: Opcode, operands: readonly Operand[], details: InstructionDetails = {}): Instruction {
    return this.adopt(this.descriptorOf(opcode), operands.slice(), details);
  }

  /** Like `create`, but the instruction keeps the array, which nothing else may hold. */
  adopt(descriptor: InstructionInfo, operands: Operand[], details: InstructionDetails): Instruction {
    return new Instruction(this, this.#instructionCount++, descriptor, operands, details);
  }

  /** The implicit definitions and uses that an opcode's descriptor lists. */
  implicitOperands(opcode: Opcode): Operand[] {
    const { implicitDefs, implicitUses } = this.descriptorOf(opcode);
    if (implicitDefs.length + implicitUses.length === 0) return [];
    return [
      ...implicitDefs.map((name) => implicitDef(this.physical(name))),
      ...implicitUses.map((name) => implicitUse(this.physical(name))),
    ];
  }

  /** Placed right after `after`, or last. */
  createBlock(after?: Block): Block {
    const block = new Block(this, this.#blockCount++);
    this.blocks.splice(after ? this.blocks.indexOf(after) + 1 : this.blocks.length, 0, block);
    return block;
  }

  descriptorOf(opcode: Opcode): InstructionInfo {
    return this.description.instruction(opcode) ?? this.#lacks(`instruction '${opcode}'`);
  }

  /** By name: `X0` or `x0`. */
  physical(name: string): Register {
    return physicalRegister((this.description.register(name) ?? this.#lacks(`register '${name}'`)).id);
  }

  /** What the description says of a physical register. */
  describe(register: Register): RegisterInfo {
    return this.description.registerById(register)!;
  }

  /** The analysis that an earlier pass left, or a new one. */
  analysis<Result extends Analysis>(name: AnalysisName, compute: (fn: MachineFunction) => Result): Result {
    if (!this.analyses.has(name)) this.analyses.set(name, compute(this));
    return this.analyses.get(name) as Result;
  }

  #lacks(what: string): never {
    throw new InputError(`the description of ${this.description.name} has no ${what}`, this.range);
  }
}
