// Checks a compilation: llc is stopped after each pass up to the selector, and each result is compared with the last.

import { InputError } from "../../../support/diagnostics.ts";
import { addTo } from "../../../support/maps.ts";
import { SourceFile } from "../../../support/source.ts";
import type { ExitStatus } from "../../../support/tool.ts";
import { withoutOptions } from "../../llc/arguments.ts";
import { printedFunctions, unquoteName } from "../../llc/printed-functions.ts";
import { PROVED } from "../../semantics/verdict.ts";
import { compareFiles, type FileRequest, type FileVerdict } from "./files.ts";

export type RunAgain = (args: readonly string[]) => Promise<{ status: ExitStatus; stdout: string; stderr: string }>;

const FIRST_PASS = "irtranslator";
/** These change nothing, and llc runs and dumps them wherever it is told to stop. */
const NO_STOPS = ["machineverifier", "stack-frame-layout"];

/** The passes that `-print-after-all` shows to have run. */
export const passesDumpedIn = (stderr: string): string[] =>
  Array.from(stderr.matchAll(/^# \*\*\* IR Dump After .*\(([^()]+)\) \*\*\*/gm), ([, pass]) => pass).filter(
    (pass) => !NO_STOPS.includes(pass),
  );

/** As `-stop-after` names them. llc's own dumps say which passes it runs, for one function. */
async function passesToCheck(
  args: readonly string[],
  runAgain: RunAgain,
  name: string,
  startsAtIr: boolean,
): Promise<string[]> {
  const { stderr } = await runAgain([...args, "-print-after-all", `-filter-print-funcs=${name}`, "-o", "/dev/null"]);
  const all = passesDumpedIn(stderr);
  // A stop after a pass that never runs also prints MIR.
  if (!all.includes(startsAtIr ? FIRST_PASS : "instruction-select")) return [];
  const end = all.includes("instruction-select") ? all.indexOf("instruction-select") + 1 : all.length;
  const counted = all.map((pass, at) => [pass, all.slice(0, at).filter((each) => each === pass).length] as const);
  return counted
    .slice(all.indexOf(FIRST_PASS) + 1, end)

    .map(([pass, earlier]) => (earlier > 0 ? `${pass},${earlier}` : pass));
}

const bodiesOf = ({ text }: SourceFile): Map<string, string> =>
  new Map(Array.from(printedFunctions(text), ([name, { body }]) => [name, JSON.stringify(body)]));

/** The first difference, else the first doubt, else the first agreement that is not proved. */
function worstOf(verdicts: readonly FileVerdict[]): FileVerdict {
  const first = (kind: string): FileVerdict | undefined =>
    verdicts.find((each) => each.kind === kind && each.detail !== PROVED);
  return first("DIFFERENT") ?? first("UNKNOWN") ?? first("SAME") ?? verdicts[0];
}

/** One verdict for each function. `input` is the MIR that llc starts from, if it does not start from IR. */
export async function comparePasses(
  given: readonly string[],
  runAgain: RunAgain,
  request: Omit<FileRequest, "before" | "after">,
  input?: SourceFile,
): Promise<FileVerdict[]> {
  const args = withoutOptions(given, /^(o|filetype)$/);
  async function after(pass: string): Promise<SourceFile | undefined> {
    const { status, stdout } = await runAgain([
      ...withoutOptions(args, /^stop-(after|before)$/),
      `-stop-after=${pass}`,
      "-o",
      "-",
    ]);
    return status === 0 && /^body:/m.test(stdout) ? new SourceFile(`the MIR after ${pass}`, stdout) : undefined;
  }
  let before = input ?? (await after(FIRST_PASS));
  if (!before) return [];
  let old = bodiesOf(before);
  const names = Array.from(before.text.matchAll(/^name: +(\S.*?)\s*$/gm), ([, name]) => unquoteName(name));
  const passes = await passesToCheck(args, runAgain, names[0], !input);
  const verdicts = new Map<string, FileVerdict[]>();
  for (const pass of passes) {
    const next = await after(pass);
    if (!next) throw new InputError(`llc prints no MIR with -stop-after=${pass}`);
    const now = bodiesOf(next);
    // A function that no pass changes still gets a verdict.
    const isDue = (name: string): boolean =>
      (now.has(name) && old.get(name) !== now.get(name)) || (pass === passes.at(-1) && !verdicts.has(name));
    const functions = (request.functions ?? names).filter(isDue);
    for await (const verdict of functions.length > 0
      ? await compareFiles({ ...request, before, after: next, functions })
      : []) {
      const detail = verdict.kind === "DIFFERENT" ? `in ${pass}, ${verdict.detail}` : verdict.detail;
      addTo(verdicts, verdict.name, { ...verdict, detail, range: undefined });
    }
    [before, old] = [next, now];
  }
  return Array.from(verdicts.values(), worstOf);
}
