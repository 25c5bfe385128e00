// What a target gives so that its selected code can be run. None of it describes a machine instruction.
import type { MachineFunction } from "../../mir/function.ts";
import type { Subtarget } from "../../target/subtarget.ts";

export interface TargetRunning {
  /** Nothing, for a subtarget whose code cannot be run. */
  readonly harness?: (subtarget: Subtarget) => Harness | undefined;
  /**
   * qemu's `-cpu`. On the wrong processor, an instruction may mean something else. `qemu` is a version such as 702 for
   * 7.2, and is absent for another emulator.
   */
  readonly processor?: (subtarget: Subtarget, qemu: number | undefined) => Processor;
  /** Why a wrong result of this selected function would prove nothing, such as a fault of that qemu's. */
  readonly distrust?: (fn: MachineFunction, qemu: number | undefined) => string | undefined;
  /** Whether this selected function may flush subnormals, whatever its attributes say. Those are then not compared. */
  readonly flushesSubnormals?: (fn: MachineFunction) => boolean;
  /** By ELF's number. A function that needs another is not run. */
  readonly relocations?: Readonly<Record<number, Relocation>>;
}

export interface Processor {
  readonly cpu?: string;
  /** What the emulator cannot do, as in "has no MVE". */
  readonly lacks?: string;
}

export interface Harness {
  /** A Linux triple with this architecture. */
  readonly triple: string;
  /** What the loop's assembly needs, as `+a,+b`. */
  readonly features?: string;
  /** What follows `qemu-`. A Linux machine whose `uname -m` says the same runs the code itself. */
  readonly architecture: string;
  /** How far below the stack arguments the stack pointer is on entry, as where a call pushes its return address. */
  readonly pushedBytes?: number;
  readonly registers: readonly MappedRegister[];
  /** Assembly with the labels `pause`, `start`, `copy`, `write`, `resume` and `exit`, and on a 64-bit target `map`: see docs/running.md. */
  readonly loop: (parts: LoopParts) => string;
  /** Assembly that calls the routine at this address, and changes no register or flag. */
  readonly pause: (address: number) => string;
}

export interface MappedRegister {
  /** Absent for the flags, which only hold junk. */
  readonly name?: string;
  readonly bytes: number;
  /** A narrower value has ones above it, as in RISC-V's floating-point registers. */
  readonly isNanBoxed?: boolean;
  /** Assembly, given the offset from `LoopParts.state`. */
  readonly load: (offset: number) => string;
  readonly store: (offset: number) => string;
}

export interface LoopParts {
  /** The address of three words, 8 bytes apart: the next command, and the paused code's pc and stack pointer. */
  readonly state: number;
  /** In the order of the map. */
  readonly loads: string;
  /** In the opposite order. */
  readonly stores: string;
}

export interface Relocation {
  readonly value: (site: RelocationSite) => bigint;
  /** How many are changed; 4 by default. */
  readonly bytes?: number;
  /** Where the value's bits go in a little-endian instruction, lowest first. Without them, it is a word of data. */
  readonly fields?: readonly (readonly [position: number, width: number])[];
  /** The value must fit in its fields, as a signed number. */
  readonly isChecked?: boolean;
}

export interface RelocationSite {
  /** ELF's S, A and P. */
  readonly symbol: bigint;
  readonly addend: bigint;
  readonly place: bigint;
  /** What the fields hold. */
  readonly old: bigint;
  /** The address of a GOT entry that holds this one. */
  readonly got: (address: bigint) => bigint;
  /** The value of the relocation at another place, before it is cut to its fields. */
  readonly valueAt: (place: bigint) => bigint;
}

/** Its message is why a function is not run. */
export class NotRunError extends Error {}
