// The type of an opcode's name, and lists and tables of names in which a misspelled generic opcode does not compile.
import type { GenericOpcode } from "./opcodes.ts";

/**
 * A target adds a field whose type lists its own generic opcodes, as config/targets/opcodes.ts does. In a program that
 * adds none, any string is an opcode: nothing then tells a misspelling from a target's own.
 */
export interface TargetOpcodes {}

type Split<Text, Gap extends string, Found = never> = Text extends `${infer Head}${Gap}${infer Rest}`
  ? Split<Rest, Gap, Found | Head>
  : Exclude<Found | Text, "">;

export type Words<List> = Split<Split<List, " ">, "\n">;

type Letter = Words<"A B C D E F G H I J K L M N O P Q R S T U V W X Y Z">;
/** Any name that does not start with `G_`. */
type OtherOpcode = `${Exclude<Letter, "G"> | Lowercase<Letter> | `G${Letter}`}${string}`;

type CheckedOpcode = GenericOpcode | TargetOpcodes[keyof TargetOpcodes] | OtherOpcode;

export type Opcode = [keyof TargetOpcodes] extends [never] ? string : CheckedOpcode;

type Misspelled<List> = Exclude<Extract<Words<List>, `G_${string}`>, Opcode>;

/** For a parameter: one or several opcodes, with spaces between them. Unlike `Opcode`, it also takes a plain `string`. */
export type Spelled<List extends string> = [Misspelled<List>] extends [never] ? List : `no opcode ${Misspelled<List>}`;

/** For a parameter: an object whose keys are such lists. */
export type SpelledKeys<Rows> = Rows & { [Key in keyof Rows as Misspelled<Key>]: "no such opcode" };

export type OpcodeRecord<Value> = { readonly [Name in Opcode]?: Value };

/** Opcodes that LLVM has renamed. Passes, rules and hooks see only the first name, and MIR prints as it was read. */
const RENAMED = [
  ["G_CTLZ_ZERO_UNDEF", "G_CTLZ_ZERO_POISON"],
  ["G_CTTZ_ZERO_UNDEF", "G_CTTZ_ZERO_POISON"],
] as const;

export type LaterName = (typeof RENAMED)[number][1];

export const LATER_NAMES: ReadonlyMap<string, LaterName> = new Map(RENAMED);
const FIRST_NAMES: ReadonlyMap<string, Opcode> = new Map(RENAMED.map(([first, later]) => [later, first]));

/** What `Instruction.opcode` is for an instruction of this name. */
export function canonicalOpcode(name: string): Opcode {
  return FIRST_NAMES.get(name) ?? (name as Opcode);
}

export function opcodesIn<List extends string>(list: Spelled<List>): Opcode[] {
  return (list.match(/\S+/g) ?? []).map(canonicalOpcode);
}

export function opcodeSet<List extends string>(list: Spelled<List>): ReadonlySet<Opcode> {
  return new Set(opcodesIn<string>(list));
}

/** Gives each opcode of a key that key's value. The type of the values comes from where the result goes. */
export function byOpcode<Value, Rows>(
  rows: Readonly<Record<string, NoInfer<Value>>> & SpelledKeys<Rows>,
): OpcodeRecord<Value> {
  const table = Object.create(null);
  for (const [list, value] of Object.entries(rows)) for (const opcode of opcodesIn(list)) table[opcode] = value;
  return table;
}
