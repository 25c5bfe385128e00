// A target description as plain data: what the cache stores. Passes ask `TargetDescription` instead.
import type { Opcode } from "./opcode-names.ts";

/** One value for all hardware modes, or one for each mode by its index. Mode 0 is the default. */
export type ByMode<T> = readonly T[];

export function inMode<T>(values: ByMode<T>, mode: number): T {
  return values[mode] ?? values[0];
}

export interface HardwareMode {
  readonly name: string;
  /** A feature string that must hold, such as "+64bit". Where it is empty, `condition` decides. */
  readonly features: string;
  /** Its Predicates, as one C++ expression. */
  readonly condition: string;
}

/** A ValueType record. Sizes are in bits, and the least ones if it is scalable. */
export interface ValueType {
  readonly name: string;
  readonly size: number;
  /** Of the elements, for a vector. */
  readonly kind: "integer" | "float" | "other";
  readonly vector?: { readonly count: number; readonly element: string; readonly scalable: boolean };
}

export interface SubRegisterIndex {
  /** Counts from 1 in LLVM's order: the immediate that INSERT_SUBREG and its kin carry. */
  readonly id: number;
  readonly name: string;
  /** In bits, or -1 if unknown. */
  readonly size: ByMode<number>;
  readonly offset: ByMode<number>;
  /** For each index that can follow this one, the index of the two together. */
  readonly composed: Readonly<Record<string, string>>;
}

export interface Register {
  /** Counts from 1 in LLVM's order. */
  readonly id: number;
  /** The record's name, `X0`. MIR writes it in lower case. */
  readonly name: string;
  readonly asmName: string;
  readonly encoding: number;
  readonly isConstant: boolean;
  /** Register names by sub-register index, indirect ones included. */
  readonly subRegisters: Readonly<Record<string, string>>;
  /** Two registers overlap if they share a unit. */
  readonly units: readonly number[];
  /** Ids in rising order of the classes that hold it. */
  readonly classes: readonly number[];
  readonly dwarfNumbers: readonly number[];
}

export interface RegisterClass {
  /** Counts from 0 in LLVM's order, in which a class comes before its subclasses. */
  readonly id: number;
  /** `GPR32`. MIR writes it in lower case. */
  readonly name: string;
  /** Register names, in allocation order. */
  readonly members: readonly string[];
  /** In bits. */
  readonly size: ByMode<number>;
  readonly spillSize: ByMode<number>;
  readonly spillAlignment: ByMode<number>;
  /** Names of value types. */
  readonly valueTypes: ByMode<readonly string[]>;
  readonly isAllocatable: boolean;
  /** Made by inference: it has no record. */
  readonly isInferred: boolean;
  readonly copyCost: number;
  /** Ids in rising order, its own among them. */
  readonly subClasses: readonly number[];
  /** By sub-register index, the id of the largest subclass whose registers all have that index. */
  readonly subClassWithSubRegister: Readonly<Record<string, number>>;
  /** By sub-register index, ids in rising order of the classes whose registers at that index all lie in this class. */
  readonly superRegisterClasses: Readonly<Record<string, readonly number[]>>;
}

export interface RegisterBank {
  readonly id: number;
  /** `GPR`. MIR writes it in lower case. */
  readonly name: string;
  /** `GPRRegBank`. */
  readonly recordName: string;
  /** Ids in rising order of the classes it covers. */
  readonly classes: readonly number[];
  /** Of its widest class, in bits. */
  readonly size: ByMode<number>;
}

/** A CalleeSavedRegs record. */
export interface RegisterMask {
  /** `CSR_AArch64_AAPCS`. MIR writes it in lower case. */
  readonly name: string;
  readonly saved: readonly string[];
  /** All that survives a call, sub-registers included. */
  readonly preserved: readonly string[];
}

/** One machine operand. An operand record with `MIOperandInfo` gives several. */
export interface OperandInfo {
  /** As in the `outs` and `ins` lists, without `$`. The parts of one operand record share it. */
  readonly name: string;
  /** The record that describes it: `GPR32`, `i32imm`, `type0`. */
  readonly record: string;
  /** `OPERAND_REGISTER`, `OPERAND_IMMEDIATE`, `OPERAND_UNKNOWN`, `OPERAND_GENERIC_0`, or one of the target's. */
  readonly operandType: string;
  /** The name of its register class. A RegClassByHwMode has none, "", in a mode that it leaves out. */
  readonly registerClass?: ByMode<string>;
  /** For a PointerLikeRegClass, its kind: the target chooses the class. */
  readonly pointerClassKind?: number;
  /** N for `typeN` and `ptypeN`. */
  readonly typeIndex?: number;
  readonly isPointer?: true;
  /** N for `untyped_imm_N`. */
  readonly immediateIndex?: number;
  /** On a use, the index of the definition that it is tied to. */
  readonly tiedTo?: number;
  readonly isEarlyClobber?: true;
  readonly isPredicate?: true;
  readonly isOptionalDef?: true;
}

