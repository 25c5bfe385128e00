// One input, with all that the selected code must do on it. The generic version's run says what that is.
import { memoized } from "../../../support/memoized.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { Register } from "../../mir/registers.ts";
import { scalar, type Type } from "../../target/types.ts";
import type { Drawn } from "../inputs/input.ts";
import { plainShape } from "../inputs/shapes.ts";
import { ones } from "../machine/bits.ts";
import { LINE_BYTES, type Span } from "../machine/bytes.ts";
import type { Event, Machine, RegisterWrite, Watcher } from "../machine/machine.ts";
import type { Snapshot } from "../machine/memory.ts";
import { defined, type Packed } from "../machine/packed.ts";
import { type Place, placeOf, registerWidth, sharesBits } from "../machine/places.ts";
import type { CodeBlock } from "../machine/program.ts";
import { holds, type Region } from "./address-space.ts";
import { NotRunError } from "./hooks.ts";
import { backgroundOf } from "./junk.ts";
import { leaves, type Plan, type Probe } from "./probes.ts";

export interface Expected {
  /** As the generic version calls it. */
  readonly label: string;
  readonly type: Type;
  readonly place: Place;
  readonly value: Packed;
}

/** Lines of memory, by address. */
export type Lines = ReadonlyMap<number, Packed>;

export interface Pause {
  readonly probe: Probe;
  readonly values: readonly Expected[];
  /** What memory must hold here. */
  memory?: Lines;
  /** What a call gives back, and what it leaves in memory. */
  readonly results: RegisterWrite[];
  written?: Lines;
}

export interface Trial {
  readonly input: Drawn;
  /** The lines around each access, as they are on entry. */
  readonly memory: Lines;
  readonly pauses: readonly Pause[];
  /** A trap comes after the last pause. */
  readonly traps: boolean;
}

const NO_LINES: Lines = new Map();

const overlaid = ({ bits, undef, poison }: Packed, above: Span | undefined): Packed => {
  const kept = ~(above?.present ?? 0n);
  return {
    bits: (bits & kept) | (above?.bits ?? 0n),
    undef: (undef & kept) | (above?.undef ?? 0n),
    poison: (poison & kept) | (above?.poison ?? 0n),
  };
};

/** Follows one run of the generic version. */
export class TrialRecorder implements Watcher {
  readonly #machine: Machine;
  readonly #plan: Plan;
  readonly #placeOf: (register: Register, width?: number) => Place;
  readonly #pauses: Pause[] = [];
  readonly #calls: { pause: Pause; snapshot: Snapshot | undefined; epoch: number }[] = [];
  readonly #writes: RegisterWrite[] = [];
  #block!: CodeBlock;

  constructor(machine: Machine, plan: Plan, places: (register: Register, width?: number) => Place) {
    this.#machine = machine;
    this.#plan = plan;
    this.#placeOf = places;
    machine.watcher = this;
  }

