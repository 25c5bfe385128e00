// Which top-level statement of the .td files gave what. It is stored with the rules, to tell what an edit affects.
// A number that stands for a statement is its index in `Provenance.statements`.

import { lastAtMost } from "../../../support/search.ts";
import { importRules } from "../../rules/import/import.ts";
import type { SortKey } from "../../rules/import/priority.ts";
import { variantFamilyOf } from "../../rules/patterns/variants.ts";
import type { Emitter, RuleSet } from "../../rules/rule.ts";
import {
  compareNames,
  type Records,
  type TableGenResult,
  type TdRecord,
  type TopLevelStatement,
} from "../../tablegen/index.ts";
import { effectsFromPatterns } from "../../target/describe/pattern-effects.ts";
import type { TargetDescription } from "../../target/description.ts";
import { type Archive, pack } from "../archive.ts";

export interface Statement {
  /** An index into `Provenance.files`. */
  readonly file: number;
  readonly start: number;
  readonly end: number;
  /** The `let` that it is in, or -1. */
  readonly parent: number;
  /** Its classes, multiclasses, types and variables. */
  readonly declares?: readonly string[];
  /** The names of its records. Absent if it makes only anonymous patterns; otherwise an edit needs a full import. */
  defines?: string[];
  /** The other statements that name its patterns. The first use of a multiclass takes the names given out inside it. */
  namedBy?: number[];
}

/** Patterns are numbered in the order of their records' names, and anonymous names in the order of the statements. */
export interface RecordPlace {
  readonly madeBy: number;
  /** The statement that gave out the name; or `BEFORE_ANONYMOUS` or `AFTER_ANONYMOUS`. */
  readonly namedBy: number;
}

/** A pattern that also has one of these classes is part of the target's description. */
// biome-ignore format: a list of names
const DESCRIBED_CLASSES = [
  "Target", "Instruction", "Intrinsic", "ValueType", "HwMode", "Processor", "ProcessorAlias", "SubtargetFeature",
  "Register", "RegisterTuples", "RegisterClass", "RegisterBank", "SubRegIndex", "CalleeSavedRegs",
];

const BEFORE_ANONYMOUS = -1;
const AFTER_ANONYMOUS = Number.MAX_SAFE_INTEGER;

export interface PatternPlace extends RecordPlace {
  readonly isVariant?: true;
  readonly id?: number;
  /** For a rule: its index, its complexity, and an index into `Provenance.keys`. */
  readonly rule?: readonly [index: number, complexity: number, key: number];
}

export interface Provenance {
  readonly files: readonly string[];
  readonly statements: readonly Statement[];
  /** The rules and the skipped patterns, in the order in which LLVM numbers them. */
  readonly patterns: readonly PatternPlace[];
  readonly keys: readonly SortKey[];
  /** See `variantFamilyOf`. */
  readonly families: readonly (readonly [madeBy: number, family: number, hasVariants: boolean])[];
  /** See `effectsFromPatterns`. An instruction that no pattern selects has none, unless they are guessed. */
  readonly effects: readonly (RecordPlace & {
    readonly instruction: string;
    readonly effects: number;
    readonly isGuessedOtherwise: boolean;
  })[];
  /** For each class that the importer listed, but Pattern and Instruction: the statements that made its records. */
  readonly listedClasses: Readonly<Record<string, readonly number[]>>;
  /** The text of a file that has patterns, or is not on disk. */
  readonly textOf: (file: string) => string | undefined;
}

/** The same records, with other lists by class. */
export function withLists(records: Records, derivedFrom: Records["derivedFrom"]): Records {
  return {
    find: (name) => records.find(name),
    get: (name) => records.get(name),
    all: () => records.all(),
    derivedFrom,
  };
}

export const hasPatterns = (className: string): boolean => className === "Pattern" || className === "Instruction";

/** For each `!instances<Class>`, the name `!Class`. Whoever makes a record of that class counts as defining it. */
export const listingsIn = (text: string): string[] =>
  Array.from(text.matchAll(/!instances\s*<\s*(\w+)/g), ([, className]) => `!${className}`);

/** Gives the statement that made a record. */
export const makerOf = ({ id }: TdRecord, statements: readonly TopLevelStatement[]): number =>
  lastAtMost(statements, id, ({ firstId }) => firstId);

