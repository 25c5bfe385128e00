// Infers the register classes that common subclasses, sub-register indices and matching super-register classes need.
// An inferred class is named after the first of these that needs it, so the order of the steps is LLVM's.
import { InputError } from "../../../support/diagnostics.ts";
import { addTo, getOrAdd } from "../../../support/maps.ts";
import { memoized } from "../../../support/memoized.ts";
import type { TdRecord } from "../../tablegen/index.ts";
import { BitSet } from "./bit-set.ts";
import { MAX_REGISTER_CLASSES } from "./limits.ts";
import type { RegisterNode } from "./register-sets.ts";
import { type IndexNode, inIndexOrder } from "./sub-register-indices.ts";
import type { SubRegisters } from "./sub-registers.ts";

export interface Sizes {
  readonly size: number;
  readonly spillSize: number;
  readonly spillAlignment: number;
}

export interface ClassSeed {
  readonly name: string;
  /** Absent for an inferred class. */
  readonly record?: TdRecord;
  readonly members: readonly RegisterNode[];
  /** One for each hardware mode. Classes are compared in the default mode. */
  readonly sizes: readonly Sizes[];
  /** For a class of the registers whose sub-register at an index lies in another class. */
  readonly origin?: { readonly index: IndexNode; readonly narrow: ClassNode };
}

export interface ClassNode extends ClassSeed {
  readonly set: BitSet;
  readonly isArtificial: boolean;
  readonly withSubRegister: Map<IndexNode, ClassNode>;
  /** For each index that all its members have, their sub-registers. */
  readonly images: Map<IndexNode, Image>;
}

interface Image {
  /** In the order of the members. */
  readonly ids: readonly number[];
  /** One object for equal sets. */
  readonly set: BitSet;
}

/** The positions of the classes that share a register with a set, among the first `searched`. */
interface Overlaps {
  readonly positions: number[];
  searched: number;
}

const setOf = (members: readonly RegisterNode[]): BitSet => BitSet.of(members.map((register) => register.id));

function keyOf(set: BitSet, [{ size, spillSize, spillAlignment }]: readonly Sizes[]): string {
  return `${size} ${spillSize} ${spillAlignment} ${set.key()}`;
}

