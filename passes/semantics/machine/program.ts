// A function as terms and the steps that tie them to the outside. It keeps working after a pass has changed the function.
import type { MachineFunction } from "../../mir/function.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { Register } from "../../mir/registers.ts";
import type { Type } from "../../target/types.ts";
import type { Input } from "../inputs/input.ts";
import type { Shape } from "../inputs/shapes.ts";
import type { Term } from "../terms/term.ts";
import { type Cell, termsOf, type Value } from "./cell.ts";
import type { EventKind } from "./events.ts";
import type { Place } from "./places.ts";
import type { World } from "./world.ts";

export type Side = "before" | "after";

/** An instruction as it was when it was translated. */
export interface Site extends Pick<Instruction, "opcode" | "operands" | "flags" | "memory"> {
  readonly code: CodeBlock;
  /** Rises in an order in which definitions come before their uses, but for those of phis. */
  readonly order: number;
}

/** Where a load or a store goes. */
export interface Access {
  readonly address: Term;
  /** In bytes, as is `align`. */
  readonly size: number;
  readonly align: number;
  readonly addressSpace: number;
  /** The address is derived from that of a stack object or a symbol. */
  readonly isIntoObject: boolean;
  /** It starts from an object that was private or hidden when it was made, and so may reach that. */
  readonly isIntoOwnObject: boolean;
}

/** A `memcpy` or `memmove` has `from`, and a `memset` has `filler`. The length is not constant, or is long. */
export interface BlockAccess {
  readonly to: Access;
  readonly from?: Access;
  readonly filler?: Value;
  readonly length: Term;
  /** What stands for it when it is too long to run, with the values to compare. */
  readonly event: EventKind;
  readonly values: readonly Value[];
}

/** A step gives values to the variables in `into`. Every other term follows from those. */
export type Action =
  | { readonly kind: "read"; readonly place: Place; readonly shape: Shape; readonly into: Value }
  /** A write with `isResult` is compared. Any other matters only if the register is read later. */
  | {
      readonly kind: "write";
      readonly place: Place;
      readonly type: Type;
      readonly value: Value;
      readonly isResult: boolean;
    }
  /** `toMemory` lays out a value of that shape, if one has to be drawn. */
  | {
      readonly kind: "load";
      readonly access: Access;
      readonly shape: Shape;
      readonly toMemory?: (bits: bigint) => bigint;
      readonly into: Value;
    }
  | { readonly kind: "store"; readonly access: Access; readonly value: Value }
  | ({ readonly kind: "block" } & BlockAccess)
  /** What the last event gave back. */
  | { readonly kind: "receive"; readonly name: string; readonly shape: Shape; readonly into: Term }
  /** What AFTER finds in undefined bits. */
  | { readonly kind: "fill"; readonly into: Term }
  /** The behaviour is undefined unless it holds. */
  | { readonly kind: "require"; readonly holds: Term; readonly reason: string }
  /** If it holds, BEFORE's masks may allow values that BEFORE cannot give. */
  | { readonly kind: "overstate"; readonly holds: Term }
  | { readonly kind: "event"; readonly event: EventKind; readonly values: readonly Value[] }
  | { readonly kind: "trap" };

export type Step = Action & { readonly site: Site };

/** A basic block, translated. */
export interface CodeBlock {
  /** The N of `bb.N`. */
  readonly number: number;
  readonly steps: Step[];
  /** The first whose condition holds is taken. With none, the function ends. */
  readonly branches: { readonly condition: Term; readonly target: CodeBlock }[];
  /** What its phis take from each predecessor. */
  readonly entries: Map<CodeBlock, { readonly from: Value; readonly to: Value }[]>;
  /** The last input that reached it. */
  reachedBy?: Input;
}

export interface Definition {
  readonly site: Site;
  readonly type: Type;
  readonly cells: readonly Cell[];
}

export interface Program {
  readonly fn: MachineFunction;

  readonly world: World;
  /** In reverse post-order, so the entry is first. */
  readonly blocks: readonly CodeBlock[];
  readonly dominates: (above: CodeBlock, below: CodeBlock) => boolean;
  readonly hasLoop: boolean;
  /** Such a load may move past a call, though calls are taken to change all shared memory. */
  readonly hasInvariantLoad: boolean;
  readonly definitions: ReadonlyMap<Register, Definition>;
  /** The two sides of each integer comparison. */
  readonly comparisons: readonly (readonly [Term, Term])[];
  /** Instructions and routines that count as events, since their meaning is not known. */
  readonly opaque: ReadonlySet<string>;
  /** Why results may differ and yet be right. `World.isLenient` allows for each. */
  readonly leniencies: ReadonlySet<string>;
  /** What it lets later passes assume, such as `reassoc`. AFTER may have no more than BEFORE. */
  readonly licences: ReadonlySet<string>;
  /** The most that a G_FREEZE of it takes. */
  readonly freezes: "undefined bits" | "poison" | undefined;
  /** What it does that cannot be compared, so that it is never SAME. */
  readonly blindSpot: string | undefined;
}

export function termsReadBy(step: Action): Term[] {
  switch (step.kind) {
    case "write":
      return termsOf(step.value);
    case "load":
      return [step.access.address];
    case "store":
      return [step.access.address, ...termsOf(step.value)];
    case "block":
    case "event":
      return step.values.flatMap(termsOf);
    case "require":
    case "overstate":
      return [step.holds];
    default:
      return [];
  }
}

/** What a block needs in order to leave. */
export function termsAtExit(code: CodeBlock): Term[] {
  return code.branches.flatMap(({ condition, target }) => [
    condition,
    ...(target.entries.get(code) ?? []).flatMap(({ from }) => termsOf(from)),
  ]);
}
