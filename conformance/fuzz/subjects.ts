import { mir, passes, releases } from "./mir.ts";
import { assembly, matchTables, objects, reducer } from "./readers.ts";
import { fileCheck, options, runLines } from "./runner.ts";
import type { Subject } from "./subject.ts";
import { cxx, importer, tableGen } from "./tablegen.ts";

export const SUBJECTS: Readonly<Record<string, Subject>> = {
  mir,
  passes,
  tableGen,
  importer,
  cxx,
  fileCheck,
  runLines,
  options,
  releases,
  objects,
  matchTables,
  reducer,
  assembly,
};
