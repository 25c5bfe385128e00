// What `mirlit update` does with a testgend or selected file: it makes the pair again, from the arguments in the file.
import { dirname } from "node:path";
import { GENERATED_TESTS, testsIn } from "../../passes/llc/generated-tests.ts";
import { programOf } from "../../runner/config/programs.ts";
import { InputError } from "../../support/diagnostics.ts";
import { pathFrom } from "../../support/files.ts";
import type { Candidate } from "../candidates.ts";
import { leftAlone, type ProposalOptions } from "../checks/propose.ts";
import type { Notes, Proposal, ProposalServices } from "../proposal.ts";
import type { StoredFile } from "../stored-file.ts";
import { pathsOfPair, ROLES, recordedIn } from "./record.ts";
import { readPair, regeneratePair } from "./regenerate.ts";

/** The pairs that each update has taken up, since either file may come first. */
const taken = new WeakMap<ProposalServices, Set<string>>();

/** The files go together: both are written, or neither. */
export async function proposePair(
  file: StoredFile,
  { config }: Candidate,
  options: ProposalOptions,
  cwd: string,
  services: ProposalServices,
  notes: Notes,
): Promise<Proposal[]> {
  const { source } = file;
  const names = pathsOfPair(source.name);
  if (!names)
    throw new InputError("the name of this file must end with 'testgend.mir' or 'selected.mir'", source.range(0));
  const pairs = taken.get(services) ?? new Set();
  if (pairs.has(pathFrom(cwd, names.testgend))) return [];
  taken.set(services, pairs.add(pathFrom(cwd, names.testgend)));
  if (options.functions?.length) return [leftAlone(file, "a pair is regenerated whole, and --function is given")];

  const program = programOf("llc", config);
  if (program === undefined)
    throw new InputError("this suite's config gives no llc: pass --llc-binary=PATH or --llc=builtin");
  const llc = services.llc({
    program,
    cwd: dirname(file.path),
    env: config.environment,
    timeout: config.timeout,
    inputName: GENERATED_TESTS,
    warn: (warning) => notes.warnings.push(warning),
  });
  const old = readPair(names, cwd);
  const pair = await regeneratePair(old, recordedIn(source), llc, options, notes);
  for (const { name } of options.verifyOn ? testsIn(pair.selected) : [])
    notes.verdicts.push({ kind: "UNKNOWN", name, detail: "its instructions are selected, and so not generic" });
  return ROLES.filter((role) => old[role].exists).map((role) => ({
    file: old[role],
    edits: [{ before: old[role].source.text, after: pair[role], warnings: [], isRegenerated: true }],
  }));
}
