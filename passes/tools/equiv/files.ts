// Compares two MIR files, function by function.
import { InputError } from "../../../support/diagnostics.ts";
import type { SourceFile } from "../../../support/source.ts";
import { targetSourceOf } from "../../../support/target-settings.ts";
import type { ToolContext } from "../../../support/tool.ts";
import { withAbsoluteCache } from "../../load/cache.ts";
import { placeInHooks } from "../../load/hooks-module.ts";
import { loadTarget } from "../../load/load.ts";
import type { TargetPlugin } from "../../load/plugin.ts";
import type { MachineFunction } from "../../mir/function.ts";
import { MirFile } from "../../mir/parse/module.ts";
import { firstProblem, verify } from "../../mir/verify/verify.ts";
import { ABANDONED, snapshot } from "../../semantics/check.ts";
import { FUSES_ATTRIBUTE } from "../../semantics/opcodes/float-environment.ts";
import type { Solver } from "../../semantics/proof/solver.ts";
import type { Effort } from "../../semantics/search.ts";
import type { Verdict } from "../../semantics/verdict.ts";
import { functionAttributes, type LlcOptions } from "../llc/options.ts";

export interface FileRequest extends Pick<ToolContext, "cwd" | "env"> {
  readonly warn?: ToolContext["warn"];
  readonly before: SourceFile;
  readonly after: SourceFile;
  /** Those of llc that choose the target and the functions' attributes. */
  readonly options: LlcOptions;
  readonly plugins: readonly TargetPlugin[];
  readonly effort: Effort;
  /** Present to seek proofs. */
  readonly solver?: Solver;
  /** Absent for all. */
  readonly functions?: readonly string[];
}

export interface FileVerdict extends Verdict {
  /** Of the function in BEFORE, if it is there. */
  readonly range: MachineFunction["range"];
  /** One version is not valid MIR. */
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

async function readBoth(request: FileRequest) {
  const { options, plugins, cwd, warn } = request;
  const files = [request.before, request.after].map((file) => new MirFile(file));
  const triple = options.mtriple || files[0].triple || files[1].triple;
  const [source, env] = [targetSourceOf(options, request), withAbsoluteCache(request.env, cwd)];
  const target = await loadTarget({ plugins, triple, march: options.march, source, env, warn });
  const [conventions, semantics] = await Promise.all([target.part("conventions"), target.part("semantics")]);
  const attributes = functionAttributes(options);
  if (options["fp-contract"] === "fast") attributes.set(FUSES_ATTRIBUTE, "true");
  const settings = { triple, abi: options["target-abi"], attributes, keepsCallSites: true, keepsNumbers: true };
  const [before, after] = files.map((file) => file.read(target, conventions, settings).functions);
  return { before, after, semantics };
}

/** Both files are read before the first verdict. */
export async function compareFiles(request: FileRequest): Promise<AsyncIterable<FileVerdict>> {
  const { effort, functions, solver } = request;
  const { before, after, semantics } = await readBoth(request);
  // An llc that has failed leaves an empty file.
  const empty = before.size === 0 ? request.before : after.size === 0 ? request.after : undefined;
  if (empty) throw new InputError(`'${empty.name}' has no machine function`);

  async function verdictOn(name: string): Promise<FileVerdict> {
    const [first, second] = [before.get(name), after.get(name)];
    const unknown = (detail: string): FileVerdict => ({ kind: "UNKNOWN", name, detail, range: first?.range });
    if (!first || !second) return unknown(`it is not in ${(first ? request.after : request.before).name}`);
    if ([first, second].some(isLeftBroken)) return unknown(ABANDONED);
    const error = invalidity(first) ?? invalidity(second);
    if (error) return { ...unknown("it fails the machine verifier"), error };
    try {
      const { verdict, prove } = snapshot(first, semantics)(second, effort);
      return { ...(solver ? await prove(solver) : verdict), range: first.range };
    } catch (thrown) {
      const place = placeInHooks(thrown);
      throw place ? new InputError(`${(thrown as Error).message} (in function: ${name})`, place) : thrown;
    }
  }

  // llc prints an empty function for each one that only the IR defines.
  const added = [...after.values()].filter(({ blocks }) => blocks.length > 0).map(({ name }) => name);
  const names = [...new Set([...before.keys(), ...added])];
  return (async function* () {
    for (const name of names) if (functions?.includes(name) ?? true) yield verdictOn(name);
  })();
}
