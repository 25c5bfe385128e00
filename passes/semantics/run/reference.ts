// Runs the generic version, on inputs that are moved until each of its accesses lands in memory that exists.
import { Random } from "../../../support/random.ts";
import type { Hints } from "../inputs/hints.ts";
import { type Drawn, Input, type UndefFill } from "../inputs/input.ts";
import { Sampler } from "../inputs/sampler.ts";
import type { Shape } from "../inputs/shapes.ts";
import { ones } from "../machine/bits.ts";
import { type Ending, Evaluator } from "../machine/evaluator.ts";
import { addressInput, Layout } from "../machine/layout.ts";
import { Machine } from "../machine/machine.ts";
import type { Access, Program, Site } from "../machine/program.ts";
import { type Effort, OVERSTATED } from "../search.ts";
import { valueOf } from "../terms/term.ts";
import { holds, type Region } from "./address-space.ts";
import { RUN_LOOP_STEPS } from "./limits.ts";
import type { Objects } from "./objects.ts";
import type { Plan } from "./probes.ts";
import { observesAnything, placesIn, type Trial, TrialRecorder } from "./trial.ts";

interface Run {
  readonly machine: Machine;
  readonly recorder: TrialRecorder;
  readonly ending: Ending;
}

/** An access of one run. `index` counts them. */
interface Landing {
  readonly index: number;
  readonly access: Access;
  readonly address: bigint;
  readonly size: number;
}

/** How many inputs may be drawn for each that is wanted, as some give no defined result. */
const DRAWS_PER_INPUT = 4;
/** For a function that reads nothing. Only the junk differs. */
const JUNK_ONLY_INPUTS = 8;
const MOST_MOVES = 6;
const PAUSES_OF_ENDLESS_LOOP = 12;

const isCall = ({ operands }: Site, { byGeneric }: Plan): boolean => byGeneric.get(operands)?.point.kind === "call";

export class Reference {
  readonly layout: Layout;
  /** Those that its accesses may touch. */
  readonly regions: readonly Region[];
  /** Why agreement on the trials would not make the two the same. */
  doubt: string | undefined;
  /** Why the last input gave no trial. */
  obstacle: string = "it has nothing to observe";
  readonly #evaluator: Evaluator;
  readonly #plan: Plan;
  readonly #arena: Region;

  readonly #places: ReturnType<typeof placesIn>;
  readonly #accesses = new Map<Site, Access>();
  /** With no phi, store or call, each turn of a loop is like the first. */
  readonly #loopsAlike: boolean;

