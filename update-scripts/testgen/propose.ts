// What `mirlit update` does with a testgend or selected file: it makes the pair again, from the arguments in the file.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { programOf } from "../../runner/config/programs.ts";
import { InputError } from "../../support/diagnostics.ts";
import { pathFrom } from "../../support/files.ts";
import type { Candidate } from "../candidates.ts";
import type { ProposalServices } from "../checks/propose.ts";
import type { Proposal } from "../proposal.ts";
import { StoredFile } from "../stored-file.ts";
import { changesBetween } from "./changes.ts";
import { makePair } from "./pair.ts";
import { isTestgenFile, pathsOfPair, recordedIn } from "./record.ts";
import { secondsFor } from "./select.ts";

/** The pairs that each update has taken up, since either file may come first. */
const taken = new WeakMap<ProposalServices, Set<string>>();

export async function proposePair(
  file: StoredFile,
  { config }: Candidate,
  cwd: string,
  services: ProposalServices,
): Promise<Proposal[]> {
  const { source } = file;
  const names = pathsOfPair(source.name);
  if (!names)
    throw new InputError("the name of this file must end with 'testgend.mir' or 'selected.mir'", source.range(0));
  const pairs = taken.get(services) ?? new Set();
  if (pairs.has(pathFrom(cwd, names.testgend))) return [];
  taken.set(services, pairs.add(pathFrom(cwd, names.testgend)));

  const program = programOf("llc", config);
  if (program === undefined)
    throw new InputError("this suite's config gives no llc: pass --llc-binary=PATH or --llc=builtin");
  const seconds = secondsFor(program, config.timeout);
  const pair = await makePair(recordedIn(source), {
    pool: services.llc,
    program,
    seconds,
    cwd: dirname(file.path),
    env: config.environment,
  });
  return (["testgend", "selected"] as const).flatMap((role): Proposal[] => {
    const stored = existsSync(pathFrom(cwd, names[role])) ? new StoredFile(names[role], cwd) : undefined;
    if (!stored || !isTestgenFile(stored.source.text)) return [];
    const before = stored.source.text;
    const after = before.includes("\r\n") ? pair[role].replaceAll("\n", "\r\n") : pair[role];
    if (role === "selected") for (const change of changesBetween(before, after)) services.trace(change);
    // The tests and their IR functions go together, so the file is accepted or skipped whole.
    return [{ file: stored, edits: [{ functionName: "all tests", before, after, warnings: [] }] }];
  });
}
