// The user's own llvm-tblgen, whose match table says which rules their llc has.
import { text } from "node:stream/consumers";
import { InputError } from "../../support/diagnostics.ts";
import { systemReason } from "../../support/files.ts";
import { signalOf, startProgram } from "../../support/process/spawn.ts";
import { readMatchTable, type TableRule } from "../rules/table/read.ts";
import type { TdLocation } from "./locate.ts";

const LINES_OF_ERRORS = 6;

export async function matchTableOf(
  tblgen: string,
  { td, includeDirs, typesHaveKinds }: TdLocation,
): Promise<TableRule[]> {
  const args = ["-gen-global-isel", "-optimize-match-table=false", ...(typesHaveKinds ? ["-gisel-extended-llt"] : [])];
  const program = startProgram(tblgen, [...args, ...includeDirs.flatMap((folder) => ["-I", folder]), td], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [status, output, errors] = await Promise.all([
    program.exited,
    text(program.stdout!),
    text(program.stderr!),
  ]).catch((error: unknown) => {
    throw new InputError(`cannot run '${tblgen}': ${systemReason(error)}`);
  });
  if (status !== 0) {
    const said = errors.trimEnd().split("\n").slice(0, LINES_OF_ERRORS).join("\n");
    const ending = signalOf(status) ?? `exit status ${status}`;
    throw new InputError(`'${tblgen}' fails on '${td}' (${ending}). Is it built from this tree?${said && `\n${said}`}`);
  }
  const table = readMatchTable(output);
  if (!table) throw new InputError(`'${tblgen}' prints no match table that mirlit can read`);
  return table;
}
