// Compares two MIR files, function by function.
import { InputError } from "../../../support/diagnostics.ts";
import { memoized } from "../../../support/memoized.ts";
import type { SourceFile } from "../../../support/source.ts";
import { targetSourceOf } from "../../../support/target-settings.ts";
import type { ToolContext } from "../../../support/tool.ts";
import { withAbsoluteCache } from "../../load/cache.ts";
import { placeInHooks } from "../../load/hooks-module.ts";
import { type LoadedTarget, loadTarget } from "../../load/load.ts";
import type { TargetPlugin } from "../../load/plugin.ts";
import type { MachineFunction } from "../../mir/function.ts";
import { MirFile } from "../../mir/parse/module.ts";
import { firstProblem, verify } from "../../mir/verify/verify.ts";
import { ABANDONED, snapshot } from "../../semantics/check.ts";
import { FUSES_ATTRIBUTE } from "../../semantics/opcodes/float-environment.ts";
import type { Solver } from "../../semantics/proof/solver.ts";
import { NoEmulatorError } from "../../semantics/run/emulator.ts";
import type { Verdict } from "../../semantics/verdict.ts";
import { functionAttributes, type LlcOptions } from "../llc/options.ts";
import type { SelectedRequest } from "./selected.ts";

export interface FileRequest extends SelectedRequest {
  readonly warn?: ToolContext["warn"];
  readonly before: SourceFile;
  readonly after: SourceFile;
  /** Those of llc that choose the target and the functions' attributes. */
  readonly options: LlcOptions;
  readonly plugins: readonly TargetPlugin[];

  /** Present to seek proofs. */
  readonly solver?: Solver;
  /** Absent for all. */
  readonly functions?: readonly string[];
  /** Invalid code is run all the same, so that it can show what it computes. */
  readonly skipsVerifier?: boolean;
}

export interface FileVerdict extends Verdict {
  /** Of the function in BEFORE, if it is there. */
  readonly range: MachineFunction["range"];
  /** One version is not valid MIR, or nothing can run it. */
  readonly error?: InputError;
}

function invalidity(fn: MachineFunction): InputError | undefined {
  const { count, report } = verify(fn);
  if (count === 0) return undefined;
  const message = report.slice(report.indexOf("*** Bad machine code")).trimEnd();
  return new InputError(`function '${fn.name}' fails the machine verifier`, fn.range, [{ severity: "note", message }]);
}

/** The verifier passes over a function that llc has given up on, which may be in any state. */
function isLeftBroken({ properties, blocks }: MachineFunction): boolean {
  const instructions = properties.has("failedISel") ? blocks.flatMap((block) => block.instructions()) : [];
  return instructions.length > 0 && firstProblem(instructions) !== undefined;
}

type Reading = Pick<FileRequest, "options" | "plugins" | "cwd" | "env" | "warn">;

export function targetOf(request: Reading, triple = request.options.mtriple): Promise<LoadedTarget> {
  const { options, plugins, cwd, warn } = request;
  const [source, env] = [targetSourceOf(options, request), withAbsoluteCache(request.env, cwd)];
  return loadTarget({ plugins, triple, march: options.march, source, env, warn });
}

/** The functions of each file. */
export async function readAll(
  files: readonly MirFile[],
  target: LoadedTarget,
  options: LlcOptions,
): Promise<Map<string, MachineFunction>[]> {
  const conventions = await target.part("conventions");
  const attributes = functionAttributes(options);
  if (options["fp-contract"] === "fast") attributes.set(FUSES_ATTRIBUTE, "true");
  const settings = {
    triple: target.triple.text,
    abi: options["target-abi"],
    attributes,
    keepsCallSites: true,
    keepsNumbers: true,
    suppliesImplicits: true,
  };
  return files.map((file) => file.read(target, conventions, settings).functions);
}

/** Both files are read before the first verdict. */
export async function compareFiles(request: FileRequest): Promise<AsyncIterable<FileVerdict>> {
  const { effort, functions, solver, options, tools } = request;
  const files = [request.before, request.after].map((file) => new MirFile(file));
  const target = await targetOf(request, options.mtriple || files[0].triple || files[1].triple);
  const [[before, after], semantics] = await Promise.all([readAll(files, target, options), target.part("semantics")]);
  // An llc that has failed leaves an empty file.
  const empty = before.size === 0 ? request.before : after.size === 0 ? request.after : undefined;
  if (empty) throw new InputError(`'${empty.name}' has no machine function`);
  // llc prints an empty function for each one that only the IR defines.
  const added = [...after.values()].filter(({ blocks }) => blocks.length > 0).map(({ name }) => name);
  const names = [...new Set([...before.keys(), ...added])].filter((name) => functions?.includes(name) ?? true);

  /** Why the two versions cannot be compared at all. */
  const refusal = memoized((name: string): FileVerdict | undefined => {
    const [first, second] = [before.get(name), after.get(name)];
    const unknown = (detail: string): FileVerdict => ({ kind: "UNKNOWN", name, detail, range: first?.range });
    if (!first || !second) return unknown(`it is not in ${(first ? request.after : request.before).name}`);
    if ([first, second].some(isLeftBroken)) return unknown(ABANDONED);
    if (first.properties.has("selected")) return unknown("its first version is selected, and so has no meaning");
    const error = request.skipsVerifier ? undefined : (invalidity(first) ?? invalidity(second));
    return error && { ...unknown("it fails the machine verifier"), error };
  });

  /** All at once, since that takes one call of llc. */
  async function runAll(): Promise<Map<string, Omit<FileVerdict, "range">>> {
    const isSelected = ({ properties }: MachineFunction): boolean =>
      properties.has("selected") && !properties.has("failedISel");
    const selected = tools?.assembler ? names.filter((name) => !refusal(name) && isSelected(after.get(name)!)) : [];
    if (selected.length === 0) return new Map();
    const versions = selected.map((name) => ({ before: before.get(name)!, after: after.get(name)! }));
    const verdicts = await (await import("./selected.ts")).compareSelected(versions, target, request).catch((error) => {
      if (!(error instanceof NoEmulatorError)) throw error;
      return selected.map((name) => ({ kind: "UNKNOWN" as const, name, detail: error.message, error }));
    });
    return new Map(verdicts.map((verdict) => [verdict.name, verdict]));
  }
  const ran = await runAll();

  async function verdictOn(name: string): Promise<FileVerdict> {
    const [first, second] = [before.get(name)!, after.get(name)!];
    const { range } = first;
    if (ran.has(name)) return { ...ran.get(name)!, range };
    try {
      const { verdict, prove } = snapshot(first, semantics)(second, effort);
      return { ...(solver ? await prove(solver) : verdict), range };
    } catch (thrown) {
      const place = placeInHooks(thrown);
      throw place ? new InputError(`${(thrown as Error).message} (in function: ${name})`, place) : thrown;
    }
  }
  return (async function* () {
    for (const name of names) yield refusal(name) ?? verdictOn(name);
  })();
}
