// Compares what two runs did: their events, the memory that they touched and left, and the registers that they wrote.
import { getOrAdd } from "../../support/maps.ts";
import { scalar, type Type } from "../target/types.ts";
import { plainShape } from "./inputs/shapes.ts";
import { bitLength, ones, trailingZeros } from "./machine/bits.ts";
import { EMPTY, LINE_BYTES } from "./machine/bytes.ts";
import { type EventKind, eventsAgree } from "./machine/events.ts";
import type { Event, Machine, RegisterWrite } from "./machine/machine.ts";
import type { Snapshot, Touch } from "./machine/memory.ts";
import { defined, joinPacked, mapPacked, type Packed, wrongIn } from "./machine/packed.ts";
import type { Side, Site } from "./machine/program.ts";

export type Difference = { readonly site: Site | undefined } & (
  | ({ readonly kind: "value"; readonly where: string; readonly type: Type } & Record<Side, Packed>)
  | ({ readonly kind: "event" } & Record<Side, EventKind | undefined>)
  | { readonly kind: "access"; readonly touch: Touch; readonly where: string }
  | { readonly kind: "undefined"; readonly reason: string }
);

/** Two values to compare, and the write of AFTER's that gave the second. */
export interface WritePair<Bits> extends Omit<RegisterWrite<Bits>, "site"> {
  readonly after: Bits;
  readonly site: Site | undefined;
}

/** The same places are written in the same order. */
function areParallel(a: readonly RegisterWrite<unknown>[], b: readonly RegisterWrite<unknown>[]): boolean {
  if (a.length !== b.length) return false;
  return a.every(({ place }, at) => place.name === b[at].place.name && place.width === b[at].place.width);
}

/**
 * Tests write one register several times to keep values alive. So if both write it as often, every write counts.
 * Otherwise `finalValues` do.
 */
export function pairWrites<Bits>(
  ofBefore: readonly RegisterWrite<Bits>[],
  ofAfter: readonly RegisterWrite<Bits>[],
  finalValues: (last: RegisterWrite<Bits>) => Bits[],
): WritePair<Bits>[] {
  const inTurn = (before: typeof ofBefore, after: typeof ofAfter): WritePair<Bits>[] =>
    before.map(({ place, type, value }, at) => ({ place, type, value, after: after[at].value, site: after[at].site }));
  if (areParallel(ofBefore, ofAfter)) return inTurn(ofBefore, ofAfter);
  const byName = new Map<string, RegisterWrite<Bits>[][]>();
  for (const [side, writes] of [ofBefore, ofAfter].entries())
    for (const write of writes)
      getOrAdd(byName, write.place.name, (): RegisterWrite<Bits>[][] => [[], []])[side].push(write);
  return [...byName.values()].flatMap(([before, after]) => {
    if (areParallel(before, after)) return inTurn(before, after);
    const last = before.at(-1) ?? after.at(-1)!;
    const [value, other] = finalValues(last);
    return { ...last, value, after: other, site: after.at(-1)?.site };
  });
}

const LINE_SHAPE = plainShape(scalar(8 * LINE_BYTES));

export class Observation {
  /** Whether anything that was compared had a defined value in BEFORE. */
  sawDefinedResult = false;
  /** Whether the two agree only thanks to BEFORE's masks. */
  reliedOnMasks = false;
  readonly #before: Machine;
  readonly #after: Machine;

  constructor(before: Machine, after: Machine) {
    this.#before = before;
    this.#after = after;
  }

  /** After a trap, only the events count. With `exit`, only so many of them do. */
  difference(hasTrapped: boolean, exit?: number): Difference | undefined {
    const [before, after] = [this.#before, this.#after];
    for (let index = 0; index < (exit ?? Math.max(before.events.length, after.events.length)); index++) {
      const found = this.#inEvent(before.events.at(index), after.events.at(index));
      if (found) return found;
    }
    return hasTrapped || exit !== undefined ? undefined : (this.#inFinalMemory() ?? this.#inRegisters());
  }

  #wrongIn(before: Packed, after: Packed): bigint {
    this.reliedOnMasks ||= before.bits !== after.bits || after.poison !== 0n;
    return wrongIn(before, after);
  }

  #agree(before: Packed, after: Packed, width: number): boolean {
    this.sawDefinedResult ||= (before.undef | before.poison) !== ones(width);
    return this.#wrongIn(before, after) === 0n;
  }

