// Trials of one function as commands, and what their output shows. The two halves must stay in step.
import { scalar } from "../../target/types.ts";
import { showValue } from "../explain.ts";
import { bitLength, ones, reversed, trailingZeros } from "../machine/bits.ts";
import { LINE_BYTES } from "../machine/bytes.ts";
import type { Layout } from "../machine/layout.ts";
import { defined, mapPacked, type Packed, wrongIn } from "../machine/packed.ts";
import type { Place } from "../machine/places.ts";
import { DATA, heapFor, PC, REGISTERS, type Region, SP, STATE } from "./address-space.ts";
import { type ElfKind } from "./elf.ts";
import { backgroundOf, JUNK, junkOffset } from "./junk.ts";
import type { Probe } from "./probes.ts";
import type { RegisterMap } from "./register-map.ts";
import type { Script } from "./script.ts";
import type { Lines, Pause, Trial } from "./trial.ts";
import { readUnsigned, viewOf } from "./words.ts";

/** A function in the program. */
export interface Subject {
  readonly kind: ElfKind;
  readonly entry: number;
  readonly pushedBytes: number;
  readonly map: RegisterMap;
  readonly layout: Layout;
  readonly regions: readonly Region[];
  /** The probe at which the code with that pc has paused. */
  readonly probeAt: (pc: number) => Probe | undefined;
}

export interface Job {
  readonly subject: Subject;
  readonly trials: readonly Trial[];
  /** Prints at each pause, and all of memory after each trial, so that a crash or a stray store has a known input. */
  readonly isCareful: boolean;
}

export interface Mismatch {
  /** What differs, as in `$x0`. */
  readonly what: string;
  readonly expected: string;
  readonly actual: string;
}

/** Maps the heap, since the program may start afresh here. The result makes the next `resume` enter the function. */
export function startAt(script: Script, entry: number, pushedBytes: number, wordBytes: number): () => void {
  const { arena, stack, frame } = heapFor(wordBytes);
  for (const { start, size } of wordBytes === 8 ? [arena, stack] : []) script.command("map", start, size);
  const words = script.constant(wordBytes, BigInt(entry));
  if (wordBytes < SP - PC) script.constant(SP - PC - wordBytes, 0n);
  script.constant(wordBytes, BigInt(frame - pushedBytes));
  return () => script.command("copy", STATE + PC, words, SP - PC + wordBytes);
}

export function writeJob(script: Script, { subject, trials, isCareful }: Job): void {
  const { map, regions, entry, pushedBytes, kind } = subject;
  const start = startAt(script, entry, pushedBytes, kind.wordBytes);
  const backgroundAt = (line: number): number =>
    line - regions.find(({ start, size }) => line >= start && line < start + size)!.start;
  const resetAll = (): void => {
    for (const { start, size } of regions) script.command("copy", start, DATA, size);
  };
  const printAll = (): void => {
    script.flush();
    for (const { start, size } of regions) script.print(start, size);
  };
  function putRegister(place: Place, value: bigint, junk: number): void {
    const padding = map.isNanBoxed(place) ? -1n : place.width % 8 === 0 ? 0n : BigInt(JUNK[junk]);
    const padded = padding ? value | (padding << BigInt(place.width)) : value;
    for (const { address, bytes, shift } of map.slicesOf(place))
      script.put(address, bytes, shift ? padded >> BigInt(shift) : padded);
  }
  function putLines(lines: Lines | undefined, isFresh: boolean): void {
    for (const [line, { bits }] of lines ?? [])
      if (!isFresh || bits !== backgroundOf(backgroundAt(line))) script.put(line, LINE_BYTES, bits, true);
  }

  resetAll();
  for (const { input, memory, pauses, traps } of trials) {
    const junk = junkOffset(input.undefFill);
    script.command("copy", STATE + REGISTERS, DATA + junk, map.bytes);
    for (const { from, value } of input.draws) if (from.kind === "register") putRegister(from.place, value, junk);
    putLines(memory, true);
    start();
    for (const pause of pauses) {
      script.command("resume");
      script.take(STATE + PC, kind.wordBytes);
      for (const { place } of pause.values)
        for (const { address, bytes } of map.slicesOf(place)) script.take(address, bytes);
      for (const line of pause.memory?.keys() ?? []) script.take(line, LINE_BYTES);
      for (const { place, value } of pause.results) putRegister(place, value.bits, junk);
      putLines(pause.written, false);
      if (isCareful) script.flush();
    }
    if (traps) script.command("resume");
    if (traps) script.take(STATE + PC, kind.wordBytes);
    for (const line of memory.keys()) script.command("copy", line, DATA + backgroundAt(line), LINE_BYTES);
    if (!isCareful) continue;
    printAll();
    resetAll();
  }
  if (!isCareful) printAll();
}