export function inferClasses(
  declared: readonly ClassSeed[],
  subRegisters: SubRegisters,
  outermostFirst: readonly IndexNode[],
): ClassNode[] {
  const classes: ClassNode[] = [];
  const byKey = new Map<string, ClassNode>();
  const imageSets = new Map<string, BitSet>();
  const overlapsOf = memoized((_set: BitSet): Overlaps => ({ positions: [], searched: 0 }));

  function imageOf(ids: readonly number[]): Image {
    const fresh = BitSet.of(ids);
    return { ids, set: getOrAdd(imageSets, fresh.key(), () => fresh) };
  }

  function overlapping(set: BitSet): readonly number[] {
    const overlaps = overlapsOf(set);
    for (; overlaps.searched < classes.length; overlaps.searched++) {
      const other = classes[overlaps.searched];
      if (!other.isArtificial && set.overlaps(other.set)) overlaps.positions.push(overlaps.searched);
    }
    return overlaps.positions;
  }

  function add(seed: ClassSeed, set: BitSet): ClassNode {
    if (classes.length === MAX_REGISTER_CLASSES) {
      throw new InputError(
        `more than ${MAX_REGISTER_CLASSES} register classes, with those inferred`,
        declared[0].record?.range,
      );
    }
    const isArtificial = seed.members.every((register) => register.isArtificial);
    const node = { ...seed, set, isArtificial, withSubRegister: new Map(), images: new Map() };
    classes.push(node);
    const key = keyOf(set, seed.sizes);
    if (!byKey.has(key) && !(isArtificial && seed.record)) byKey.set(key, node);
    return node;
  }

  function subClass(
    { sizes }: ClassNode,
    members: RegisterNode[],
    name: string,
    origin?: ClassSeed["origin"],
  ): ClassNode {
    const set = setOf(members);
    return byKey.get(keyOf(set, sizes)) ?? add({ name, members, sizes, origin }, set);
  }

  function splitByIndex(whole: ClassNode): void {
    const holders = new Map<IndexNode, RegisterNode[]>();
    for (const register of whole.members) {
      for (const index of register.isArtificial ? [] : subRegisters.of(register).keys())
        addTo(holders, index, register);
    }
    for (const [index, members] of inIndexOrder(holders)) {
      if (members.length === whole.members.length) {
        const ids = members.map((register) => (subRegisters.of(register).get(index) as RegisterNode).id);
        whole.images.set(index, imageOf(ids));
        whole.withSubRegister.set(index, whole);
      } else if (!index.isArtificial) {
        whole.withSubRegister.set(index, subClass(whole, members, `${whole.name}_with_${index.name}`));
      }
    }
  }

  function intersectWithOthers(one: ClassNode): void {
    for (let position = 0, end = classes.length; position < end; position++) {
      const other = classes[position];
      if (other === one || !one.set.overlaps(other.set)) continue;
      const a = one.sizes[0];
      const b = other.sizes[0];
      const first = (b.spillSize - a.spillSize || b.spillAlignment - a.spillAlignment) > 0 ? other : one;
      const second = first === one ? other : one;
      if (second.set.includes(first.set) && !first.isArtificial) continue;
      const members = first.members.filter((register) => second.set.has(register.id));
      subClass(first, members, `${first.name}_and_${second.name}`);
    }
  }

  /** The subsets of each class that have been tried. Most come up many times. */
  const cutsOf = memoized((_wide: ClassNode) => new Set<string>());

  function isNewCut(wide: ClassNode, { ids }: Image, narrow: BitSet): boolean {
    let cut = "";
    for (let start = 0; start < ids.length; start += 16) {
      let kept = 0;
      for (let at = start; at < start + 16 && at < ids.length; at++) kept = 2 * kept + Number(narrow.has(ids[at]));
      cut += String.fromCharCode(kept);
    }
    const cuts = cutsOf(wide);
    return cuts.size < cuts.add(cut).size;
  }

  function splitByNarrowClass(wide: ClassNode, firstCandidate: number): void {
    // If all of `wide` maps into one class, the subclasses of that class cover the indices composed from this one.
    const answered = new Set<IndexNode>();
    for (const index of outermostFirst) {
      const image = wide.images.get(index);
      if (!image || answered.has(index)) continue;
      const positions = overlapping(image.set);
      let isAnswered = false;
      for (let at = 0; at < positions.length; at++) {
        if (positions[at] < firstCandidate) continue;
        const narrow = classes[positions[at]];
        if (narrow.set.includes(image.set)) {
          isAnswered = true;
        } else if (isNewCut(wide, image, narrow.set)) {
          const members = wide.members.filter((_, member) => narrow.set.has(image.ids[member]));
          const through = narrow.origin && index.composed.get(narrow.origin.index);
          const origin =
            through && narrow.origin ? { index: through, narrow: narrow.origin.narrow } : { index, narrow };
          subClass(wide, members, `${wide.name}_with_${origin.index.name}_in_${origin.narrow.name}`, origin);
        }
      }
      if (isAnswered) for (const further of index.composed.values()) answered.add(further);
    }
  }

  for (const seed of declared) add(seed, setOf(seed.members));
  // After each round, the older classes are matched against those that it inferred.
  for (let position = 0, generationEnd = classes.length; position < classes.length; position++) {
    const current = classes[position];
    if (current.isArtificial) continue;
    splitByIndex(current);
    intersectWithOthers(current);
    splitByNarrowClass(current, 0);
    if (position + 1 !== generationEnd) continue;
    const nextEnd = classes.length;
    for (const older of classes.slice(0, generationEnd)) splitByNarrowClass(older, generationEnd);
    generationEnd = nextEnd;
  }
  return classes;
}
