// Compares what two runs did: their events, the memory that they left, and the registers that they wrote.
import { getOrAdd } from "../../support/maps.ts";
import { scalar, type Type } from "../target/types.ts";
import { plainShape } from "./inputs/shapes.ts";
import { bitLength, ones, trailingZeros } from "./machine/bits.ts";
import { EMPTY, LINE_BYTES, type Span } from "./machine/bytes.ts";
import { defined, joinPacked, mapPacked, type Packed, wrongBits } from "./machine/cell.ts";
import type { Event, Machine, RegisterWrite, Side } from "./machine/machine.ts";
import type { Site } from "./machine/program.ts";

export type Difference = { readonly site: Site | undefined } & (
  | ({ readonly kind: "value"; readonly where: string; readonly type: Type } & Record<Side, Packed>)
  | ({ readonly kind: "event" } & Record<Side, string | undefined>)
  | { readonly kind: "undefined"; readonly reason: string }
);

const LINE_SHAPE = plainShape(scalar(8 * LINE_BYTES));

export class Observation {
  /** Whether anything that was compared had a defined value in BEFORE. */
  sawDefinedResult = false;
  readonly #before: Machine;
  readonly #after: Machine;
  #memories: readonly [Map<bigint, Span>, Map<bigint, Span>] | undefined;

  constructor(before: Machine, after: Machine) {
    this.#before = before;
    this.#after = after;
  }

  /** After a trap, only the events count. */
  difference(hasTrapped: boolean): Difference | undefined {
    const [before, after] = [this.#before, this.#after];
    for (let index = 0; index < Math.max(before.events.length, after.events.length); index++) {
      const found = this.#inEvent(before.events.at(index), after.events.at(index));
      if (found) return found;
    }
    return hasTrapped ? undefined : (this.#inMemory(before.stored, after.stored, "") ?? this.#inRegisters());
  }

  #agree(before: Packed, after: Packed, width: number): boolean {
    this.sawDefinedResult ||= before.undefBits !== ones(width);
    return wrongBits(before, after) === 0n;
  }

  #inEvent(before: Event | undefined, after: Event | undefined): Difference | undefined {
    if (!before || !after || !haveSameSignature(before, after))
      return {
        kind: "event",
        before: before && signatureOf(before),
        after: after && signatureOf(after),
        site: undefined,
      };
    // A matching no-op is no evidence of equivalence, but a matching call or trap is.
    this.sawDefinedResult ||= before.isEffect;
    for (const [at, { label, type }] of before.operands.entries()) {
      const values = { before: before.values[at], after: after.values[at] };
      if (this.#agree(values.before, values.after, type.bits)) continue;
      return { kind: "value", where: `${label} of ${before.name}`, type, ...values, site: after.site };
    }
    return this.#inMemory(before.stored, after.stored, ` at ${before.name}`);
  }

  #inMemory(ofBefore: Event["stored"], ofAfter: Event["stored"], when: string): Difference | undefined {
    if (ofBefore.size + ofAfter.size === 0) return undefined;
    const [first, second] = (this.#memories ??= [new Map(), new Map()]);
    for (const [address, line] of ofBefore) first.set(address, line);
    for (const [address, line] of ofAfter) second.set(address, line);
    for (const address of new Set([...ofBefore.keys(), ...ofAfter.keys()])) {
      if (this.#before.layout.isBeyondFrame(address)) continue;
      const lines = [first.get(address) ?? EMPTY, second.get(address) ?? EMPTY];
      this.sawDefinedResult ||= lines[0].present !== lines[0].undefBits;
      const [before, after] = lines[0].present === lines[1].present ? lines : this.#completed(address, lines);
      const wrong = wrongBits(before, after);
      if (wrong !== 0n) return this.#wrongBytes(address, wrong, before, after, when);
    }
    return undefined;
  }

  /** Fills the bytes that only one version stored with memory's initial contents. */
  #completed(address: bigint, lines: readonly Span[]): Packed[] {
    const initial = this.#before.input.memory(address, LINE_BYTES, LINE_SHAPE);
    return lines.map((line) => joinPacked(line, defined(initial & ~line.present)));
  }

  /** Reports the whole of the store that wrote the first wrong byte. */
  #wrongBytes(line: bigint, wrong: bigint, before: Packed, after: Packed, when: string): Difference {
    const first = line + BigInt(trailingZeros(wrong, 0) >> 3);
    const [own, other] = [this.#before, this.#after].map(({ stores }) =>
      stores.findLast(({ address, size }) => address <= first && first < address + BigInt(size)),
    );
    const { address, size } = own ?? other ?? { address: first, size: Math.ceil(bitLength(wrong) / 8) };
    const start = Math.max(Number(address - line), 0);
    const width = 8 * (Math.min(Number(address - line) + size, LINE_BYTES) - start);
    const cut = (value: Packed): Packed => mapPacked(value, (bits) => (bits >> BigInt(8 * start)) & ones(width));
    const where = `[${this.#before.layout.describe(line + BigInt(start))}]${when}`;
    return { kind: "value", where, type: scalar(width), before: cut(before), after: cut(after), site: other?.site };
  }

  /** Tests write one register several times to keep values alive. So if both write it as often, every write counts. */
  #inRegisters(): Difference | undefined {
    const [ofBefore, ofAfter] = [this.#before.writes, this.#after.writes];
    if (areParallel(ofBefore, ofAfter)) return this.#inWrites(ofBefore, ofAfter);
    const byName = new Map<string, RegisterWrite[][]>();
    for (const [side, writes] of [ofBefore, ofAfter].entries()) {
      for (const write of writes) {
        getOrAdd(byName, write.place.name, (): RegisterWrite[][] => [[], []])[side].push(write);
      }
    }
    for (const [before, after] of byName.values()) {
      const found = areParallel(before, after)
        ? this.#inWrites(before, after)
        : this.#inFinalValue(before.at(-1) ?? after.at(-1)!, after.at(-1)?.site);
      if (found) return found;
    }
    return undefined;
  }

  #inWrites(ofBefore: readonly RegisterWrite[], ofAfter: readonly RegisterWrite[]): Difference | undefined {
    for (let at = 0; at < ofBefore.length; at++) {
      const [{ place, type, value: before }, { site, value: after }] = [ofBefore[at], ofAfter[at]];
      if (!this.#agree(before, after, type.bits))
        return { kind: "value", where: place.name, type, before, after, site };
    }
    return undefined;
  }

  #inFinalValue({ place, type }: RegisterWrite, site: Site | undefined): Difference | undefined {
    const [before, after] = [this.#before, this.#after].map((machine) => machine.readRegister(place, plainShape(type)));
    return this.#agree(before, after, type.bits)
      ? undefined
      : { kind: "value", where: place.name, type, before, after, site };
  }
}

function haveSameSignature({ name, operands }: Event, other: Event): boolean {
  if (name !== other.name || operands.length !== other.operands.length) return false;
  return other.operands.every(
    ({ label, type }, at) => label === operands[at].label && type.bits === operands[at].type.bits,
  );
}

function signatureOf({ name, operands }: Event): string {
  const list = operands.map(({ label, type }) => `${label} (${type.bits} bits)`).join(", ");
  return list ? `${name} with ${list}` : name;
}

/** The same places are written in the same order. */
function areParallel(a: readonly RegisterWrite[], b: readonly RegisterWrite[]): boolean {
  if (a.length !== b.length) return false;
  return a.every(({ place }, at) => place.name === b[at].place.name && place.width === b[at].place.width);
}
