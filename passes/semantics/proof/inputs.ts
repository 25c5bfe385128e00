// The input of both versions as variables, and a solver's values for them as an input that can be run.

import { getOrAdd } from "../../../support/maps.ts";
import { Input, type Source } from "../inputs/input.ts";
import { ones } from "../machine/bits.ts";
import { addressInput } from "../machine/layout.ts";
import type { World } from "../machine/world.ts";
import { join, type Term } from "../terms/term.ts";

const CHUNK_BITS = 64;
export const ADDRESS_BITS = 64;

export class SymbolicInput {
  readonly #world: World;
  /** Chunks of registers, and named values. */
  readonly #variables = new Map<string, Term>();
  /** By the term for a byte. */
  readonly #bytes = new Map<Term, { readonly epoch: number; readonly address: Term }>();

  constructor(world: World) {
    this.#world = world;
  }

  /** The low bits of a register unit, or of a named value. */
  named(name: string, width: number): Term {
    const chunks = Array.from({ length: Math.ceil(width / CHUNK_BITS) }, (_, at) =>
      getOrAdd(this.#variables, `${name} ${at}`, () => this.#world.terms.variable(CHUNK_BITS)),
    );
    return join(chunks).resize(width);
  }

  byte(epoch: number, narrow: Term): Term {
    const address = narrow.resize(ADDRESS_BITS);
    const byte = this.#world.terms.opaque(`memory ${epoch}`, 8, [address]);
    this.#bytes.set(byte, { epoch, address });
    return byte;
  }

  /** The terms whose values make up an input. `used` are the parts of the claim. */
  wanted(used: ReadonlySet<Term>): Term[] {
    const bytes = [...this.#bytes].flatMap(([byte, { address }]) => (used.has(byte) ? [byte, address] : []));
    return [...used].filter(({ kind }) => kind === "variable").concat(bytes.filter(({ kind }) => kind !== "constant"));
  }

  inputFrom(values: ReadonlyMap<number, bigint>): Input {
    const { objects, flags } = this.#world;
    const valueOf = (term: Term | undefined): bigint =>
      term?.kind === "constant" ? term.value : ((term && values.get(term.id)) ?? 0n);
    const chunked = (name: string, width: number): bigint =>
      joined(Math.ceil(width / CHUNK_BITS), CHUNK_BITS, (at) => valueOf(this.#variables.get(`${name} ${at}`))) &
      ones(width);
    const known = [...this.#bytes].filter(([byte]) => values.has(byte.id));
    const memory = new Map(known.map(([byte, { epoch, address }]) => [`${epoch} ${valueOf(address)}`, valueOf(byte)]));
    const own = new Map([
      ...flags,
      ...Array.from(objects.values(), ({ name, address }) => [addressInput(name), address] as const),
    ]);

    function supply(width: number, from: Source): bigint {
      if (from.kind === "register")
        return from.place.pieces.reduce((sum, piece) => sum | (chunked(piece.unit, piece.width) << piece.offset), 0n);
      if (from.kind === "named") return own.has(from.name) ? valueOf(own.get(from.name)) : chunked(from.name, width);
      const bits = joined(
        Math.ceil(width / 8),
        8,
        (at) => memory.get(`${from.epoch} ${from.address + BigInt(at)}`) ?? 0n,
      );
      // Laying out a value in big-endian order is its own inverse.
      return from.toMemory?.(bits) ?? bits;
    }
    return new Input(({ type }, _, from) => supply(type.bits, from), values);
  }
}

function joined(count: number, width: number, part: (at: number) => bigint): bigint {
  return Array.from({ length: count }, (_, at) => part(at) << BigInt(at * width)).reduce((sum, each) => sum | each);
}
