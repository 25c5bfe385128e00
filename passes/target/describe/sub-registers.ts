// Every sub-register of every register, each under one index.

import { MAX_NESTING } from "./limits.ts";
import type { RegisterNode, RegisterSets } from "./register-sets.ts";
import { type IndexNode, inIndexOrder, type SubRegisterIndices } from "./sub-register-indices.ts";

/** The sub-registers of one register, both ways. */
interface SubRegisterMap {
  readonly at: Map<IndexNode, RegisterNode>;
  readonly indexOf: Map<RegisterNode, IndexNode>;
}

export class SubRegisters {
  readonly #maps = new Map<RegisterNode, SubRegisterMap>();
  readonly #indices: SubRegisterIndices;
  readonly #sets: RegisterSets;

  constructor(sets: RegisterSets, indices: SubRegisterIndices) {
    this.#sets = sets;
    this.#indices = indices;
    for (const register of sets.registers) this.#mapOf(register, 0);
    indices.settlePieces();

    const startingWith = new Map<RegisterNode, RegisterNode[]>(sets.registers.map((register) => [register, []]));
    const covered = sets.registers.filter((register) => register.isCovered);
    for (const register of covered) if (register.parts.length > 1) startingWith.get(register.parts[0])?.push(register);
    for (const register of covered) this.#addSecondarySubRegisters(register, startingWith);

    for (const register of sets.registers) {
      for (const [index, part] of this.of(register)) {
        if (!part.isArtificial && (!register.isArtificial || register.parts.includes(part))) index.isArtificial = false;
      }
    }
  }

  of(register: RegisterNode): ReadonlyMap<IndexNode, RegisterNode> {
    return this.#mapOf(register, 0).at;
  }

  /** Relates every two indices that follow each other in some register. Class inference must come first. */
  completeCompositions(): void {
    const shapes = new Set<string>();
    for (const register of this.#sets.registers) {
      const { at, indexOf } = this.#mapOf(register, 0);
      const members = inIndexOrder(at);
      const shape = members.map(([index, part]) => `${index.id}:${this.of(part).size}`).join();
      if (register.isTuple && shapes.has(shape)) continue;
      shapes.add(shape);
      for (const [outer, part] of members) {
        for (const [inner, piece] of this.of(part)) {
          const whole = indexOf.get(piece);
          if (whole) this.#indices.relate(outer, inner, whole);
        }
      }
    }
  }

  /** Numbers for each register such that those which overlap share one. */
  units(): Map<RegisterNode, number[]> {
    const { registers } = this.#sets;
    let next = 0;
    const own = new Map(registers.map((register) => [register, register.parts.length === 0 ? [next++] : []]));
    for (const register of registers) {
      for (const alias of register.isTuple ? [] : this.#sets.field(register.record, "Aliases")) {
        own.get(register)?.push(next);
        own.get(alias)?.push(next++);
      }
    }
    const unitsOf = (register: RegisterNode): number[] =>
      [register, ...this.of(register).values()].flatMap((part) => own.get(part) ?? []);
    return new Map(registers.map((register) => [register, [...new Set(unitsOf(register))].sort((a, b) => a - b)]));
  }

  #mapOf(register: RegisterNode, depth: number): SubRegisterMap {
    const known = this.#maps.get(register);
    if (known) return known;
    if (depth > MAX_NESTING) throw register.record.error(`Register ${register.name} has itself as a sub-register`);

    const direct = register.partIndices.map((record) => this.#indices.of(record));
    const at = new Map(direct.map((index, position) => [index, register.parts[position]]));
    if (at.size < direct.length)
      throw register.record.error(`A SubRegIndex appears twice in Register ${register.name}`);
    // A part's own sub-registers keep their indices, unless an earlier part has taken them.
    const unnamed = new Set<RegisterNode>();
    for (const part of register.parts) {
      for (const [index, piece] of this.#mapOf(part, depth + 1).at) {
        if (at.has(index)) unnamed.add(piece);
        else at.set(index, piece);
      }
    }
    if (unnamed.size > 0) this.#nameByComposition(at, direct, unnamed);

    const map = { at, indexOf: new Map(Array.from(at, ([index, part]) => [part, index])) };
    this.#maps.set(register, map);
    for (const [position, part] of register.parts.entries()) {
      if (!part.isCovered || part.isArtificial || direct[position].pieces.length > 0) continue;
      if (part.parts.some((piece) => piece.isArtificial)) continue;
      direct[position].pieces = part.parts.map((piece) => map.indexOf.get(piece) as IndexNode);
    }
    return map;
  }

  /** Compositions that exist are used first; the rest are made up, from the last part backwards. */
  #nameByComposition(at: SubRegisterMap["at"], direct: readonly IndexNode[], unnamed: Set<RegisterNode>): void {
    const inside = (outer: IndexNode): ReadonlyMap<IndexNode, RegisterNode> => this.of(at.get(outer) as RegisterNode);
    const reached = [...direct];
    for (const outer of reached) {
      for (const [inner, whole] of inIndexOrder(outer.composed)) {
        const piece = inside(outer).get(inner);
        if (!piece || at.has(whole) || !unnamed.delete(piece)) continue;
        at.set(whole, piece);
        reached.push(whole);
      }
    }
    for (const outer of reached.reverse()) {
      for (const [inner, piece] of inIndexOrder(inside(outer))) {
        if (unnamed.delete(piece)) at.set(this.#indices.composition(outer, inner), piece);
      }
    }
  }

  /** A register whose parts all lie in this one is a sub-register too, as a pair is of a quadruple. */
  #addSecondarySubRegisters(
    register: RegisterNode,
    startingWith: ReadonlyMap<RegisterNode, readonly RegisterNode[]>,
  ): void {
    const { at, indexOf } = this.#mapOf(register, 0);
    const starts = inIndexOrder(at).map(([, part]) => part);
    const inherited = starts.length;
    for (const start of starts) {
      for (const span of startingWith.get(start) ?? []) {
        if (span === register || indexOf.has(span) || !span.parts.every((part) => indexOf.has(part))) continue;
        const index = this.#indices.concatenation(span.parts.map((part) => indexOf.get(part) as IndexNode));
        if (at.has(index)) continue;
        at.set(index, span);
        indexOf.set(span, index);
        starts.push(span);
      }
    }
    for (const span of starts.slice(inherited)) {
      for (const [inner, piece] of this.of(span)) {
        const whole = indexOf.get(piece);
        if (!whole) throw register.record.error(`No SubRegIndex for ${piece.name} in ${register.name}`);
        this.#indices.relate(indexOf.get(span) as IndexNode, inner, whole);
      }
    }
  }
}
