// Imports a description and its rules from .td files. It is loaded only when the cache has no answer.
import { basename } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import type { Output } from "../../support/tool.ts";
import { importRules } from "../rules/import/import.ts";
import type { RuleSet } from "../rules/rule.ts";
import { reconcile } from "../rules/table/reconcile.ts";
import type { ReadOptions, Records } from "../tablegen/index.ts";
import type { DescriptionData } from "../target/data.ts";
import { describeTarget } from "../target/describe/describe.ts";
import { describeIntrinsics } from "../target/describe/intrinsics.ts";
import { byName, TargetDescription } from "../target/description.ts";
import { readTarget } from "../target/prelude.ts";
import { isKnownRelease, type Release, releaseHas } from "../target/releases.ts";
import type { Import } from "./cache.ts";
import { haveSameContent, type Inputs, inputsOf } from "./inputs.ts";
import { packDescription, packRules, packTable } from "./layout.ts";
import type { TdLocation } from "./locate.ts";
import { otherIntrinsicsTest } from "./other-intrinsics.ts";
import { withProgress } from "./progress.ts";
import { matchTableOf } from "./tblgen.ts";

/** Scheduling models and assembler aliases have no bearing on selection, and make many of a target's records. */
const UNREAD_CLASSES = ["InstRW", "ItinRW", "SchedAlias", "ReadAdvance", "WriteRes", "InstAlias", "MnemonicAlias"];

interface ParsedTd {
  readonly records: Records;
  readonly inputs: Inputs;
  /** The description, so that importing the rules need not parse it back from the cache. */
  readonly data?: DescriptionData;
}

/** Rules are mostly imported right after their description, so the last records are kept for that. */
let lastParsed: ParsedTd | undefined;

function languageOf({ release }: TdLocation): ReadOptions {
  return {
    looseMulticlasses: !releaseHas(release, "checksMulticlassArguments"),
    conKeepsName: releaseHas(release, "conKeepsName"),
  };
}

function read(location: TdLocation, step: (what: string) => void): ParsedTd {
  lastParsed = undefined;
  const { td, includeDirs } = location;
  const readAt = Date.now();
  const skips = otherIntrinsicsTest(location);
  try {
    const onFile = (path: string): void => step(`reading ${basename(path)}`);
    const result = readTarget(td, includeDirs, {
      ...languageOf(location),
      onFile,
      skips,
      unreadClasses: UNREAD_CLASSES,
    });
    return { records: result.records, inputs: inputsOf(result, readAt) };
  } catch (error) {
    // It may have needed a file that was left out.
    if (skips && error instanceof InputError) return read({ ...location, intrinsicsTd: undefined }, step);
    throw error;
  }
}

export async function importDescription(location: TdLocation, progress?: Output): Promise<Import> {
  return withProgress(progress, `Importing ${basename(location.td)}`, (step) => {
    const { records, inputs } = read(location, step);
    step("registers and instructions");
    const data = describeTarget(records);
    lastParsed = { records, inputs, data };
    return { inputs, contents: packDescription(data) };
  });
}

export async function importIntrinsics(location: TdLocation, progress?: Output): Promise<Import> {
  return withProgress(progress, `Importing ${basename(location.td)}`, (step) => {
    const readAt = Date.now();
    step("all targets");
    const result = readTarget(location.td, location.includeDirs, languageOf(location));
    return { inputs: inputsOf(result, readAt), contents: packTable(byName(describeIntrinsics(result.records))) };
  });
}

export async function importRulesOf(
  location: TdLocation,
  described: { readonly description: TargetDescription; readonly inputs: Inputs },
  progress?: Output,
): Promise<Import> {
  const { tblgen, release } = location;
  const table = tblgen && (await matchTableOf(tblgen.path, location));
  return withProgress(progress, `Importing ${basename(location.td)}`, (step) => {
    const { records, inputs, data } = lastParsed?.inputs === described.inputs ? lastParsed : read(location, step);
    lastParsed = undefined;
    if (!haveSameContent(inputs, described.inputs)) {
      throw new InputError(`'${location.td}' or a file that it includes changed while it was being read; try again`);
    }
    step("patterns");
    const description = data ? new TargetDescription(data) : described.description;
    const rules = importRules(records, description, location);
    if (!table) return { inputs, contents: packRules(rules) };
    const importAs = (other: Release): RuleSet => {
      try {
        return importRules(records, description, { ...location, release: other });
      } catch (error) {
        // That release would refuse these files.
        if (error instanceof InputError) return { rules: [], skipped: [] };
        throw error;
      }
    };
    const neighbours = [release - 1, release + 1].filter(isKnownRelease).map((other) => () => importAs(other));
    return { inputs, contents: packRules(reconcile(rules, table, neighbours)) };
  });
}
