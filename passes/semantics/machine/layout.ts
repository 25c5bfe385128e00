// Where globals, stack objects, constants and blocks lie. All fit in 31 bits, and both versions agree on them.
import type { Block } from "../../mir/block.ts";
import type { MachineFunction } from "../../mir/function.ts";
import { constantElements } from "../../mir/ir/constants.ts";
import type { Operand } from "../../mir/operands.ts";
import { NoMeaningError } from "../hooks.ts";
import { ones, reversed } from "./bits.ts";
import { Bytes } from "./bytes.ts";
import { defined } from "./cell.ts";

const SYMBOLS = 0x5100_0000;
const CODE = 0x6100_0000;
const ARGUMENTS = 0x6200_0000;
const TABLES = 0x6300_0000;
const STACK = 0x6400_0000;
const STACK_END = 0x6c00_0000;
/** Between two symbols. Each starts inside a page, so that its low bits matter. */
const SYMBOL_STRIDE = 0x10_0000;
const SYMBOL_OFFSET = 0x800;
const OBJECT_ALIGN = 256;

/** The addresses of named things, shared by the versions that are compared. */
export type Symbols = Map<string, number>;

interface Extent {
  readonly start: number;
  readonly end: number;
}

export class Layout {
  /** The constant pool and the jump tables that have been named. */
  readonly constants = new Bytes();
  readonly #fn: MachineFunction;
  readonly #symbols: Symbols;
  /** In rising order. */
  readonly #objects: Extent[] = [];
  readonly #tables = new Map<string, number>();
  #tablesEnd = TABLES;
  readonly #blocks = new Map<bigint, Block>();

  constructor(fn: MachineFunction, symbols: Symbols) {
    this.#fn = fn;
    this.#symbols = symbols;
    for (const { size, align } of fn.frame.objects) {
      const start = roundUp(this.#stackEnd + OBJECT_ALIGN, Math.max(align, OBJECT_ALIGN));
      this.#objects.push({ start, end: start + (size || OBJECT_ALIGN) });
    }
    if (this.#stackEnd > STACK_END) throw new NoMeaningError("its stack frame is too large");
    for (const block of fn.blocks) {
      this.#blocks.set(BigInt(codeAddress(block)), block);
      const label = block.attributes.irAddressTaken;
      if (label) this.#blocks.set(BigInt(this.#symbol(`${fn.name} ${label.name}`)), block);
    }
  }

  get #stackEnd(): number {
    return this.#objects.at(-1)?.end ?? STACK;
  }

  addressOf(operand: Operand): bigint {
    const offset = "offset" in operand ? operand.offset : 0n;
    return BigInt(this.#baseOf(operand)) + offset;
  }

  blockAt(address: bigint): Block | undefined {
    return this.#blocks.get(address);
  }

  /** A load may run past the end of a stack object, as a widened one does. */
  allows(address: bigint, size: number, isStore: boolean): boolean {
    const at = Number(address);
    if (at < TABLES || at >= STACK_END) return true;
    if (at < STACK) return !isStore && at < this.#tablesEnd;
    const object = this.#objectAt(at);
    return object !== undefined && (isStore ? at + size <= object.end : at < object.end);
  }

  isConstant(address: bigint): boolean {
    const at = Number(address);
    return at >= TABLES && at < STACK;
  }

  /** Whether it lies past this version's stack objects, where another version keeps its temporaries. */
  isBeyondFrame(address: bigint): boolean {
    const at = Number(address);
    return at >= this.#stackEnd && at < STACK_END;
  }

  /** `%stack.0 + 4`, `@counter` or the bare number. */
  describe(address: bigint): string {
    const at = Number(address);
    const named = (name: string, start: number): string => (at === start ? name : `${name} + ${at - start}`);
    const object = at < this.#stackEnd ? this.#objectAt(at) : undefined;
    if (object) return named(`%stack.${this.#objects.indexOf(object)}`, object.start);
    const symbol = [...this.#symbols].find(([, start]) => start <= at && at < start + SYMBOL_STRIDE / 2);
    return symbol ? named(`@${symbol[0]}`, symbol[1]) : `0x${address.toString(16)}`;
  }

  #objectAt(address: number): Extent | undefined {
    let [low, high] = [0, this.#objects.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#objects[middle].start <= address) low = middle + 1;
      else high = middle;
    }
    return this.#objects[low - 1];
  }

  #baseOf(operand: Operand): number {
    const fn = this.#fn;
    switch (operand.kind) {
      case "global":
        return this.#symbol(String(operand.global.name), operand.global.align);
      case "externalSymbol":
      case "mcSymbol":
        return this.#symbol(operand.name);
      case "blockAddress":
        return this.#symbol(`${operand.owner.name} ${operand.block.name}`);
      case "frameIndex":
        return operand.index < 0
          ? ARGUMENTS + fn.frame.object(operand.index).offset
          : this.#objects[operand.index].start;
      case "constantPool":
        return this.#table(`constant ${operand.index}`, () =>
          pooledElements(fn.constants.entries[operand.index].value),
        );
      case "jumpTable":
        return this.#table(`jumps ${operand.index}`, (start) => jumpEntries(fn, operand.index, start));
      default:
        throw new NoMeaningError(`an operand of kind '${operand.kind}' has no address`);
    }
  }

  #symbol(name: string, align: number = 1): number {
    const start = SYMBOLS + this.#symbols.size * SYMBOL_STRIDE + SYMBOL_OFFSET;
    if (!this.#symbols.has(name)) this.#symbols.set(name, roundUp(start < CODE ? start : start + 2 ** 29, align));
    return this.#symbols.get(name)!;
  }

  #table(key: string, elementsAt: (start: number) => readonly Element[]): number {
    if (this.#tables.has(key)) return this.#tables.get(key)!;
    const start = roundUp(this.#tablesEnd, OBJECT_ALIGN);
    this.#tables.set(key, start);
    this.#tablesEnd = start;
    for (const { width, value } of elementsAt(start)) {
      const size = Math.ceil(width / 8);
      const bits = value & ones(width);
      const stored = this.#fn.dataLayout.isBigEndian ? reversed(bits, 8 * size, 8) : bits;
      this.constants.write(BigInt(this.#tablesEnd), size, defined(stored));
      this.#tablesEnd += size;
    }
    return start;
  }
}

interface Element {
  readonly width: number;
  readonly value: bigint;
}

const roundUp = (value: number, align: number): number => Math.ceil(value / align) * align;

const codeAddress = (block: Block): number => CODE + 4 * block.number;

function pooledElements(text: string): Element[] {
  const elements = constantElements(text);
  if (elements?.every((element): element is Element => element.value !== undefined)) return elements;
  throw new NoMeaningError(`the constant '${text}' has no meaning yet`);
}

function jumpEntries(fn: MachineFunction, index: number, start: number): Element[] {
  const kind = fn.jumpTableKind ?? "";
  const width = kind === "block-address" ? fn.dataLayout.pointerType(0).bits : kind.endsWith("64") ? 64 : 32;
  const origin = kind.startsWith("label-difference") ? start : 0;
  return fn.jumpTables[index].map((block) => ({ width, value: BigInt(codeAddress(block) - origin) }));
}
