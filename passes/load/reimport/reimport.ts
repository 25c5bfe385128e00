// Imports only the patterns that an edit affects, and reads only the statements that they need. The result is that of
// a full import, but for the numbers in anonymous names. Whatever is in doubt, errors too, is left to a full import.
import { InputError } from "../../../support/diagnostics.ts";
import { readSource } from "../../../support/files.ts";
import { getOrAdd } from "../../../support/maps.ts";
import type { SourceFile } from "../../../support/source.ts";
import type { RuleSet } from "../../rules/rule.ts";
import type { ReadOptions, Records, TdRecord, TopLevelStatement } from "../../tablegen/index.ts";
import type { TargetDescription } from "../../target/description.ts";
import { readTarget } from "../../target/prelude.ts";
import type { Entry } from "../cache.ts";
import { type Inputs, inputsOf } from "../inputs.ts";
import { MAX_REIMPORT_ROUNDS } from "../limits.ts";
import type { TdLocation } from "../locate.ts";
import { importOptionsOf } from "../read-options.ts";
import type { Amendment } from "./amendment.ts";
import { type Edit, editBetween } from "./edit.ts";
import { hasPatterns, importWithProvenance, makerOf, type Provenance, provenanceIn, withLists } from "./provenance.ts";
import { keepsDescription, type Reimported, renumber } from "./renumber.ts";
import { Slice } from "./slice.ts";

export function reimport(
  location: TdLocation,
  { inputs, contents }: Entry,
  description: TargetDescription,
): { inputs: Inputs; amendment: Amendment } | undefined {
  const readAt = Date.now();
  const before = provenanceIn(contents);
  const files = unlessInputError(() => inputs.files.map(({ path }) => readSource(path, "/")));
  if (!files) return undefined;

  const inputsNow = inputsOf({ files, absentFiles: inputs.absent }, readAt);
  const edits = new Map<string, Edit>();
  for (const [index, { name, text }] of files.entries()) {
    if (inputsNow.files[index].hash === inputs.files[index].hash) continue;
    const old = before.textOf(name);
    const edit = old === undefined ? undefined : editBetween(old, text);
    if (!edit) return undefined;
    edits.set(name, edit);
  }

  const reimported = new Reimporter(location, description, before, files, edits).run();
  if (!reimported || !keepsDescription(reimported) || usesAnonymous(reimported.rules)) return undefined;
  const lineMoves = Object.fromEntries([...edits].map(([name, edit]) => [name, edit.lineMoves]));
  return { inputs: inputsNow, amendment: { ...renumber(reimported), lineMoves } };
}

function unlessInputError<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function readFields(record: TdRecord): void {
  for (const field of record.fieldNames) unlessInputError(() => record.find(field));
}

/** In a slice, such a name would not stand for the record that it does in the other rules. */
function usesAnonymous({ rules }: RuleSet): boolean {
  return rules.some((rule) => JSON.stringify({ ...rule, record: "" }).includes("anonymous_"));
}

/** The old statements with a pattern that may cover a variant of a dropped or new one, or the other way round. */
function rivalsOf(before: Provenance, affected: ReadonlySet<number>, now: Provenance): number[] {
  const changed = [...before.families.filter(([madeBy]) => affected.has(madeBy)), ...now.families];
  const families = new Set(changed.map(([, family]) => family));
  const withVariants = new Set(changed.flatMap(([, family, hasVariants]) => (hasVariants ? family : [])));
  return before.families
    .filter(([, family, hasVariants]) => (hasVariants ? families : withVariants).has(family))
    .map(([madeBy]) => madeBy);
}

class Reimporter {
  readonly #location: TdLocation;
  readonly #description: TargetDescription;
  readonly #before: Provenance;
  readonly #files: readonly SourceFile[];
  readonly #slice: Slice;
  /** The old statements that were not edited, by their file and where they start now. */
  readonly #unedited = new Map<string, Map<number, number>>();
  /** Names that were looked for in vain. */
  readonly #missing = new Set<string>();