/** Shows the wrong bytes, in whole words. */
function inLine(line: number, expected: Packed, actual: bigint, { layout, kind }: Subject): Mismatch | undefined {
  const wrong = wrongIn(expected, defined(actual));
  if (wrong === 0n) return undefined;
  const first = trailingZeros(wrong, 0) >> 3;
  const start = first - (first % 4);
  const bytes = Math.min(4 * Math.ceil(bitLength(wrong) / 32) - start, 16);
  const inOrder = (bits: bigint): bigint => (kind.isLittle ? bits : reversed(bits, 8 * bytes, 8));
  const show = (value: Packed): string =>
    showValue(
      mapPacked(value, (bits) => inOrder((bits >> BigInt(8 * start)) & ones(8 * bytes))),
      scalar(8 * bytes),
    );
  return {
    what: `the s${8 * bytes} at [${layout.describe(BigInt(line + start))}]`,
    expected: show(expected),
    actual: show(defined(actual)),
  };
}

export interface JobResult {
  /** One for each trial that was finished or went wrong: absent where it agrees. */
  readonly mismatches: readonly (Mismatch | undefined)[];
  /** Some trial stored where none should. Only a job that is not careful leaves it open which. */
  readonly hasStrayStore: boolean;
}

export function readJob({ subject, trials, isCareful }: Job, output: Buffer): JobResult {
  const { map, kind, regions, probeAt } = subject;
  const view = viewOf(output);
  let at = 0;
  const next = (bytes: number, isLittle: boolean = kind.isLittle): bigint =>
    readUnsigned(view, (at += bytes) - bytes, bytes, isLittle);
  const nextStop = (expected: string): Mismatch | undefined => {
    const actual = probeAt(Number(next(kind.wordBytes)))?.name ?? "other code";
    return actual === expected ? undefined : { what: "the next step", expected, actual };
  };
  function readPause({ probe, values, memory }: Pause): Mismatch | undefined {
    let found = nextStop(probe.expected);
    for (const { label, type, place, value } of values) {
      let bits = 0n;
      for (const { bytes, shift } of map.slicesOf(place)) bits |= shift ? next(bytes) << BigInt(shift) : next(bytes);
      const actual = defined(bits & ones(type.bits));
      if (wrongIn(value, actual) !== 0n)
        found ??= { what: label, expected: showValue(value, type), actual: showValue(actual, type) };
    }
    for (const [line, expected] of memory ?? []) {
      const mismatch = inLine(line, expected, next(LINE_BYTES, true), subject);
      found ??= mismatch;
    }
    return found;
  }
  function readAllMemory(): Mismatch | undefined {
    let found: Mismatch | undefined;
    for (const { start, size } of regions) {
      const bytes = output.subarray(at, (at += size));
      if (found || bytes.equals(JUNK.subarray(0, bytes.length))) continue;
      const first = bytes.findIndex((byte, index) => byte !== JUNK[index]);
      const offset = first - (first % LINE_BYTES);
      found = inLine(
        start + offset,
        defined(backgroundOf(offset)),
        readUnsigned(viewOf(bytes), offset, LINE_BYTES, true),
        subject,
      );
    }
    return found;
  }

  const mismatches: (Mismatch | undefined)[] = [];
  for (const { pauses, traps } of trials) {
    let found: Mismatch | undefined;
    for (const pause of traps ? [...pauses, undefined] : pauses) {
      // The program has died in this trial.
      if (at === output.length)
        return { mismatches: found ? [...mismatches, found] : mismatches, hasStrayStore: false };
      const mismatch = pause ? readPause(pause) : nextStop("a trap");
      found ??= mismatch;
    }
    const stray = isCareful ? readAllMemory() : undefined;
    mismatches.push(found ?? stray);
  }
  return { mismatches, hasStrayStore: !isCareful && readAllMemory() !== undefined };
}
