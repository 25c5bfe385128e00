import { InputError } from "../../../support/diagnostics.ts";
import { pointer, type Type } from "../../target/types.ts";
import type { IrType } from "./module.ts";

const DEFAULTS = "i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-p:64:64-a:0:64";

/** In bytes. */
interface Alignments {
  readonly abi: number;
  readonly preferred: number;
}

interface PointerLayout extends Alignments {
  readonly bits: number;
  readonly indexBits: number;
}

/** A `target datalayout` string, read. */
export class DataLayout {
  readonly text: string;
  readonly isBigEndian: boolean = false;
  readonly allocaAddressSpace: number = 0;
  readonly programAddressSpace: number = 0;
  readonly globalsAddressSpace: number = 0;
  /** In bytes. */
  readonly stackAlign: number | undefined;
  readonly #pointers = new Map<number, PointerLayout>();
  readonly #alignments = new Map<string, Alignments>();
  readonly #nonIntegral = new Set<number>();

  /** Nothing states the layout, so the width of a pointer is a guess. */
  readonly isAssumed: boolean;

  /** `assumed` counts only if `text` is empty, and is not printed. */
  constructor(text: string, assumed?: string) {
    this.text = text;
    this.isAssumed = !text && assumed !== undefined;
    for (const entry of `${DEFAULTS}-${text || (assumed ?? "")}`.split("-")) {
      const [first, ...rest] = entry.slice(1).split(":").map(Number);
      const letter = entry.charAt(0);
      if (entry.startsWith("ni:")) for (const space of rest) this.#nonIntegral.add(space);
      else if (letter === "e" || letter === "E") this.isBigEndian = letter === "E";
      else if (letter === "A") this.allocaAddressSpace = first;
      else if (letter === "P") this.programAddressSpace = first;
      else if (letter === "G") this.globalsAddressSpace = first;
      else if (letter === "S") this.stackAlign = first / 8;
      else if (letter === "p") {
        this.#pointers.set(first, { bits: rest[0], indexBits: rest[3] ?? rest[0], ...alignments(rest.slice(1)) });
      } else if (/[ifva]/.test(letter)) this.#alignments.set(letter + first, alignments(rest));
    }
  }

  #pointer(addressSpace: number): PointerLayout {
    return this.#pointers.get(addressSpace) ?? this.#pointers.get(0)!;
  }

  pointerType(addressSpace: number): Type {
    return pointer(addressSpace, this.#pointer(addressSpace).bits);
  }

  indexBits(addressSpace: number): number {
    return this.#pointer(addressSpace).indexBits;
  }

  isNonIntegral(addressSpace: number): boolean {
    return this.#nonIntegral.has(addressSpace);
  }

  /** In bytes. */
  alignOf(type: IrType, which: keyof Alignments = "abi"): number {
    switch (type.kind) {
      case "integer": {
        const widths = [...this.#alignments.keys()].filter((key) => key[0] === "i").map((key) => Number(key.slice(1)));
        const width = Math.min(Math.max(...widths), ...widths.filter((known) => known >= type.bits));
        return this.#alignments.get(`i${width}`)![which];
      }
      case "float":
      case "vector": {
        const bits = this.#bitsOf(type);
        return this.#alignments.get(type.kind[0] + bits)?.[which] ?? powerOfTwoCeiling(bits / 8);
      }
      case "pointer":
        return this.#pointer(type.addressSpace)[which];
      case "array":
        return this.alignOf(type.element, which);
      case "struct": {
        const least = type.packed && which === "abi" ? 1 : this.#alignments.get("a0")![which];
        return type.packed ? least : type.fields.reduce((most, field) => Math.max(most, this.alignOf(field)), least);
      }
      case "unsized":
        return 1;
    }
  }

  /** In bytes, with padding: the distance between neighbours in an array. 0 for an unsized type. */
  allocSizeOf(type: IrType): number {
    return alignTo(Math.ceil(this.#bitsOf(type) / 8), this.alignOf(type));
  }

  #bitsOf(type: IrType): number {
    switch (type.kind) {
      case "integer":
      case "float":
        return type.bits;
      case "pointer":
        return this.#pointer(type.addressSpace).bits;
      case "vector":
        return type.count * this.#bitsOf(type.element);
      case "array":
        return type.count * this.allocSizeOf(type.element) * 8;
      case "struct": {
        const place = (end: number, field: IrType): number =>
          alignTo(end, type.packed ? 1 : this.alignOf(field)) + this.allocSizeOf(field);
        return type.fields.reduce(place, 0) * 8;
      }
      case "unsized":
        return 0;
    }
  }
}

function alignments([abi, preferred = abi]: readonly number[]): Alignments {
  return { abi: Math.max(abi / 8, 1), preferred: Math.max(preferred / 8, 1) };
}

export function alignTo(value: number, align: number): number {
  return Math.ceil(value / align) * align;
}

export function powerOfTwoCeiling(value: number): number {
  let power = 1;
  while (power < value) power *= 2;
  return power;
}

/** For a target whose layout nothing states. */
export function layoutAdvice(layout: DataLayout): string {
  const cure = "give -data-layout=LAYOUT, or `dataLayout` for the target in the config";
  return `nothing states the target's data layout, so pointers are taken to be ${layout.pointerType(0).bits} bits wide: ${cure}`;
}

/** Loose enough for the entries of any release. */
export function checkLayout(text: string): void {
  const bad = text
    .split("-")
    .find((entry) => !/^([eE]|ve|m:\w|p[^:]*(:\d+){2,4}|[SPGAFnavifs][a-z]?:?\d\S*)$/.test(entry));
  if (bad !== undefined) throw new InputError(`'${bad}' is no part of a data layout, such as e-p:32:32-i64:64-n32`);
}
