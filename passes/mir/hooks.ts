import type { Subtarget } from "../target/subtarget.ts";
import type { Triple } from "../target/triple.ts";
import type { Type } from "../target/types.ts";
import type { MachineFunction } from "./function.ts";
import type { Instruction } from "./instruction.ts";
import type { Register } from "./registers.ts";
import type { YamlValue } from "./yaml/value.ts";

export type RelocationModel = "static" | "pic" | "dynamic-no-pic" | "ropi" | "rwpi" | "ropi-rwpi";

/** A key of `machineFunctionInfo`. */
export interface InfoField {
  /** Its value when the input gives none. Without one it is not printed. */
  readonly initial?: YamlValue;
  /** `-simplify-mir` leaves it out when it has this value. */
  readonly implied?: YamlValue;
}

/** What MIR needs of a target that its .td files do not say. Where a list of names is absent, any name is accepted. */
export interface TargetConventions {
  /** Without it, the module's own layout is used. */
  readonly dataLayout?: (triple: Triple, abi: string, cpu: string) => string;
  /** The model in effect, given `-relocation-model`. */
  readonly relocationModel?: (triple: Triple, asked: RelocationModel | undefined) => RelocationModel;
  /** At `-O0`, a failure of GlobalISel is not fatal unless `-global-isel-abort=1` says so. */
  readonly fallsBackAtO0?: (triple: Triple, codeModel: string) => boolean;
  /** In bytes. By default, the data layout's. */
  readonly stackAlignment?: (subtarget: Subtarget) => number;
  /** In bytes, for a function that the input does not describe. */
  readonly functionAlignment?: (fn: MachineFunction) => number;
  /** An operand has at most one `direct` flag. They print in the order given. */
  readonly operandFlags?: { readonly direct: readonly string[]; readonly bitmask?: readonly string[] };
  readonly memoryFlags?: readonly string[];
  readonly targetIndices?: readonly string[];
  /** Beside `default` and `noalloc`. */
  readonly stackIds?: readonly string[];
  /** Of the GOT, the constant pool and jump tables. */
  readonly constantAddressSpace?: number;
  /** The register that a CFI directive names in place of one that shares its DWARF number. */
  readonly dwarfRegister?: (fn: MachineFunction, register: Register) => Register;
  /** The keys of `machineFunctionInfo`, in the order that they print. Other keys are carried through. */
  readonly functionInfo?: (fn: MachineFunction) => Readonly<Record<string, InfoField>>;
  /** What prints in a comment after an operand. */
  readonly operandComment?: (instruction: Instruction, index: number) => string | undefined;
  /** The opcodes that open and close a call's frame. Operand 0 is its size, and operand 1 of `setup` adds to it. */
  readonly callFrame?: { readonly setup: readonly string[]; readonly destroy: readonly string[] };
  /** Completes a function that has just been read. */
  readonly afterReading?: (fn: MachineFunction) => void;
  /** Names of registers that are always live, with all that overlaps them. Without it, any register may be read. */
  readonly reservedRegisters?: (fn: MachineFunction) => readonly string[];
  /** As `getRegBankFromRegClass`. By default, the first bank that covers the class. */
  readonly bankOfClass?: (registerClass: string, type: Type | undefined) => string | undefined;
  /** The verifier's message for what only the target knows to be wrong, such as an immediate out of range. */
  readonly problemWith?: (instruction: Instruction) => string | undefined;
  /** The width that the verifier demands of an element's index. */
  readonly vectorIndexBits?: (fn: MachineFunction) => number;
}
