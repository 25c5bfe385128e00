// A function's constants. As in LLVM, two of different types share an entry if their bytes are the same.
import { constantElements } from "./ir/constants.ts";

const MOST_SHARED_BITS = 1024;

export interface PooledConstant {
  /** An IR constant with its type, as LLVM prints it: `double 1.000000e+00`. */
  readonly value: string;
  align: number;
}

const typeOf = (text: string): string | undefined => /^(<.*?>|\S+)/.exec(text)?.[0];

export class ConstantPool {
  readonly entries: PooledConstant[] = [];
  readonly #isBigEndian: boolean;
  readonly #byText = new Map<string, number>();
  readonly #byBytes = new Map<string, number>();

  constructor(isBigEndian: boolean) {
    this.#isBigEndian = isBigEndian;
  }

  /** Returns the index of the entry that holds the constant. */
  add(value: string, align: number): number {
    const index = this.#byText.get(value) ?? this.#place(value);
    this.#byText.set(value, index);
    this.entries[index].align = Math.max(this.entries[index].align, align);
    return index;
  }

  /** A new constant's undefined lanes match zeros. An entry that has undefined lanes is never shared. */
  #place(value: string): number {
    const elements = constantElements(value) ?? [];
    const bits = elements.length * (elements[0]?.width ?? 0);
    if (bits === 0 || bits > MOST_SHARED_BITS) return this.entries.push({ value, align: 1 }) - 1;
    const digits = elements.map(({ width, value: lane = 0n }) => lane.toString(16).padStart(width / 4, "0"));
    const bytes = (this.#isBigEndian ? digits : digits.toReversed()).join("");
    const twin = this.#byBytes.get(bytes);
    if (twin !== undefined && typeOf(this.entries[twin].value) !== typeOf(value)) return twin;
    if (elements.every((element) => element.value !== undefined)) this.#byBytes.set(bytes, this.entries.length);
    return this.entries.push({ value, align: 1 }) - 1;
  }
}
