// What the two versions of a function share: their terms, and the objects that have an address.
import { getOrAdd } from "../../../support/maps.ts";
import { TermTable } from "../terms/table.ts";
import { partsOf, type Term } from "../terms/term.ts";
import { termsOf } from "./cell.ts";
import { type Program, termsAtExit, termsReadBy } from "./program.ts";

/** A symbol, a stack object, a table or a block. Its address is an input, with no more than the stated alignment. */
export interface MemoryObject {
  readonly name: string;
  readonly address: Term;
  /** In bytes. No other object overlaps it. */
  readonly size: number;
  readonly align: number;
  readonly mayBeNull?: boolean;
  /** Its initializer, which is not read, never changes. */
  readonly isConstant?: boolean;
  /** An access past its size is undefined. */
  readonly isBounded?: boolean;
  /**
   * - `shared`: any pointer may lead to it, and calls may read and write it.
   * - `private`: BEFORE keeps its address to itself.
   * - `hidden`: private, and its contents are not compared. It is constant, or only AFTER has it.
   */
  visibility: "shared" | "private" | "hidden";
}

/** For a comparison with selected code, which really runs. */
export interface Hardware {
  /** It may flush subnormals, so results that rest on one are not compared. */
  readonly avoidsSubnormals: boolean;
}

export class World {
  readonly hardware: Hardware | undefined;
  readonly terms: TermTable = new TermTable();
  readonly objects: Map<string, MemoryObject> = new Map();
  /** If set, both versions allow for what their `leniencies` name. */
  readonly isLenient: Term = this.terms.variable(1);
  /** Truth values that are part of the input, by name. */
  readonly flags: Map<string, Term> = new Map();
  hasPoisonInputs = false;
  readonly #byAddress = new Map<Term, MemoryObject>();

  constructor(hardware?: Hardware) {
    this.hardware = hardware;
  }

  flag(name: string): Term {
    return getOrAdd(this.flags, name, () => this.terms.variable(1));
  }

  /** Stores to a private object are dead, so AFTER may drop them all. If it keeps any, they are compared. */
  hideUnstored({ blocks }: Program): void {
    const stores = blocks.flatMap(({ steps }) =>
      steps.flatMap((step) => (step.kind === "store" ? step.access : step.kind === "block" ? step.to : [])),
    );
    const stored = new Set(stores.map(({ address }) => this.rootOf(address)));
    for (const object of this.objects.values())
      if (object.visibility === "private" && !stored.has(object)) object.visibility = "hidden";
  }

  /** The first mention decides its properties. */
  object(name: string, width: number, properties: Omit<MemoryObject, "name" | "address">): MemoryObject {
    return getOrAdd(this.objects, name, () => {
      const object = { ...properties, name, address: this.terms.variable(width) };
      this.#byAddress.set(object.address, object);
      return object;
    });
  }

  /** The object to whose address this one only adds. */
  rootOf(address: Term): MemoryObject | undefined {
    const reached = new Set([address]);
    for (const term of reached) {
      const object = this.#byAddress.get(term);
      if (object) return object;
      if (term.kind === "add") for (const operand of term.operands) reached.add(operand);
    }
    return undefined;
  }

  /** Shares each private object whose address BEFORE uses for anything but an access to it. */
  shareEscaped({ blocks }: Program): void {
    if (this.objects.size === 0) return;
    const uses = blocks.flatMap((code) => [
      ...termsAtExit(code),
      ...code.steps.flatMap((step) => {
        if (step.kind === "require" || step.kind === "overstate") return [];
        if (step.kind !== "load" && step.kind !== "store") return termsReadBy(step);
        return [
          ...(step.access.isIntoObject ? [] : [step.access.address]),
          ...(step.kind === "store" ? termsOf(step.value) : []),
        ];
      }),
    ]);
    const escaped = partsOf(uses);
    for (const object of this.objects.values())
      if (object.visibility === "private" && escaped.has(object.address)) object.visibility = "shared";
  }
}