/** Gives `undefined` for a name whose place among the others would move with the numbers of anonymous names. */
function placeOf(record: TdRecord, statements: readonly TopLevelStatement[]): RecordPlace | undefined {
  const madeBy = makerOf(record, statements);
  if (!record.isA("Pattern")) return { madeBy, namedBy: BEFORE_ANONYMOUS };
  const number = /^anonymous_(\d+)/.exec(record.name)?.[1];
  if (!number)
    return { madeBy, namedBy: compareNames(record.name, "anonymous_0") < 0 ? BEFORE_ANONYMOUS : AFTER_ANONYMOUS };
  const namedBy = lastAtMost(statements, Number(number), ({ firstAnonymous }) => firstAnonymous);
  // In an anonymous defm, `def 64` adds digits to the number.
  return record.isAnonymous || namedBy === madeBy ? { madeBy, namedBy } : undefined;
}

/** There is no provenance for files in which the effect of an edit could not be told. */
export function importWithProvenance(
  { records, files, statements: read }: TableGenResult,
  description: TargetDescription,
  emitter: Emitter,
): { rules: RuleSet; provenance?: Provenance } {
  const listed = new Set<string>();
  const watched = withLists(records, (className) => (listed.add(className), records.derivedFrom(className)));
  const rules = importRules(watched, description, emitter);
  if (!read) return { rules };

  const sources = new Map(read.map(({ file }) => [file.name, file]));
  const fileNumbers = new Map([...sources.keys()].map((name, index) => [name, index]));
  const statements = read.map(
    ({ file, start, end, parent, declares }): Statement => ({
      file: fileNumbers.get(file.name)!,
      start,
      end,
      parent,
      declares: declares.length > 0 ? declares : undefined,
      defines: undefined,
      namedBy: undefined,
    }),
  );
  const otherRoles = new Set([...listed, ...DESCRIBED_CLASSES].filter((name) => name !== "Pattern"));
  const isOnlyPattern = (record: TdRecord): boolean =>
    record.isA("Pattern") && !record.superclasses.some((name) => otherRoles.has(name));
  const places = new Map<TdRecord, RecordPlace>();
  for (const record of records.all()) {
    const place = placeOf(record, read);
    if (!place) return { rules };
    places.set(record, place);
    const statement = statements[place.madeBy];
    if (!record.isAnonymous) (statement.defines ??= []).push(record.name);
    else if (!isOnlyPattern(record)) statement.defines ??= [];
    else if (place.namedBy !== place.madeBy) (statement.namedBy ??= []).push(place.namedBy);
  }
  for (const listing of new Set(files.flatMap(({ text }) => listingsIn(text))))
    for (const record of records.derivedFrom(listing.slice(1)))
      (statements[places.get(record)!.madeBy].defines ??= []).push(listing);

  const at = (record: TdRecord): RecordPlace => places.get(record)!;
  const keys: SortKey[] = [];
  const patterns = rules.patterns.map(({ record, isVariant, outcome, key }): PatternPlace => {
    const { madeBy, namedBy } = at(record);
    const rule =
      key && "index" in outcome ? ([outcome.index, outcome.complexity, (keys[key.id] = key).id] as const) : undefined;
    return { madeBy, namedBy, isVariant: isVariant || undefined, id: outcome.id, rule };
  });
  const withPatterns = new Set(
    records.derivedFrom("Pattern").flatMap(({ locations }) => locations.map(({ file }) => file)),
  );
  const makersOf = (className: string): number[] => [
    ...new Set(records.derivedFrom(className).map((record) => at(record).madeBy)),
  ];
  const provenance: Provenance = {
    files: [...sources.keys()],
    statements,
    patterns,
    keys,
    families: rules.varying.map(({ pattern, hasVariants }) => [
      at(pattern.record).madeBy,
      variantFamilyOf(pattern),
      hasVariants,
    ]),
    effects: effectsFromPatterns(records).map(({ pattern, instruction, effects }) => ({
      ...at(pattern),
      instruction: instruction.name,
      effects,
      isGuessedOtherwise: instruction.isUnset("hasSideEffects"),
    })),
    listedClasses: Object.fromEntries(
      [...listed].filter((name) => !hasPatterns(name)).map((name) => [name, makersOf(name)]),
    ),
    textOf(name) {
      const file = sources.get(name);
      return file && (withPatterns.has(file) || !files.includes(file)) ? file.text : undefined;
    },
  };
  return { rules, provenance };
}

export function packProvenance({ textOf, ...tables }: Provenance): Buffer {
  const texts = tables.files.flatMap((file) => {
    const text = textOf(file);
    return text === undefined ? [] : [[file, Buffer.from(text)] as const];
  });
  return pack([["tables", tables], ...texts]);
}

export function provenanceIn(contents: Archive): Provenance {
  const textOf = (file: string): string | undefined =>
    contents.has(file) ? contents.bytesOf(file).toString() : undefined;
  return { ...(contents.get("tables") as Omit<Provenance, "textOf">), textOf };
}
