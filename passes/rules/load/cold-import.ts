// The slow way to a description and its rules. This module is loaded only when the cache has no answer.
import { basename } from "node:path";
import { InputError } from "../../../support/diagnostics.ts";
import type { Output } from "../../../support/tool.ts";
import { type Records, readTableGen } from "../../tablegen/index.ts";
import { describeTarget } from "../description/describe.ts";
import type { TargetDescription } from "../description/description.ts";
import { importRules } from "../import/import.ts";
import type { CacheSlot, Entry } from "./cache.ts";
import { haveSameContent, type Inputs, inputsOf } from "./inputs.ts";
import { descriptionSections, ruleSections } from "./layout.ts";
import type { TdLocation } from "./locate.ts";
import { withProgress } from "./progress.ts";

interface Reading {
  readonly records: Records;
  readonly inputs: Inputs;
}

/** Rules are mostly wanted right after their description, so its records wait here. One set is held at most. */
let lastReading: Reading | undefined;

function read({ td, includeDirs }: TdLocation, step: (what: string) => void): Reading {
  lastReading = undefined;
  const readAt = Date.now();
  const result = readTableGen(td, includeDirs, { onFile: (path) => step(`reading ${basename(path)}`) });
  return { records: result.records, inputs: inputsOf(result, readAt) };
}

const titleOf = ({ td }: TdLocation): string => `Importing ${basename(td)}`;

export async function importDescription(location: TdLocation, slot: CacheSlot, progress?: Output): Promise<Entry> {
  return withProgress(progress, titleOf(location), (step) => {
    const { records, inputs } = (lastReading = read(location, step));
    step("registers and instructions");
    return slot.write(inputs, descriptionSections(describeTarget(records)));
  });
}

export async function importRulesOf(
  location: TdLocation,
  described: { readonly description: TargetDescription; readonly inputs: Inputs },
  slot: CacheSlot,
  progress?: Output,
): Promise<Entry> {
  return withProgress(progress, titleOf(location), (step) => {
    const { records, inputs } = lastReading?.inputs === described.inputs ? lastReading : read(location, step);
    lastReading = undefined;
    if (!haveSameContent(inputs, described.inputs)) {
      throw new InputError(`'${location.td}' or a file that it includes changed while it was being read; try again`);
    }
    step("patterns");
    return slot.write(inputs, ruleSections(importRules(records, described.description)));
  });
}
