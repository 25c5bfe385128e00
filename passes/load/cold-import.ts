// Imports a description and its rules from .td files. It is loaded only when the cache has no answer.
import { basename } from "node:path";
import { InputError } from "../../support/diagnostics.ts";
import type { Output } from "../../support/tool.ts";
import { importRules } from "../rules/import/import.ts";
import type { RuleSet } from "../rules/rule.ts";
import { reconcile } from "../rules/table/reconcile.ts";
import type { TableGenResult } from "../tablegen/index.ts";
import type { DescriptionData } from "../target/data.ts";
import { describeTarget } from "../target/describe/describe.ts";
import { describeIntrinsics } from "../target/describe/intrinsics.ts";
import { byName, TargetDescription } from "../target/description.ts";
import { readTarget } from "../target/prelude.ts";
import { isKnownRelease, type Release } from "../target/releases.ts";
import type { Import } from "./cache.ts";
import { haveSameContent, type Inputs, inputsOf } from "./inputs.ts";
import { packDescription, packRules, packTable } from "./layout.ts";
import type { TdLocation } from "./locate.ts";
import { withProgress } from "./progress.ts";
import { importOptionsOf, languageOf } from "./read-options.ts";
import { importWithProvenance, packProvenance } from "./reimport/provenance.ts";
import { matchTableOf } from "./tblgen.ts";

interface ParsedTd {
  readonly result: TableGenResult;
  readonly inputs: Inputs;
  /** The description, so that importing the rules need not parse it back from the cache. */
  readonly data?: DescriptionData;
}

/** Rules are mostly imported right after their description, so the last records are kept for that. */
let lastParsed: ParsedTd | undefined;

function read(location: TdLocation, step: (what: string) => void): ParsedTd {
  lastParsed = undefined;
  const { td, includeDirs } = location;
  const readAt = Date.now();
  const options = importOptionsOf(location);
  try {
    const onFile = (path: string): void => step(`reading ${basename(path)}`);
    const result = readTarget(td, includeDirs, { ...options, onFile });
    return { result, inputs: inputsOf(result, readAt) };
  } catch (error) {
    // It may have needed a file that was left out.
    if (options.skips && error instanceof InputError) return read({ ...location, intrinsicsTd: undefined }, step);
    throw error;
  }
}

export async function importDescription(location: TdLocation, progress?: Output): Promise<Import> {
  return withProgress(progress, `Importing ${basename(location.td)}`, (step) => {
    const { result, inputs } = read(location, step);
    step("registers and instructions");
    const data = describeTarget(result.records);
    lastParsed = { result, inputs, data };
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
  storeProvenance: (provenance: Import) => void,
  progress?: Output,
): Promise<Import> {
  const { tblgen, release } = location;
  const table = tblgen && (await matchTableOf(tblgen.path, location));
  return withProgress(progress, `Importing ${basename(location.td)}`, (step) => {
    const { result, inputs, data } = lastParsed?.inputs === described.inputs ? lastParsed : read(location, step);
    lastParsed = undefined;
    if (!haveSameContent(inputs, described.inputs)) {
      throw new InputError(`'${location.td}' or a file that it includes changed while it was being read; try again`);
    }
    step("patterns");
    const description = data ? new TargetDescription(data) : described.description;
    if (!table) {
      const { rules, provenance } = importWithProvenance(result, description, location);
      if (provenance) storeProvenance({ inputs, contents: packProvenance(provenance) });
      return { inputs, contents: packRules(rules) };
    }
    const { records } = result;
    const rules = importRules(records, description, location);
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
