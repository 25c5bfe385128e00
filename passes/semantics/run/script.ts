// The commands that the loop runs. Each is four words: a routine's address, and its three arguments.
import { COMMANDS, DATA, OUTPUT } from "./address-space.ts";
import { type ElfKind, writeUnsigned } from "./elf.ts";
import { JUNK } from "./junk.ts";

export const ROUTINES = ["copy", "write", "resume", "exit"] as const;
export type Routine = (typeof ROUTINES)[number];

function withRoom(buffer: Buffer, size: number): Buffer {
  return size <= buffer.length ? buffer : Buffer.concat([buffer], 2 * size);
}

export class Script {
  /** How many bytes the commands so far print. */
  printed = 0;
  /** The most that wait to be printed at once. */
  outputBytes = 0;
  readonly #kind: ElfKind;
  readonly #routines: Readonly<Record<Routine, number>>;
  #commands: Buffer = Buffer.alloc(1 << 16);
  #view = new DataView(this.#commands.buffer);
  #data: Buffer = Buffer.alloc(1 << 16);
  #commandBytes = 0;
  #dataBytes = 0;
  #waiting = 0;

  constructor(kind: ElfKind, routines: Readonly<Record<Routine, number>>) {
    this.#kind = kind;
    this.#routines = routines;
  }

  /** The address of the next command. */
  get here(): number {
    return COMMANDS + this.#commandBytes;
  }

  get commands(): Buffer {
    return this.#commands.subarray(0, this.#commandBytes);
  }

  /** It follows the junk. */
  get data(): Buffer {
    return this.#data.subarray(0, this.#dataBytes);
  }

  #word(value: number): void {
    const { wordBytes, isLittle } = this.#kind;
    const at = this.#commandBytes;
    this.#view.setUint32(isLittle ? at : at + wordBytes - 4, value, isLittle);
    if (wordBytes === 8) this.#view.setUint32(isLittle ? at + 4 : at, value / 2 ** 32, isLittle);
    this.#commandBytes += wordBytes;
  }

  command(routine: Routine, to: number = 0, from: number = 0, bytes: number = 0): void {
    if (this.#commandBytes + 32 > this.#commands.length) {
      this.#commands = withRoom(this.#commands, this.#commandBytes + 32);
      this.#view = new DataView(this.#commands.buffer, this.#commands.byteOffset);
    }
    this.#word(this.#routines[routine]);
    this.#word(to);
    this.#word(from);
    this.#word(bytes);
  }

  /** Adds a value to the data, and gives its address. */
  constant(bytes: number, value: bigint, isLittle: boolean = this.#kind.isLittle): number {
    this.#data = withRoom(this.#data, this.#dataBytes + bytes);
    writeUnsigned(this.#data, this.#dataBytes, bytes, isLittle, value);
    return DATA + JUNK.length + (this.#dataBytes += bytes) - bytes;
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