  constructor(
    location: TdLocation,
    description: TargetDescription,
    before: Provenance,
    files: readonly SourceFile[],
    edits: ReadonlyMap<string, Edit>,
  ) {
    this.#location = location;
    this.#description = description;
    this.#before = before;
    this.#files = files;
    const unchanged = new Map(files.flatMap(({ name, text }) => (edits.has(name) ? [] : [[name, text]])));
    const slice = new Slice(
      before.statements,
      before.files.map((name) => unchanged.get(name) ?? before.textOf(name)!),
    );
    this.#slice = slice;

    const edited: number[] = [];
    const lets: number[] = [];
    before.statements.forEach(({ file, start, end }, index) => {
      const name = before.files[file];
      const startNow = edits.has(name) ? edits.get(name)!.startNow(start, end) : start;
      if (startNow === undefined) edited.push(index);
      else getOrAdd(this.#unedited, name, () => new Map()).set(startNow, index);
      if (slice.textOf(index).startsWith("let")) lets.push(index);
    });
    slice.affect(edited);
    if (!slice.hasOnlyPatterns) return;
    const added = [...edits.values()].flatMap(({ addedText }) => slice.definersIn(addedText));
    slice.need([...lets, ...added, ...Object.values(before.listedClasses).flat()]);
  }

  /** A round may show that more is affected or needed. Only one that shows nothing new counts. */
  run(): Reimported | undefined {
    const slice = this.#slice;
    const size = (): number => slice.affected.size + slice.needed.size;
    const options = {
      ...importOptionsOf(this.#location),
      alreadyRead: new Map(this.#files.map((file) => [file.name, file])),
    };
    for (let count = 0; count < MAX_REIMPORT_ROUNDS && slice.hasOnlyPatterns; count++) {
      const sizeBefore = size();
      const round = unlessInputError(() => this.#round(options));
      slice.need(slice.definersOf(this.#missing));
      if (size() === sizeBefore && slice.hasOnlyPatterns) return round;
    }
    return undefined;
  }

  #round(options: ReadOptions): Reimported | undefined {
    const [before, slice] = [this.#before, this.#slice];
    const read = readTarget(this.#files[0], this.#location.includeDirs, {
      ...options,
      onMissing: (name) => this.#missing.add(name),
      endOfSkipped: (file, start) => {
        const index = this.#unedited.get(file.name)?.get(start);
        return index === undefined || slice.needed.has(index) ? undefined : start + this.#lengthOf(index);
      },
    });
    const { statements, files } = read;
    // A new file may hide one of these.
    if (!statements || files.length !== this.#files.length || files.some((file, index) => file !== this.#files[index]))
      return undefined;

    const counterparts = this.#counterparts(statements);
    const indicesNow = new Map(counterparts.flatMap((old, index) => (old === undefined ? [] : [[old, index]])));
    slice.affect([...before.statements.keys()].filter((old) => !indicesNow.has(old)));
    const fresh = new Set(
      [...statements.keys()].filter(
        (index) => counterparts[index] === undefined || slice.affected.has(counterparts[index]),
      ),
    );

    const records = this.#withOnlyPatternsOf(fresh, read.records, statements);
    const imported = unlessInputError(() =>
      importWithProvenance({ ...read, records }, this.#description, this.#location),
    );
    if (!imported) {
      // The import stops at the first name that is missing. This finds the others for the next round.
      for (const name of ["Pattern", ...Object.keys(before.listedClasses)])
        records.derivedFrom(name).forEach(readFields);
      return undefined;
    }
    const { rules, provenance: now } = imported;
    if (!now || !Object.keys(now.listedClasses).every((name) => name in before.listedClasses)) return undefined;
    for (const index of fresh) {
      const { declares = [], defines, namedBy = [] } = now.statements[index];
      if (defines) return undefined;
      const { file, start, end } = statements[index];
      slice.need(slice.definersIn(file.text.slice(start, end)));
      slice.affect([...slice.usersOf(declares), ...namedBy.flatMap((each) => counterparts[each] ?? [])]);
    }
    slice.affect(rivalsOf(before, slice.affected, now));
    return { before, affected: slice.affected, now, rules, indicesNow };
  }

  /** For each statement, the old one with the same text in the same `let`, if there is one. */
  #counterparts(statements: readonly TopLevelStatement[]): (number | undefined)[] {
    const counterparts: (number | undefined)[] = [];
    let last = -1;
    for (const { file, start, end, parent } of statements) {
      const old = this.#unedited.get(file.name)?.get(start);
      const isSame =
        old !== undefined &&
        old > last &&
        this.#lengthOf(old) === end - start &&
        this.#before.statements[old].parent === (parent < 0 ? parent : counterparts[parent]);
      if (isSame) last = old;
      counterparts.push(isSame ? old : undefined);
    }
    return counterparts;
  }

  #lengthOf(index: number): number {
    const { start, end } = this.#before.statements[index];
    return end - start;
  }

  #withOnlyPatternsOf(fresh: ReadonlySet<number>, records: Records, statements: readonly TopLevelStatement[]): Records {
    const isFresh = (record: TdRecord): boolean => fresh.has(makerOf(record, statements));
    return withLists(records, (name) =>
      hasPatterns(name) ? records.derivedFrom(name).filter(isFresh) : records.derivedFrom(name),
    );
  }
}
