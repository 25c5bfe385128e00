// What `mirlit update` does with a testgend or selected file: it makes the pair again, from the arguments in the file.
import { GENERATED_TESTS } from "../../passes/llc/generated-tests.ts";
import { programOf } from "../../runner/config/programs.ts";
import { InputError } from "../../support/diagnostics.ts";
import { pathFrom } from "../../support/files.ts";
import { leftAlone, type Proposal, type TestUpdate } from "../proposal.ts";
import { pathsOfPair, ROLES, recordedIn } from "./record.ts";
import { readPair, regeneratePair } from "./regenerate.ts";

/** Both files are written, or neither. `seen` has the pairs so far, since either file of one may come first. */
export async function proposePair(update: TestUpdate, cwd: string, seen: Set<string>): Promise<Proposal[]> {
  const { file, config, options, notes } = update;
  const { source } = file;
  const names = pathsOfPair(source.name);
  if (!names)
    throw new InputError("the name of this file must end with 'testgend.mir' or 'selected.mir'", source.range(0));
  if (seen.has(pathFrom(cwd, names.testgend))) return [];
  seen.add(pathFrom(cwd, names.testgend));
  if (options.function?.length) return [leftAlone(file, "a pair is regenerated whole, and --function is given")];

  const program = programOf("llc", config);
  if (program === undefined)
    throw new InputError("this suite's config gives no llc: pass --llc-binary=PATH or --llc=builtin");
  const llc = update.llc(program, GENERATED_TESTS);
  const old = readPair(names, cwd);
  const check = options.verify ? update : undefined;
  const pair = await regeneratePair(old, recordedIn(source), llc, update.releaseOf, options, notes, check);
  return ROLES.filter((role) => old[role].exists).map((role) => ({
    file: old[role],
    edits: [{ before: old[role].source.text, after: pair[role], warnings: [], isRegenerated: true }],
  }));
}
