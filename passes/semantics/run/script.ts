// The commands that the loop runs. Each is four words: a routine's address, and its three arguments.
import { COMMANDS, DATA, OUTPUT } from "./address-space.ts";
import { type ElfKind } from "./elf.ts";
import { JUNK } from "./junk.ts";
import { viewOf, writeUnsigned } from "./words.ts";

export const ROUTINES = ["copy", "write", "map", "resume", "exit"] as const;
export type Routine = (typeof ROUTINES)[number];

/** Bytes that grow at their end. */
class Growing {
  #bytes = Buffer.alloc(1 << 16);
  view = viewOf(this.#bytes);
  length = 0;

  get bytes(): Buffer {
    return this.#bytes.subarray(0, this.length);
  }

  /** Gives the offset of the new bytes. */
  grow(count: number): number {
    this.length += count;
    if (this.length > this.#bytes.length)
      this.view = viewOf((this.#bytes = Buffer.concat([this.#bytes], 4 * this.length)));
    return this.length - count;
  }
}

export class Script {
  /** How many bytes the commands so far print. */
  printed = 0;
  /** The most that wait to be printed at once. */
  outputBytes = 0;
  readonly #kind: ElfKind;
  readonly #routines: Readonly<Record<Routine, number>>;
  readonly commands = new Growing();
  /** It follows the junk. */
  readonly data = new Growing();
  #waiting = 0;

  constructor(kind: ElfKind, routines: Readonly<Record<Routine, number>>) {
    this.#kind = kind;
    this.#routines = routines;
  }

  /** The address of the next command. */
  get here(): number {
    return COMMANDS + this.commands.length;
  }

  /** Of the largest of its parts. */
  get size(): number {
    return Math.max(this.commands.length, JUNK.length + this.data.length, this.printed);
  }

  #word(value: number): void {
    const { wordBytes, isLittle } = this.#kind;
    const at = this.commands.grow(wordBytes);
    const { view } = this.commands;
    view.setUint32(isLittle ? at : at + wordBytes - 4, value, isLittle);
    if (wordBytes === 8) view.setUint32(isLittle ? at + 4 : at, value / 2 ** 32, isLittle);
  }

  command(routine: Routine, to: number = 0, from: number = 0, bytes: number = 0): void {
    this.#word(this.#routines[routine]);
    this.#word(to);
    this.#word(from);
    this.#word(bytes);
  }

  /** Adds a value to the data, and gives its address. */
  constant(bytes: number, value: bigint, isLittle: boolean = this.#kind.isLittle): number {
    const at = this.data.grow(bytes);
    writeUnsigned(this.data.view, at, bytes, isLittle, value);
    return DATA + JUNK.length + at;
  }

  put(address: number, bytes: number, value: bigint, isLittle?: boolean): void {
    this.command("copy", address, this.constant(bytes, value, isLittle), bytes);
  }

  /** They are printed at the next `flush`. */
  take(address: number, bytes: number): void {
    this.command("copy", OUTPUT + this.#waiting, address, bytes);
    this.outputBytes = Math.max(this.outputBytes, (this.#waiting += bytes));
  }

  print(address: number, bytes: number): void {
    this.command("write", 0, address, bytes);
    this.printed += bytes;
  }

  flush(): void {
    if (this.#waiting > 0) this.print(OUTPUT, this.#waiting);
    this.#waiting = 0;
  }
}
