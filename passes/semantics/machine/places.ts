// Which physical registers share bits.
import type { MachineFunction } from "../../mir/function.ts";
import type { Register } from "../../mir/registers.ts";
import { inMode, type Register as RegisterInfo } from "../../target/data.ts";
import { NoMeaningError } from "../hooks.ts";

/** Some bits of a register. They are the lowest bits of a register unit, which `$w0` and `$x0` share. */
interface Piece {
  readonly unit: string;
  readonly offset: bigint;
  readonly width: number;
}

export interface Place {
  /** As MIR spells it. */
  readonly name: string;
  readonly width: number;
  readonly pieces: readonly Piece[];
}

export function sharesBits(a: Place, b: Place): boolean {
  for (const { unit } of a.pieces) for (const other of b.pieces) if (other.unit === unit) return true;
  return false;
}

export function registerWidth(fn: MachineFunction, register: Register): number {
  const { description, subtarget } = fn;
  const info = fn.describe(register);
  const smallest = description.minimalClass(info);
  if (!smallest) throw new NoMeaningError(`$${info.name.toLowerCase()} has no size`);
  return description.classSize(smallest, subtarget.hardwareMode);
}

/** The lowest `width` bits of a register. */
export function placeOf(fn: MachineFunction, register: Register, width: number): Place {
  const info = fn.describe(register);
  return { name: `$${info.name.toLowerCase()}`, width, pieces: piecesOf(fn, info, 0, width) };
}

function piecesOf(fn: MachineFunction, register: RegisterInfo, start: number, width: number): Piece[] {
  const { description, subtarget } = fn;
  const mode = subtarget.hardwareMode;
  const parts = Object.entries(register.subRegisters)
    .map(([index, name]) => {
      const { size, offset } = description.subRegisterIndex(index)!;

      return { register: description.register(name)!, size: inMode(size, mode), offset: inMode(offset, mode) };
    })
    .filter(({ size }) => size > 0)
    .sort((a, b) => b.size - a.size);
  const innermost = parts.at(-1)?.register ?? register;
  if (parts.every((part) => part.offset === 0 && description.overlap(part.register, innermost))) {
    return [{ unit: innermost.name, offset: BigInt(start), width }];
  }
  if (!parts.some(({ offset }) => offset > 0) || parts.some(({ offset }) => offset < 0)) {
    throw new NoMeaningError(`the layout of $${register.name.toLowerCase()} is not described`);
  }
  const pieces: Piece[] = [];
  for (let at = 0; at < width; ) {
    const part = parts.find(({ offset }) => offset === at);
    if (!part) return [...pieces, { unit: register.name, offset: BigInt(start + at), width: width - at }];
    pieces.push(...piecesOf(fn, part.register, start + at, Math.min(part.size, width - at)));
    at += part.size;
  }
  return pieces;
}
