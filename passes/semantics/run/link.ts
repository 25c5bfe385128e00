// Lays out one object at an address, and applies its relocations.
import { getOrAdd } from "../../../support/maps.ts";
import { alignTo } from "../../mir/ir/data-layout.ts";
import { type ElfObject, type ElfRelocation, type ElfSymbol } from "./elf.ts";
import { NotRunError, type Relocation, type TargetRunning } from "./hooks.ts";
import { readUnsigned, viewOf, writeUnsigned } from "./words.ts";

export interface Image {
  readonly bytes: Buffer;
  readonly symbols: ReadonlyMap<string, number>;
  /** Why a section is unusable, by its name. */
  readonly problems: ReadonlyMap<string, string>;
}

const widthOf = ({ fields, bytes = 4 }: Relocation): number =>
  fields?.reduce((sum, [, width]) => sum + width, 0) ?? 8 * bytes;

function gather(word: bigint, { fields }: Relocation): bigint {
  const append = (high: bigint, [position, width]: readonly [number, number]): bigint =>
    (high << BigInt(width)) | BigInt.asUintN(width, word >> BigInt(position));
  return fields?.reduceRight(append, 0n) ?? word;
}

function scatter(word: bigint, value: bigint, { fields }: Relocation): bigint {
  let [result, rest] = [fields ? word : value, value];
  for (const [position, width] of fields ?? []) {
    const changed = BigInt.asUintN(width, (result >> BigInt(position)) ^ rest);
    result ^= changed << BigInt(position);
    rest >>= BigInt(width);
  }
  return result;
}

/** `externals` has the addresses of the symbols that the object does not define. `padding` comes before its sections. */
export function link(
  object: ElfObject,
  base: number,
  externals: ReadonlyMap<string, number>,
  kinds: TargetRunning["relocations"] = {},
  padding: number = 0,
): Image {
  const { sections, wordBytes } = object;
  const starts = new Map<number, number>();
  let size = padding;
  for (const [index, { isLoaded, align, bytes }] of sections.entries())
    if (isLoaded) size = starts.set(index, alignTo(size, align)).get(index)! + bytes.length;
  const all = [...starts].flatMap(([index, start]) =>
    sections[index].relocations.map((each) => ({
      ...each,
      offset: start + each.offset,
      section: sections[index].name,
    })),
  );
  // Each relocation may need a GOT entry.
  const bytes = Buffer.alloc(alignTo(size, 8) + 8 * (all.length + 1));
  for (const [index, start] of starts) sections[index].bytes.copy(bytes, start);

  const view = viewOf(bytes);
  const entries = new Map<bigint, number>();
  function got(address: bigint): bigint {
    const at = getOrAdd(entries, address, () => alignTo(size, 8) + 8 * entries.size);
    writeUnsigned(view, at, wordBytes, object.isLittle, address);
    return BigInt(base + at);
  }
  const addressOf = ({ name, section, value }: ElfSymbol): number | undefined =>
    starts.has(section) ? base + starts.get(section)! + Number(value) : name ? externals.get(name) : 0;

  const values = new Map<bigint, bigint>();
  function apply({ offset, type, symbol, addend }: ElfRelocation): void {
    const [kind, address] = [kinds[type], addressOf(symbol)];
    if (!kind) throw new NotRunError(`it needs a relocation of type ${type}, which the target's hooks lack`);
    if (address === undefined)
      throw new NotRunError(`it refers to '${symbol.name}', which the generic version does not`);
    const [length, width, isLittle] = [kind.bytes ?? 4, widthOf(kind), object.isLittle || kind.fields !== undefined];
    if (width === 0) return;
    const [word, place] = [readUnsigned(view, offset, length, isLittle), BigInt(base + offset)];
    const old = gather(word, kind);
    function valueAt(other: bigint): bigint {
      if (!values.has(other)) throw new NotRunError("a relocation refers to one that comes later");
      return values.get(other)!;
    }
    const value = kind.value({
      symbol: BigInt(address),
      addend: addend ?? BigInt.asIntN(width, old),
      place,
      old,
      got,
      valueAt,
    });
    if (kind.isChecked && BigInt.asIntN(width, value) !== value) throw new NotRunError("a relocation is out of range");
    values.set(place, value);
    writeUnsigned(view, offset, length, isLittle, scatter(word, value, kind));
  }

  const problems = new Map<string, string>();
  for (const relocation of all) {
    try {
      apply(relocation);
    } catch (error) {
      if (!(error instanceof NotRunError)) throw error;
      problems.set(relocation.section, error.message);
    }
  }
  const defined = object.symbols.filter(({ section }) => starts.has(section));
  return { bytes, symbols: new Map(defined.map((each) => [each.name, addressOf(each)!])), problems };
}
