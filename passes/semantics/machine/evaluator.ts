// Runs a program on one input.

import { blockShape } from "../inputs/shapes.ts";
import { MAX_BLOCK_BYTES } from "../limits.ts";
import { evaluate, inOrder, partsOf, type Term } from "../terms/term.ts";
import { ones } from "./bits.ts";
import { LINE_BYTES } from "./bytes.ts";
import { receivedInput } from "./events.ts";
import type { Machine } from "./machine.ts";
import { assign, mapPacked, type Packed, packedOf } from "./packed.ts";
import {
  type Access,
  type CodeBlock,
  type Program,
  type Site,
  type Step,
  termsAtExit,
  termsReadBy,
} from "./program.ts";
import { Stop } from "./stop.ts";

/** The terms to compute ahead of each step, and last those for leaving the block. */
interface Schedule {
  readonly steps: readonly Step[];
  readonly terms: readonly (readonly Term[])[];
  /** What it counts towards the step limit. */
  readonly cost: number;
}

export interface Ending {
  readonly blocksRun: number;
  /** Absent if it came to its end. */
  readonly stop?: Stop;
  readonly site?: Site;
}

const [TOO_LONG, TRAPPED] = [new Stop("limit"), new Stop("trap")];
/** About as many as an instruction has. */
const TERMS_PER_STEP = 4;

export class Evaluator {
  readonly program: Program;
  /** The cost of all its blocks. */
  readonly size: number = 0;
  readonly #schedules = new Map<CodeBlock, Schedule>();

  /** A term is computed only if a step needs it, and not again in a block that its first one dominates. */
  constructor(program: Program) {
    this.program = program;
    const { blocks, dominates } = program;
    const needed = partsOf(blocks.flatMap((code) => [...code.steps.flatMap(termsReadBy), ...termsAtExit(code)]));
    const homes = new Map<Term, CodeBlock>();
    for (const code of blocks) {
      const steps = code.steps.filter((step) => step.kind !== "fill" || needed.has(step.into));
      const isDone = (term: Term): boolean => {
        const home = homes.get(term);
        return !term.compute || home === code || (home !== undefined && dominates(home, code));
      };
      let work = 0;
      const terms = [...steps.map(termsReadBy), termsAtExit(code)].map((roots) => {
        const list: Term[] = [];
        inOrder(roots, isDone, (term) => {
          homes.set(term, code);
          list.push(term);
          work += 1 + (term.width >> 8) ** 2;
        });
        return list;
      });
      const cost = 1 + steps.length + Math.ceil(work / TERMS_PER_STEP);
      this.#schedules.set(code, { steps, terms, cost });
      this.size += cost;
    }
  }

  run(machine: Machine, maxSteps: number, maxBlocks: number): Ending {
    let [code] = this.program.blocks;
    let blocksRun = 0;
    let step: Step | undefined;
    try {
      for (;;) {
        const { steps, terms, cost } = this.#schedules.get(code)!;
        code.reachedBy = machine.input;
        machine.steps += cost;
        if (++blocksRun > maxBlocks || machine.steps > maxSteps) return { blocksRun, stop: TOO_LONG };
        machine.watcher?.onBlock(code);
        for (let index = 0; index <= steps.length; index++) {
          for (const term of terms[index]) evaluate(term);
          if (index < steps.length) perform((step = steps[index]), machine);
        }
        const next = code.branches.find(({ condition }) => condition.value === 1n)?.target;
        if (!next) return { blocksRun };
        // The phis of a block read all their sources before any is set.
        const moves = next.entries.get(code) ?? [];
        for (const [at, value] of moves.map(({ from }) => packedOf(from)).entries()) assign(moves[at].to, value);
        code = next;
      }
    } catch (stop) {
      if (!(stop instanceof Stop)) throw stop;
      return { blocksRun, stop, site: step?.site };
    }
  }
}

function touch(machine: Machine, site: Site, access: Access, isStore: boolean, size: number = access.size): bigint {
  const address = access.address.value;
  machine.memory.touch({ site, access, address, size, isStore, section: machine.section }, !machine.leader);
  return address;
}

function perform(step: Step, machine: Machine): void {
  const { site } = step;
  switch (step.kind) {
    case "read":
      return assign(step.into, machine.readRegister(step.place, step.shape));
    case "write": {
      const { place, type } = step;
      const value = packedOf(step.value);
      const write = { site, place, type, value };
      if (step.isResult) machine.writes.push(write);
      machine.watcher?.onWrite(write, step.isResult);
      return machine.writeRegister(place, value);
    }
    case "load": {
      const address = touch(machine, site, step.access, false);
      return assign(step.into, machine.memory.load(address, step.access.size, step.shape, step.toMemory));
    }
    case "store":
      return machine.memory.store(touch(machine, site, step.access, true), step.access.size, packedOf(step.value));
    case "block":
      return performBlock(step, machine);
    case "receive":
      step.into.value =
        machine.input.named(receivedInput(step.name, machine.events.length), step.shape).value & ones(step.into.width);
      return;
    case "fill":
      step.into.value = machine.fill(step.into.width, step.into);
      return;
    case "require":
      if (step.holds.value === 0n) throw new Stop("undefined", step.reason);
      return;
    case "overstate":
      machine.isOverstated ||= step.holds.value === 1n;
      return;
    case "event":
      return machine.addEvent(site, step.event, step.values.map(packedOf));
    case "trap":
      throw TRAPPED;
  }
}

function performBlock(
  { site, to, from, filler, length, event, values }: Step & { kind: "block" },
  machine: Machine,
): void {
  if (length.value > MAX_BLOCK_BYTES) return machine.addEvent(site, event, values.map(packedOf));
  const size = Number(length.value);
  if (size === 0) return;
  machine.steps += size >> 4;
  const [source, target] = [from ? touch(machine, site, from, false, size) : 0n, touch(machine, site, to, true, size)];
  const pieceAt = (offset: bigint, bytes: number): Packed =>
    filler
      ? mapPacked(packedOf(filler), (byte) => (byte * ones(8 * bytes)) / 0xffn)
      : machine.memory.load(source + offset, bytes, blockShape(bytes));
  const pieces = Array.from({ length: Math.ceil(size / LINE_BYTES) }, (_, index) => {
    const [offset, bytes] = [BigInt(index * LINE_BYTES), Math.min(LINE_BYTES, size - index * LINE_BYTES)];
    return { offset, bytes, value: pieceAt(offset, bytes) };
  });
  for (const { offset, bytes, value } of pieces) machine.memory.store(target + offset, bytes, value);
}
