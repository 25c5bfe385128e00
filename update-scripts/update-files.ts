// Updates many files: llc runs in parallel, and the files are then reported and written in order.
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { Llc } from "../passes/llc/llc.ts";
import { LlcProcesses } from "../passes/llc/processes.ts";
import { chooseRunTools } from "../passes/semantics/options.ts";
import { chooseSolver, Solver } from "../passes/semantics/proof/solver.ts";
import { PROVED, type Verdict } from "../passes/semantics/verdict.ts";
import { unsupportedResult } from "../runner/script/applicability.ts";
import { parseScript } from "../runner/script/parse.ts";
import { limiter } from "../support/concurrency.ts";
import { type Diagnostic, InputError, render } from "../support/diagnostics.ts";
import { memoized } from "../support/memoized.ts";
import type { ToolContext } from "../support/tool.ts";
import { apply, type FileResult, strictError } from "./apply.ts";
import type { Candidate } from "./candidates.ts";
import { authorOf } from "./checks/header.ts";
import { isForeign, isGenerated } from "./generated.ts";
import type { UpdateOptions } from "./options.ts";
import { emptyNotes, llcBanner, type Notes, notePrinter, type Proposal, type TestUpdate } from "./proposal.ts";
import { proposeChecks } from "./propose.ts";
import { releaseFinder } from "./release.ts";
import type { Review } from "./review.ts";
import { StoredFile } from "./stored-file.ts";
import { proposePair } from "./testgen/propose.ts";
import { isTestgenFile } from "./testgen/record.ts";

export interface UpdateRequest extends Pick<TestUpdate, "options" | "targets"> {
  readonly review?: Review;
}

export interface UpdateResult {
  readonly files: FileResult[];
  readonly functionsSeen: Set<string | undefined>;
  readonly verdicts: Record<Verdict["kind"] | "proved", number>;
}

/** A test for which llc is not run. */
interface PassedOver {
  readonly status: "unsupported" | "foreign";
  /** For stderr. */
  readonly said?: string;
}

type Propose = (candidate: Candidate, notes: Notes) => Promise<Proposal[] | PassedOver>;

const workersOf = ({ workers }: UpdateOptions): number => workers ?? availableParallelism();

/** With `--llc-binary` no config is read, so no test is known to be unsupported. */
function isUnsupported({ config, file, options }: TestUpdate): boolean {
  if (options["llc-binary"] !== undefined) return false;
  return config.unsupported || unsupportedResult(parseScript(file.source), config) !== undefined;
}

function leftToItsScript({ file: { source }, isNamed, options, notes }: TestUpdate): PassedOver {
  if (isNamed) {
    const message = "not updated: another script generated it (--force-update overrides this)";
    notes.warnings.push({ severity: "warning", message, range: source.range(0) });
    if (options.strict) throw strictError();
  }
  return { status: "foreign", said: `left alone: ${source.name}, which ${authorOf(source.text)} generated\n` };
}

function proposer(
  { options, targets }: UpdateRequest,
  processes: LlcProcesses,
  solver: Solver | undefined,
  cx: ToolContext,
  signal: AbortSignal,
): Propose {
  const { cwd, stderr } = cx;
  const runTools = chooseRunTools(options, cx);
  const releaseOf = releaseFinder((warning) => cx.warn(warning));
  const announce = memoized((program: string) => stderr.write(llcBanner(program)));
  const trace = (line: string): void => (options.verbose ? stderr.write(`${line}\n`) : undefined);
  const inTurn = limiter(workersOf(options));
  const importHooks = memoized(async (path: string) =>
    (await import("../passes/load/hooks-module.ts")).importHooks(path),
  );
  const shared = { options, targets, releaseOf, solver, runTools, signal, inTurn, importHooks, trace };
  const pairsSeen = new Set<string>();
  return async (candidate, notes) => {
    const { name, test, config, isNamed } = candidate;
    function llc(program: string, inputName: string): Llc {
      announce(program);
      const warn = (warning: Diagnostic): void => void notes.warnings.push(warning);
      const { environment: env, timeout } = config;
      return new Llc(processes, { program, cwd: dirname(test.sourcePath), env, timeout, inputName, warn });
    }
    const file = new StoredFile(name, cwd);
    const update = { ...candidate, ...shared, file, notes, llc };
    if (isForeign(file.source.text) && !(isNamed && options["force-update"])) return leftToItsScript(update);
    if (!isNamed && !isGenerated(file.source.text)) return [];
    if (!isNamed && isUnsupported(update)) {
      trace(`${name} is unsupported here, and stays as it is`);
      return { status: "unsupported" };
    }
    return isTestgenFile(file.source.text) ? proposePair(update, cwd, pairsSeen) : [await proposeChecks(update)];
  };
}

export async function updateFiles(
  candidates: readonly Candidate[],
  request: UpdateRequest,
  cx: ToolContext,
  interrupt: AbortSignal,
): Promise<UpdateResult> {
  const choice = chooseSolver(request.options, cx);
  const [processes, solver] = [new LlcProcesses(cx, interrupt), choice && new Solver(choice, cx)];
  const propose = proposer(request, processes, solver, cx, interrupt);
  const inTurn = limiter(workersOf(request.options));
  let isOver = false;
  const pending = candidates.map((candidate) => {
    const notes = emptyNotes();
    const proposing = inTurn(async () => (isOver ? [] : propose(candidate, notes)));
    // An error is reported when its file is.
    proposing.catch(() => {});
    return { candidate, notes, proposing };
  });

  const result: UpdateResult = {
    files: [],
    functionsSeen: new Set(),
    verdicts: { SAME: 0, DIFFERENT: 0, UNKNOWN: 0, proved: 0 },
  };
  const print = notePrinter(cx);
  async function finish({ candidate, notes, proposing }: (typeof pending)[number]): Promise<FileResult[]> {
    const path = candidate.test.sourcePath;
    await Promise.allSettled([proposing]);
    if (interrupt.aborted) return [];
    print(notes);
    for (const { kind } of notes.verdicts) result.verdicts[kind]++;
    result.verdicts.proved += notes.verdicts.filter(({ detail }) => detail === PROVED).length;
    try {
      const proposals = await proposing;
      if ("status" in proposals) {
        cx.stderr.write(proposals.said ?? "");
        return [{ path, status: proposals.status }];
      }
      for (const { functionName } of proposals.flatMap(({ edits }) => edits)) result.functionsSeen.add(functionName);
      return proposals.length > 0 ? await apply(proposals, notes, request, cx) : [];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      cx.stderr.write(`${render(error.diagnostic, "mirlit")}not updated: ${candidate.name}\n`);
      return [{ path, status: "failed" }];
    }
  }

  try {
    // Each leaves the list, so that llc's output is freed.
    while (pending.length > 0 && !interrupt.aborted && !request.review?.hasQuit)
      result.files.push(...(await finish(pending.shift()!)));
    return result;
  } finally {
    isOver = true;
    await Promise.all([processes.close(), solver?.close()]);
  }
}
