// Makes a pair, for `update-testgen` and `update` alike, and refuses to lose what the old one has.

import { testsIn } from "../../passes/llc/generated-tests.ts";
import type { Llc } from "../../passes/llc/llc.ts";
import { selectEach } from "../../passes/llc/select.ts";
import { type Diagnostic, InputError } from "../../support/diagnostics.ts";
import type { SourceFile } from "../../support/source.ts";
import type { Notes, Permissions } from "../proposal.ts";
import type { ReleaseFinder } from "../release.ts";
import { StoredFile } from "../stored-file.ts";
import { changesBetween, inputOf } from "./changes.ts";
import { handWrittenInSelected, handWrittenInTestgend, readTestgend } from "./hand-written.ts";
import { headersOf, type LeftOut, type NewPair, pairOf, type Selection, selectTests, unselected } from "./pair.ts";
import { isTestgenFile, type Pair, type PairArguments, ROLES, recordedIn } from "./record.ts";

import { type PairCheck, verifySelection } from "./verify.ts";

export type OldPair = Pair<StoredFile>;

function replaceable(name: string, cwd: string): StoredFile {
  const file = new StoredFile(name, cwd, { mayBeNew: true });
  if (!sourceOf(file) || isTestgenFile(file.source.text)) return file;
  throw new InputError(
    "update-testgen did not write this file; delete it first to have it replaced",
    file.source.range(0),
  );
}

export function readPair(names: Pair<string>, cwd: string): OldPair {
  return { testgend: replaceable(names.testgend, cwd), selected: replaceable(names.selected, cwd) };
}

/** Undefined for a file that is new or empty. */
function sourceOf({ source }: StoredFile): SourceFile | undefined {
  return source.text.trim() ? source : undefined;
}

/** The header lines that count as generated: those for the recorded arguments, and those for the new ones. */
function headerLines(file: SourceFile, recorded: PairArguments): Set<string> {
  const linesFor = (each: PairArguments): string[] => Object.values(headersOf(each, [])).flat();
  try {
    return new Set([...linesFor(recordedIn(file)), ...linesFor(recorded)]);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return new Set([...linesFor(recorded), ...(file.text.match(/^# Arguments:.*/m) ?? [])]);
  }
}

function guardHandWritten(
  old: OldPair,
  recorded: PairArguments,
  { all }: Selection,
  allowed: Permissions,
  notes: Notes,
): void {
  const [testgend, selected] = [sourceOf(old.testgend), sourceOf(old.selected)];
  const known = { now: all, listed: testgend && readTestgend(testgend).bodies };
  const lines = [
    ...(testgend ? handWrittenInTestgend(testgend, headerLines(testgend, recorded)) : []),
    ...(selected ? handWrittenInSelected(selected, headerLines(selected, recorded), known) : []),
  ];
  if (allowed["drop-hand-written"]) {
    for (const { text, range } of lines) {
      const message = `the update drops a hand-written line: ${text.trim()}`;
      notes.warnings.push({ severity: "warning", message, range });
    }
  } else if (lines.length > 0) {
    const more = lines.slice(1).map(({ range }): Diagnostic => ({ severity: "note", message: "and this one", range }));
    const advice = "move it to a test of your own, or pass --drop-hand-written";
    throw new InputError(`regenerating would lose this hand-written line; ${advice}`, lines[0].range, more);
  }
}

/** The functions of the old pair that llc no longer selects. */
async function regressionsOf(old: OldPair, { llc, args, all, results, leftOut }: Selection): Promise<LeftOut[]> {
  const [testgend, selected] = [sourceOf(old.testgend), sourceOf(old.selected)];
  if (!selected) {
    const listed = testgend && readTestgend(testgend).bodies;
    return leftOut.filter(({ name }) => listed?.has(name));
  }
  const tests = testsIn(selected.text);
  const byInput = new Map(all.map((test) => [inputOf(test), results.get(test.name)]));
  // A function that testgen no longer gives is tried as it stands, since its rule may have gone by mistake.
  const gone = tests.filter((test) => !byInput.has(inputOf(test)));
  const retried = gone.length > 0 ? await selectEach(llc.with({ warn() {} }), args, gone) : undefined;
  return unselected(tests, (test) => byInput.get(inputOf(test)) ?? retried?.get(test.name));
}

/** The texts have the line endings of the old files. */
export async function regeneratePair(
  old: OldPair,
  recorded: PairArguments,
  llc: Llc,
  releaseOf: ReleaseFinder,
  allowed: Permissions,
  notes: Notes,
  check?: PairCheck,
): Promise<NewPair> {
  for (const role of ROLES) old[role].requireUtf8();
  const selection = await selectTests(recorded, llc);
  guardHandWritten(old, recorded, selection, allowed, notes);
  const regressions = await regressionsOf(old, selection);
  const pair =
    selection.leftOut.length < selection.all.length
      ? await pairOf(recorded, selection, await releaseOf(llc, selection.args, ""))
      : undefined;

  const before = sourceOf(old.selected)?.text;
  if (pair && before) for (const line of changesBetween(before, pair.selected)) notes.lines.push(line);
  for (const { name, reason } of regressions) notes.lines.push(`no longer selects: ${name}: ${reason}`);
  if (regressions.length > 0 && !allowed["accept-regressions"]) {
    const count = `${regressions.length} function(s) that it used to`;
    throw new InputError(`llc does not select ${count}, so the pair stays as it is; --accept-regressions drops them`);
  }
  if (!pair) {
    const [{ name, reason }] = selection.leftOut;
    throw new InputError(`llc selects none of the tests; on ${name}: ${reason}`);
  }
  if (check) await verifySelection(selection, check, notes);
  const [testgend, selected] = ROLES.map((role) =>
    old[role].source.text.includes("\r\n") ? pair[role].replaceAll("\n", "\r\n") : pair[role],
  );
  return { ...pair, testgend, selected };
}