  #pause(probe: Probe, values: readonly Expected[]): Pause {
    const pause = { probe, values, results: [] };
    this.#pauses.push(pause);
    return pause;
  }

  onBlock(code: CodeBlock): void {
    this.#block = code;
    const probe = this.#plan.byGeneric.get(code.number);
    if (probe) this.#pause(probe, []);
  }

  onWrite(write: RegisterWrite, isResult: boolean): void {
    const { site, place, type, value } = write;
    this.#writes.push(write);
    if (this.#plan.onlyEnd) return;
    const probe = this.#plan.byGeneric.get(site.operands);
    if (!probe) throw new NotRunError(`its ${site.opcode} writes ${place.name}`);
    if (isResult) this.#pause(probe, [{ label: place.name, type, place, value }]);
    else this.#pauses.at(-1)!.results.push(write);
  }

  onEvent({ site, kind, values, memory }: Event): void {
    const probe = this.#plan.byGeneric.get(site.operands);
    // A tail call is followed by an event for its return.
    if (!probe || kind.key === undefined) return;
    const operands = kind.operands.map(({ label, type }, at): Expected => {
      const register = probe.registers.get(label);
      if (!register) throw new NotRunError(`${label} of ${kind.name} is not in the target's register map`);
      const name = probe.point.kind === "return" ? `result ${at + 1}` : `${label} of ${kind.name}`;
      return { label: name, type, place: this.#placeOf(register, type.bits), value: values[at] };
    });
    const pause = this.#pause(probe, kind.isReturn ? [...operands, ...this.#lastValues(probe)] : operands);
    if (probe.point.kind === "call") this.#calls.push({ pause, snapshot: memory, epoch: this.#machine.memory.epoch });
  }

  /** Of the physical registers that a probe names. One that was last written in part is left out. */
  #lastValues({ registers, copies }: Probe): Expected[] {
    if (registers.size === copies.length) return [];
    return [...registers.values()].flatMap((register) => {
      if (copies.some(({ to }) => to === register)) return [];
      const whole = this.#placeOf(register);
      const last = this.#writes.findLast(({ place }) => sharesBits(place, whole));
      if (last) return last.place.name === whole.name ? { ...last, label: whole.name } : [];
      const type = scalar(whole.width);
      return { label: whole.name, type, place: whole, value: this.#machine.readRegister(whole, plainShape(type)) };
    });
  }

  #initialLines(regions: readonly Region[]): Map<number, Packed> {
    const { input, memory } = this.#machine;
    const lines = new Map<number, Packed>();
    for (const { address, size } of memory.touches) {
      const region = regions.find((each) => holds(each, address, size));
      if (!region) continue;
      const first = Number(address) - (Number(address) % LINE_BYTES) - LINE_BYTES;
      for (let line = first; line < Number(address) + size + LINE_BYTES; line += LINE_BYTES) {
        if (lines.has(line) || line < region.start || line >= region.start + region.size) continue;
        lines.set(line, overlaid(defined(backgroundOf(line - region.start)), input.knownLine(0, BigInt(line))));
      }
    }
    return lines;
  }

  /** `ending` is how the run ended. One that was cut short is compared up to `mostPauses`. */
  finish(ending: "end" | "trap" | "cut", regions: readonly Region[], mostPauses: number): Trial {
    const { input, memory, layout } = this.#machine;
    const { onlyEnd, byGeneric } = this.#plan;
    const last = this.#pauses.at(-1)?.probe;
    const end = onlyEnd ?? byGeneric.get(~this.#block.number);
    if (ending === "end" && !(last && leaves(last.point))) {
      if (!end) throw new NotRunError("it runs off the end of a block");
      this.#pause(end, this.#lastValues(end));
    }

    const initial = this.#initialLines(regions);
    const held = new Map(initial);
    const store = ({ lines }: Snapshot): void => {
      for (const [line, value] of lines.size > 0 ? held : []) held.set(line, overlaid(value, lines.get(BigInt(line))));
    };
    const isShared = ([line]: [number, Packed]): boolean => layout.isShared(BigInt(line - LINE_BYTES), 3 * LINE_BYTES);
    for (const [at, { pause, snapshot, epoch }] of this.#calls.entries()) {
      if (snapshot) store(snapshot);
      if (snapshot) pause.memory = new Map([...held].filter(isShared));
      if ((this.#calls.at(at + 1)?.epoch ?? memory.epoch) === epoch) continue;
      const changed = [...held].flatMap(([line, value]): [number, Packed][] => {
        const known = input.knownLine(epoch + 1, BigInt(line));
        return known ? [[line, overlaid(value, known)]] : [];
      });
      pause.written = new Map(changed);
      for (const [line, value] of changed) held.set(line, value);
    }
    if (ending === "end" && held.size > 0) {
      for (const snapshot of memory.atEnd()) store(snapshot);
      this.#pauses.at(-1)!.memory = held;
    }
    const pauses = ending === "cut" ? this.#pauses.slice(0, mostPauses) : this.#pauses;
    return {
      input: { draws: input.draws, undefFill: input.undefFill },
      memory: initial.size > 0 ? initial : NO_LINES,
      pauses,
      traps: ending === "trap",
    };
  }
}

/** Whether it has anything to compare, memory aside. */
export function observesAnything({ pauses, traps }: Trial): boolean {
  const isKnown = ({ value, type }: Expected): boolean => (value.undef | value.poison) !== ones(type.bits);
  return traps || pauses.some(({ probe, values }) => /block|call/.test(probe.point.kind) || values.some(isKnown));
}

/** Gives the place of a register, whole or of that width, and remembers it. */
export function placesIn(fn: MachineFunction): (register: Register, width?: number) => Place {
  const byRegister = memoized((register: Register) =>
    memoized((width: number | undefined) => placeOf(fn, register, width ?? registerWidth(fn, register))),
  );
  return (register, width) => byRegister(register)(width);
}