  constructor(program: Program, plan: Plan, objects: Objects) {
    this.#evaluator = new Evaluator(program);
    this.#plan = plan;
    this.#arena = objects.heap.arena;

    this.#places = placesIn(program.fn);
    const addresses = new Map(
      Array.from(objects.addresses, ([name, address]) => [addressInput(name), BigInt(address)]),
    );
    const fixed = new Input(
      (_shape, _earlier, from) => (from.kind === "named" && addresses.get(from.name)) || 0n,
      "zeros",
    );
    this.layout = new Layout(program.world, fixed);
    const steps = program.blocks.flatMap((code) => code.steps);
    for (const step of steps)
      if (step.kind === "load" || step.kind === "store") this.#accesses.set(step.site, step.access);
    for (const { name, mayBeNull } of program.world.objects.values())
      if (mayBeNull) this.doubt = `${name} may be null, which is not tried`;
    const usesMemory = this.#accesses.size > 0 || steps.some(({ kind }) => kind === "block");
    this.regions = [...(usesMemory ? [this.#arena] : []), ...objects.regions];
    this.#loopsAlike =
      !plan.onlyEnd &&
      program.blocks.every(({ entries }) => entries.size === 0) &&
      !steps.some(({ kind }) => kind === "store" || kind === "block" || kind === "receive");
  }

  #run(input: Input): Run {
    const machine = new Machine(input, this.layout, undefined, (site) => isCall(site, this.#plan));
    const recorder = new TrialRecorder(machine, this.#plan, this.#places);
    const ending = this.#evaluator.run(machine, this.#evaluator.size + RUN_LOOP_STEPS, Infinity);
    return { machine, recorder, ending };
  }

  /** An access with a bad address ends the run before it is made. It counts too. */
  #landings({ machine, ending: { stop, site } }: Run): Landing[] {
    const made = machine.memory.touches.map(({ access, address, size }, index) => ({ index, access, address, size }));
    const access = stop?.kind === "undefined" && site ? this.#accesses.get(site) : undefined;
    return access
      ? [...made, { index: made.length, access, address: valueOf(access.address), size: access.size }]
      : made;
  }

  #isAstray({ access, address, size }: Landing): boolean {
    if (address % BigInt(access.align) !== 0n) return true;
    if (access.isIntoObject && this.layout.objectAt(address)?.visibility === "hidden") return false;
    return !this.regions.some(
      (region) => (region === this.#arena) !== access.isIntoObject && holds(region, address, size),
    );
  }

  /** Adds the distance to one input after another, until the access follows. */
  #moved(run: Run, { index, address }: Landing, spot: bigint): Run | undefined {
    const { draws, undefFill } = run.machine.input;
    const values = draws.map(({ value }) => value);
    const rank = ({ type, role }: Shape): number => Number(type.kind === "pointer") + Number(role === "address");
    const movable = [...draws.keys()].reverse().filter((at) => rank(draws[at].shape) > 0);
    for (const at of movable.sort((a, b) => rank(draws[b].shape) - rank(draws[a].shape))) {
      const value = (values[at] + spot - address) & ones(draws[at].shape.type.bits);
      const moved = this.#run(Input.of(values.with(at, value), undefFill));
      if (this.#landings(moved).at(index)?.address === spot) return moved;
    }
    return undefined;
  }

  /** At times at either end of the arena, so that an access which is too wide faults. */
  #spotFor({ access, size }: Landing, random: Random | undefined): bigint {
    const object = this.#evaluator.program.world.rootOf(access.address);
    if (object) return object.address.value;
    const { start, size: room } = this.#arena;
    const offset = !random
      ? room / 2
      : random.chance(30)
        ? random.pick([0, room - size])
        : room / 2 + random.below(256);
    return BigInt(start + offset - (offset % access.align));
  }

  #trial(input: Input, random?: Random): Trial | undefined {
    let run: Run | undefined = this.#run(input);
    const first = random?.chance(30) && this.#landings(run).find(({ access }) => !access.isIntoObject);
    if (first) run = this.#moved(run, first, this.#spotFor(first, random)) ?? run;
    for (let moves = 0; run && this.regions.length > 0; moves++) {
      const stray: Landing | undefined = this.#landings(run).find((each) => this.#isAstray(each));
      if (!stray) break;
      run = moves < MOST_MOVES ? this.#moved(run, stray, this.#spotFor(stray, random)) : undefined;
    }
    if (!run) return void (this.obstacle = "its accesses cannot all be moved into the memory that it is given");

    const { machine, recorder, ending } = run;
    const { stop } = ending;
    if (stop?.kind === "undefined")
      return void (this.obstacle = `every input gives undefined behaviour: ${stop.reason}`);
    if (stop?.kind === "limit" && !this.#loopsAlike) this.doubt = "on some inputs it runs past the step limit";
    if (stop?.kind === "trap" && machine.memory.touches.some(({ isStore }) => isStore))
      this.doubt = "what it stores before a trap cannot be compared";
    if (machine.events.some(({ site }) => site.opcode.startsWith("G_MEM") || site.opcode === "G_BZERO"))
      return undefined;
    const trial = recorder.finish(
      stop?.kind === "limit" ? "cut" : stop ? "trap" : "end",
      this.regions,
      PAUSES_OF_ENDLESS_LOOP,
    );
    const stores = (): boolean =>
      !stop &&
      machine.memory
        .atEnd()
        .some(({ lines }) => [...lines.values()].some((each) => each.present !== (each.undef | each.poison)));
    if (observesAnything(trial) || stores()) {
      if (machine.isOverstated) this.doubt ??= OVERSTATED;
      return trial;
    }
    if (trial.pauses.some(({ values, memory }) => values.length > 0 || memory))
      this.obstacle = "its results are undefined on every input";
    return undefined;
  }

  /** For these values, in the order in which the function reads them. */
  trialOf(values: readonly bigint[], junk: UndefFill): Trial | undefined {
    return this.#trial(Input.of(values, junk));
  }

  draw({ inputs, seed }: Effort, hints: Hints): Trial[] {
    const random = new Random(seed);
    const { start, size } = this.#arena;
    const inArena = (shape: Shape): bigint | Shape => {
      if (shape.role !== "address" || this.regions[0] !== this.#arena) return shape;
      if (shape.type.kind === "pointer") return BigInt(start + size / 2 + 16 * random.below(random.pick([2, 64])));
      // An offset is better drawn as any integer.
      return random.chance(80) ? { ...shape, role: undefined } : shape;
    };
    const sampler = new Sampler(seed, hints, { choose: inArena, hasJunk: true });
    const trials: Trial[] = [];
    let last: Drawn | undefined;
    for (let tried = 0, wanted = inputs; trials.length < wanted && tried < DRAWS_PER_INPUT * wanted; tried++) {
      const input = sampler.next(last, this.#evaluator.program.comparisons);
      const trial = this.#trial(input, random);
      last = trial?.input ?? input;
      if (trial) trials.push(trial);
      if (last.draws.length === 0) wanted = Math.min(wanted, JUNK_ONLY_INPUTS);
    }
    return trials;
  }
}