  #inEvent(before: Event | undefined, after: Event | undefined): Difference | undefined {
    if (!before || !after || !eventsAgree(before.kind, after.kind))
      return { kind: "event", before: before?.kind, after: after?.kind, site: undefined };
    const { name, operands, isEffect } = before.kind;
    // A matching no-op is no evidence of equivalence, but a matching call or trap is.
    this.sawDefinedResult ||= isEffect;
    for (const [at, value] of after.values.slice(0, operands.length).entries()) {
      const { label, type } = operands[at];
      if (this.#agree(before.values[at], value, type.bits)) continue;
      return {
        kind: "value",
        where: `${label} of ${name}`,
        type,
        before: before.values[at],
        after: value,
        site: after.site,
      };
    }
    return before.memory && this.#inMemory([before.memory, after.memory!], ` at ${name}`);
  }

  #inFinalMemory(): Difference | undefined {
    if (this.#before.memory.touches.length + this.#after.memory.touches.length === 0) return undefined;
    const [ofBefore, ofAfter] = [this.#before.memory.atEnd(), this.#after.memory.atEnd()];
    return this.#inMemory([ofBefore[0], ofAfter[0]], "") ?? this.#inMemory([ofBefore[1], ofAfter[1]], "");
  }

  #inMemory(snapshots: readonly [Snapshot, Snapshot], when: string): Difference | undefined {
    for (const address of new Set([...snapshots[0].lines.keys(), ...snapshots[1].lines.keys()])) {
      const lines = snapshots.map((each) => each.lines.get(address) ?? EMPTY);
      this.sawDefinedResult ||= lines[0].present !== (lines[0].undef | lines[0].poison);
      // Bytes that only one version has stored are compared with what memory held.
      const initial =
        lines[0].present === lines[1].present
          ? 0n
          : this.#before.input.memory(snapshots[0].epoch, address, LINE_BYTES, LINE_SHAPE);
      const [before, after] = lines.map((line) =>
        initial ? joinPacked(line, defined(initial & ~line.present)) : line,
      );
      const wrong = this.#wrongIn(before, after);
      if (wrong !== 0n) return this.#wrongBytes(address, wrong, before, after, when);
    }
    return undefined;
  }

  /** Reports the whole of the store that wrote the first wrong byte. */
  #wrongBytes(line: bigint, wrong: bigint, before: Packed, after: Packed, when: string): Difference {
    const first = line + BigInt(trailingZeros(wrong, 0) >> 3);
    const [own, other] = [this.#before, this.#after].map(({ memory }) =>
      memory.touches.findLast(
        ({ isStore, address, size }) => isStore && address <= first && first < address + BigInt(size),
      ),
    );
    const { address, size } = own ?? other ?? { address: first, size: Math.ceil(bitLength(wrong) / 8) };
    const start = Math.max(Number(address - line), 0);
    const width = 8 * (Math.min(Number(address - line) + size, LINE_BYTES) - start);
    const cut = (value: Packed): Packed => mapPacked(value, (bits) => (bits >> BigInt(8 * start)) & ones(width));
    const where = `[${this.#before.layout.describe(line + BigInt(start))}]${when}`;
    return { kind: "value", where, type: scalar(width), before: cut(before), after: cut(after), site: other?.site };
  }

  #inRegisters(): Difference | undefined {
    const machines = [this.#before, this.#after];
    const finalValues = ({ place, type }: RegisterWrite): Packed[] =>
      machines.map((machine) => machine.readRegister(place, plainShape(type)));
    const pairs = pairWrites(this.#before.writes, this.#after.writes, finalValues);
    const wrong = pairs.find(({ value, after, type }) => !this.#agree(value, after, type.bits));
    if (!wrong) return undefined;
    const { place, type, value: before, after, site } = wrong;
    return { kind: "value", where: place.name, type, before, after, site };
  }
}
