// Runs a program on variables, once for each way through its blocks. It mirrors machine/evaluator.ts.

import { MAX_PROOF_PATHS } from "../limits.ts";
import { type Cell, cellOf, mapCell, pack, termsOf, type Value } from "../machine/cell.ts";
import type { EventKind } from "../machine/events.ts";
import { receivedInput } from "../machine/events.ts";
import type { RegisterWrite } from "../machine/machine.ts";
import { sectionAfter } from "../machine/memory.ts";
import type { Place } from "../machine/places.ts";
import type { Access, CodeBlock, Program, Step } from "../machine/program.ts";
import { inOrder, type Term } from "../terms/term.ts";
import type { SymbolicInput } from "./inputs.ts";
import { type History, Obstacle, SymbolicMemory } from "./memory.ts";

interface SymbolicEvent {
  readonly kind: EventKind;
  readonly values: readonly Value[];
  /** By the time that it comes. */
  readonly isUndefined: Term;
  /** If it releases. */
  readonly memory: History | undefined;
}

export class Trace {
  /** Whether the run goes this way, and whether it then has undefined behaviour. */
  isTaken: Term;
  isUndefined: Term;
  isOverstated: Term;
  hasTrapped = false;
  readonly writes: RegisterWrite<Value>[] = [];
  readonly events: SymbolicEvent[] = [];
  readonly memory: SymbolicMemory;
  /** At each branch with a choice, the ways that it has not taken. */
  readonly forks: (readonly number[])[] = [];
  readonly #program: Program;
  readonly #input: SymbolicInput;
  readonly #leader: Trace | undefined;
  readonly #values = new Map<Term, Term>();
  readonly #units = new Map<string, Cell>();

  /** `choices` are the first branches to take, by their index in each block. `leader` is BEFORE's, for AFTER. */
  constructor(program: Program, input: SymbolicInput, choices: readonly number[], leader?: Trace) {
    const { terms, isLenient } = program.world;
    [this.#program, this.#input, this.#leader] = [program, input, leader];
    [this.isTaken, this.isUndefined, this.isOverstated] = [terms.true, terms.false, terms.false];
    this.memory = new SymbolicMemory(program.world, input);
    this.#values.set(isLenient, terms.false);
    const made: number[] = [];
    for (let code: CodeBlock | undefined = program.blocks[0]; code; ) {
      for (const step of code.steps) if (!this.hasTrapped) this.#perform(step);
      code = this.hasTrapped ? undefined : this.#leave(code, made, choices.at(made.length));
    }
  }

  #leave(code: CodeBlock, made: number[], chosen: number | undefined): CodeBlock | undefined {
    const { terms } = this.#program.world;
    let isOpen = terms.true;
    // The last way is to take no branch.
    const ways = [...code.branches.map(({ condition }) => this.#term(condition)), terms.true].map((condition) => {
      const isTaken = isOpen.and(condition);
      isOpen = isOpen.and(condition.not());
      return isTaken;
    });
    const [first, ...others] = [...ways.keys()].filter((index) => !ways[index].is(0));
    if (chosen === undefined) this.forks.push(...others.map((index) => [...made, index]));
    made.push(chosen ?? first);
    this.isTaken = this.isTaken.and(ways[chosen ?? first]);
    const next = code.branches.at(chosen ?? first)?.target;
    for (const { from, to } of next?.entries.get(code) ?? []) this.#assign(to, this.#value(from));
    return next;
  }

  /** With this path's values in place of the variables that steps set. */
  #term(root: Term): Term {
    const values = this.#values;
    const valueOf = (term: Term): Term => values.get(term) ?? term;
    inOrder(
      [root],
      (term) => term.operands.length === 0 || values.has(term),
      (term) => {
        values.set(term, term.table.rebuild(term, term.operands.map(valueOf)));
      },
    );
    return valueOf(root);
  }

  #value(value: Value): Cell {
    return mapCell(value, (term) => this.#term(term));
  }

  #assign(variables: Value, value: Value): void {
    const given = termsOf(value);
    for (const [at, term] of termsOf(variables).entries())
      if (term.kind === "variable") this.#values.set(term, given[at]);
  }

  readRegister({ pieces }: Place): Cell {
    const { terms } = this.#program.world;
    const parts = pieces.map(({ unit, width }) => {
      const held = this.#units.get(unit);
      if (!held) return cellOf(this.#input.named(unit, width));
      if (held.width >= width) return mapCell(held, (bits) => bits.slice(0, width));
      const zeros = terms.constant(width - held.width, 0);
      return pack([held, this.#leader ? cellOf(terms.variable(zeros.width)) : cellOf(zeros, zeros.not())]);
    });
    return pack(parts);
  }

  #access(stated: Access): Access {
    const access = { ...stated, address: this.#term(stated.address) };
    if (this.#leader || access.isIntoOwnObject) return access;
    const bytes = Array.from({ length: access.size }, (_, at) => this.memory.isShared(access.address.add(at)).not());
    this.isUndefined = this.isUndefined.or(access.address.table.any(bytes));
    return access;
  }

  #addEvent(kind: EventKind, values: readonly Value[]): void {
    const led = this.#leader?.events[this.events.length]?.kind ?? kind;
    const { releases, acquires } = led;
    this.memory.section = sectionAfter(this.memory.section, led);
    this.events.push({
      kind,
      isUndefined: this.isUndefined,
      values: values.map((value) => this.#value(value)),
      memory: releases ? this.memory.release() : undefined,
    });
    if (acquires) this.memory.acquire();
  }

  #perform(step: Step): void {
    switch (step.kind) {
      case "read":
        return this.#assign(step.into, this.readRegister(step.place));
      case "write": {
        const [{ site, place, type }, value] = [step, this.#value(step.value)];
        if (step.isResult) this.writes.push({ site, place, type, value });
        for (const { unit, offset, width } of place.pieces)
          this.#units.set(
            unit,
            mapCell(value, (bits) => bits.slice(Number(offset), width)),
          );
        return;
      }
      case "load":
        return this.#assign(step.into, this.memory.load(this.#access(step.access)));
      case "store":
        return this.memory.store(this.#access(step.access), this.#value(step.value));
      // A copy of any length is as a call: both versions must make it, on the same memory.
      case "block":
      case "event":
        return this.#addEvent(step.event, step.values);
      case "receive":
        return void this.#values.set(
          step.into,
          this.#input.named(receivedInput(step.name, this.events.length), step.into.width),
        );
      case "fill":
        return;
      case "require":
        this.isUndefined = this.isUndefined.or(this.#term(step.holds).not());
        return;
      case "overstate":
        this.isOverstated = this.isOverstated.or(this.#term(step.holds));
        return;
      case "trap":
        this.hasTrapped = true;
    }
  }
}

export function tracesOf(program: Program, input: SymbolicInput, leader?: Trace): Trace[] {
  if (program.hasLoop) throw new Obstacle("it has a loop");
  const pending: (readonly number[])[] = [[]];
  const traces: Trace[] = [];
  for (const choices of pending) {
    if (pending.length > MAX_PROOF_PATHS) throw new Obstacle(`it has more than ${MAX_PROOF_PATHS} paths`);
    const trace = new Trace(program, input, choices, leader);
    traces.push(trace);
    pending.push(...trace.forks);
  }
  return traces;
}