export function operandClassName(operand: OperandInfo | undefined, mode: number): string | undefined {
  return (operand?.registerClass && inMode(operand.registerClass, mode)) || undefined;
}

/** The bits of an Instruction record that are kept, by their names there. */
export const INSTRUCTION_FLAGS = [
  "isPreISelOpcode",
  "isPseudo",
  "isMeta",
  "isReturn",
  "isEHScopeReturn",
  "isBranch",
  "isIndirectBranch",
  "isCompare",
  "isMoveImm",
  "isMoveReg",
  "isBitcast",
  "isSelect",
  "isBarrier",
  "isCall",
  "isAdd",
  "isTrap",
  "isTerminator",
  "isPredicable",
  "isCommutable",
  "isConvergent",
  "isNotDuplicable",
  "isReMaterializable",
  "isAsCheapAsAMove",
  "isRegSequence",
  "isExtractSubreg",
  "isInsertSubreg",
  "hasDelaySlot",
  "usesCustomInserter",
  "hasPostISelHook",
  "mayLoad",
  "mayStore",
  "mayRaiseFPException",
  "hasSideEffects",
  "variadicOpsAreDefs",
] as const;

export type InstructionFlag = (typeof INSTRUCTION_FLAGS)[number] | "isVariadic";

export interface InstructionInfo {
  readonly name: Opcode;
  /** LLVM's opcode number. Those in `TargetOpcode` come first, but in the order of their definitions. */
  readonly id: number;
  /** `TargetOpcode` for generic and target-independent opcodes. */
  readonly namespace: string;
  /** The first `defCount` operands are definitions. */
  readonly defCount: number;
  readonly operands: readonly OperandInfo[];
  /** Register names. */
  readonly implicitDefs: readonly string[];
  readonly implicitUses: readonly string[];
  /** `mayLoad`, `mayStore` and `hasSideEffects` come from its patterns where the record leaves them unset. */
  readonly flags: Readonly<Partial<Record<InstructionFlag, true>>>;
  /** `TSFlags` in hexadecimal without a prefix, if any is set. */
  readonly targetFlags?: string;
}

export interface Intrinsic {
  /** `llvm.aarch64.hint`, with no type suffix. */
  readonly name: string;
  /** `aarch64`, or "" for one that all targets have. */
  readonly targetPrefix: string;
  /** Names of value types, such as `i32`, `iAny` and `iPTR`. `Other` stands for one that repeats or derives from another. */
  readonly results: readonly string[];
  readonly parameters: readonly string[];
  readonly isOverloaded: boolean;
  /** Indices of the parameters that must be immediates. */
  readonly immediateParameters: readonly number[];
  readonly mayLoad: boolean;
  readonly mayStore: boolean;
  /** `IntrHasSideEffects`. */
  readonly hasSideEffects: boolean;
  readonly isCommutative: boolean;
  readonly isConvergent: boolean;
}

export interface Feature {
  /** As in `-mattr`: `fullfp16`. */
  readonly name: string;
  /** `FeatureFullFP16`. */
  readonly recordName: string;
  /** The subtarget's field that it sets, and to what, as C++ text: `HasFullFP16` and `true`. */
  readonly field: string;
  readonly value: string;
  /** Feature names; direct implications only. */
  readonly implies: readonly string[];
}

export interface Processor {
  readonly name: string;
  readonly features: readonly string[];
  readonly tuneFeatures: readonly string[];
}

/** A large table whose rows are decoded when asked for. A `Map` is one. */
export interface Table<Row> {
  get(name: string): Row | undefined;
  has(name: string): boolean;
  keys(): Iterable<string>;
}

export interface DescriptionData {
  /** The name of the Target record. */
  readonly name: string;
  readonly hardwareModes: readonly HardwareMode[];
  readonly valueTypes: readonly ValueType[];
  readonly subRegisterIndices: readonly SubRegisterIndex[];
  readonly banks: readonly RegisterBank[];
  readonly features: readonly Feature[];
  readonly processors: readonly Processor[];
  /** These are keyed by `name`, in the order of their ids. */
  readonly registers: Table<Register>;
  readonly registerClasses: Table<RegisterClass>;
  readonly registerMasks: Table<RegisterMask>;
  readonly instructions: Table<InstructionInfo>;
  readonly intrinsics: Table<Intrinsic>;
}
