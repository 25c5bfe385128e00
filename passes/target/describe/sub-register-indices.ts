// The declared sub-register indices, and those made up for a sub-register that would have none.
import type { Records, TdRecord } from "../../tablegen/index.ts";
import type { SubRegisterIndex } from "../data.ts";
import { collapse, type HardwareModes } from "./modes.ts";

interface BitRange {
  size: number;
  offset: number;
}

const UNKNOWN = -1;

export interface IndexNode {
  readonly id: number;
  readonly name: string;
  /** One for each hardware mode. */
  readonly ranges: readonly BitRange[];
  readonly composed: Map<IndexNode, IndexNode>;
  /** The indices that together span this one, if they are known. */
  pieces: readonly IndexNode[];
  /** It reaches artificial registers only. */
  isArtificial: boolean;
}

export function inIndexOrder<T>(entries: Iterable<[IndexNode, T]>): [IndexNode, T][] {
  return [...entries].sort(([a], [b]) => a.id - b.id);
}

const spelling = (pieces: readonly IndexNode[]): string => pieces.map((piece) => piece.name).join("_");

export class SubRegisterIndices {
  readonly all: IndexNode[] = [];
  readonly #declared = new Map<TdRecord, IndexNode>();
  readonly #byPieces = new Map<string, IndexNode>();
  readonly #modes: HardwareModes;

  constructor(records: Records, modes: HardwareModes) {
    this.#modes = modes;
    for (const record of records.derivedFrom("SubRegIndex")) {
      const index = this.#create(record.name, (mode) => {
        const range = modes.select(record.findRecord("SubRegRanges"), mode) ?? record;
        return { size: range.getInt("Size"), offset: range.getInt("Offset") };
      });
      this.#declared.set(record, index);
    }
    for (const [record, index] of this.#declared) {
      const steps = record.getRecords("ComposedOf").map((step) => this.of(step));
      if (steps.length === 2) this.relate(steps[0], steps[1], index);
      else if (steps.length > 0) throw record.error("ComposedOf must have exactly two entries");
      index.pieces = record.getRecords("CoveringSubRegIndices").map((piece) => this.of(piece));
    }
  }

  of(record: TdRecord): IndexNode {
    return this.#declared.get(record) as IndexNode;
  }

  /** Notes that `inner` of `outer` is `whole`. The first answer stands. */
  relate(outer: IndexNode, inner: IndexNode, whole: IndexNode): void {
    if (!outer.composed.has(inner)) outer.composed.set(inner, whole);
    for (let mode = 0; mode < whole.ranges.length; mode++) {
      const range = whole.ranges[mode];
      if (range.offset !== UNKNOWN || outer.ranges[mode].offset === UNKNOWN) continue;
      if (inner.ranges[mode].offset === UNKNOWN) continue;
      range.offset = outer.ranges[mode].offset + inner.ranges[mode].offset;
      range.size = inner.ranges[mode].size;
    }
  }

  composition(outer: IndexNode, inner: IndexNode): IndexNode {
    if (!outer.composed.has(inner)) {
      const whole = this.#create(`${outer.name}_then_${inner.name}`, () => ({ size: UNKNOWN, offset: UNKNOWN }));
      this.relate(outer, inner, whole);
    }
    return outer.composed.get(inner) as IndexNode;
  }

  /** Breaks every index's pieces down as far as they go, so that `concatenation` finds it. */
  settlePieces(): void {
    const smallest = (index: IndexNode, above: readonly IndexNode[]): IndexNode[] =>
      index.pieces.length === 0 || above.includes(index)
        ? [index]
        : index.pieces.flatMap((piece) => smallest(piece, [...above, index]));
    for (const index of this.all) {
      if (index.pieces.length === 0) continue;
      index.pieces = smallest(index, []);
      if (!this.#byPieces.has(spelling(index.pieces))) this.#byPieces.set(spelling(index.pieces), index);
    }
  }

  concatenation(parts: readonly IndexNode[]): IndexNode {
    const pieces = parts.flatMap((part) => (part.pieces.length > 0 ? part.pieces : [part]));
    const name = spelling(pieces);
    let index = this.#byPieces.get(name);
    if (!index) {
      index = this.#create(name, (mode) => pieces.map((piece) => piece.ranges[mode]).reduce(joinRanges));
      index.pieces = pieces;
      this.#byPieces.set(name, index);
    }
    return index;
  }

  /** Each index before those that it composes into. The names of inferred classes depend on this order. */
  outermostFirst(): IndexNode[] {
    const finished: IndexNode[] = [];
    const seen = new Set<IndexNode>();
    const visit = (index: IndexNode): void => {
      if (seen.has(index)) return;
      seen.add(index);
      for (const [, whole] of inIndexOrder(index.composed).reverse()) visit(whole);
      finished.push(index);
    };
    for (const index of this.all.toReversed()) visit(index);
    return finished.reverse();
  }

  describe(): SubRegisterIndex[] {
    return this.all.map(({ id, name, ranges, composed }) => ({
      id,
      name,
      size: collapse(ranges.map((range) => range.size)),
      offset: collapse(ranges.map((range) => range.offset)),
      composed: Object.fromEntries(inIndexOrder(composed).map(([inner, whole]) => [inner.name, whole.name])),
    }));
  }

  #create(name: string, rangeIn: (mode: number) => BitRange): IndexNode {
    const ranges = this.#modes.map((mode) => ({ ...rangeIn(mode) }));
    const index = { id: this.all.length + 1, name, ranges, composed: new Map(), pieces: [], isArtificial: true };
    this.all.push(index);
    return index;
  }
}

function joinRanges(low: BitRange, high: BitRange): BitRange {
  return {
    size: low.size === UNKNOWN || high.size === UNKNOWN ? UNKNOWN : low.size + high.size,
    offset:
      low.offset !== UNKNOWN && low.size !== UNKNOWN && high.offset === low.offset + low.size ? low.offset : UNKNOWN,
  };
}
