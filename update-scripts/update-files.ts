// Updates many files: llc runs in parallel, and each file is then reported and written in its turn.
import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import type { Verdict } from "../passes/semantics/check.ts";
import { unsupportedResult } from "../runner/script/applicability.ts";
import { parseScript } from "../runner/script/parse.ts";
import { InputError, render } from "../support/diagnostics.ts";
import type { ToolContext } from "../support/tool.ts";
import type { Candidate } from "./candidates.ts";
import { authorshipOf } from "./checks/header.ts";
import { leftAlone, type ProposalOptions, proposeChecks } from "./checks/propose.ts";
import { isGenerated } from "./generated.ts";
import { LlcPool } from "./llc-pool.ts";
import { emptyNotes, llcBanner, type Notes, notePrinter, type Proposal, type ProposalServices } from "./proposal.ts";
import { type Fate, type SettleOptions, settle } from "./settle.ts";
import { StoredFile } from "./stored-file.ts";
import { isTestgenFile } from "./testgen/record.ts";

export interface UpdateRequest extends ProposalOptions, SettleOptions {
  readonly workers?: number;
  readonly updateOnly?: boolean;
  readonly forceUpdate?: boolean;
  /** In a folder, pass over the tests that the runner would not run. */
  readonly skipUnsupported?: boolean;
  readonly verbose?: boolean;
}

/** The paths that met each fate. */
export interface Tally extends Readonly<Record<Fate | "unsupported", string[]>> {
  readonly functionsSeen: Set<string>;
  /** The number of functions whose checks could not be made. */
  undecided: number;
  readonly verdicts: Record<Verdict["kind"], number>;
}

function refusal(file: StoredFile, { updateOnly, forceUpdate }: UpdateRequest): string | undefined {
  const authorship = authorshipOf(file.source.text);
  if (authorship === "forbidden") return "its first line says that it must not be generated";
  if (authorship === "other-script" && !forceUpdate)
    return "another script generated it (--force-update overrides this)";
  return authorship === "by-hand" && updateOnly ? "it is not generated, and --update-only is given" : undefined;
}

async function propose(
  candidate: Candidate,
  request: UpdateRequest,
  cwd: string,
  services: ProposalServices,
  notes: Notes,
): Promise<Proposal[] | "unsupported"> {
  const file = new StoredFile(candidate.name, cwd);
  if (!candidate.isNamed) {
    if (!isGenerated(file.source.text)) return [];
    const { config } = candidate;
    if (request.skipUnsupported && (config.unsupported || unsupportedResult(parseScript(file.source), config))) {
      services.trace(`${candidate.name} is unsupported here, and stays as it is`);
      return "unsupported";
    }
  }
  if (isTestgenFile(file.source.text)) {
    return (await import("./testgen/propose.ts")).proposePair(file, candidate, request, cwd, services, notes);
  }
  const reason = refusal(file, request);
  if (reason) return [leftAlone(file, reason)];
  file.requireUtf8();
  return [await proposeChecks(file, candidate, request, services, notes)];
}

/** Starts the tasks in order, at most `limit` at a time. */
function startLimited<Item, Result>(
  items: readonly Item[],
  limit: number,
  task: (item: Item, index: number) => Promise<Result>,
): Promise<Result>[] {
  const waiting: (() => void)[] = [];
  let released = 0;
  return items.map(async (item, index) => {
    if (index >= limit) await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await task(item, index);
    } finally {
      waiting.at(released++)?.();
    }
  });
}

export async function updateFiles(
  candidates: readonly Candidate[],
  request: UpdateRequest,
  cx: ToolContext,
  interrupt: AbortSignal,
): Promise<Tally> {
  const workers = request.workers ?? availableParallelism();
  const ending = new AbortController();
  const end = (): void => ending.abort();
  setMaxListeners(0, ending.signal);
  interrupt.addEventListener("abort", end);
  const trace = (line: string): void => {
    if (request.verbose) cx.stderr.write(`${line}\n`);
  };
  const announced = new Set<string>();
  const announce = (program: string): void => {
    if (!announced.has(program)) cx.stderr.write(llcBanner(program));
    announced.add(program);
  };
  const services = { llc: new LlcPool(workers, ending.signal), announce, trace };
  const notes = candidates.map(emptyNotes);
  const pending = startLimited(candidates, workers, async (candidate, index) => {
    ending.signal.throwIfAborted();
    return propose(candidate, request, cx.cwd, services, notes[index]);
  });
  // It holds no result, so that llc's output is freed once its test has had its turn.
  const allOver = Promise.allSettled(pending.map((task) => task.then(() => {})));

  const tally: Tally = {
    changed: [],
    unchanged: [],
    skipped: [],
    failed: [],
    unsupported: [],
    functionsSeen: new Set(),
    undecided: 0,
    verdicts: { SAME: 0, DIFFERENT: 0, UNKNOWN: 0 },
  };
  const print = notePrinter(cx);
  async function takeTurn(index: number): Promise<void> {
    const proposals = await pending.shift()!.finally(() => {
      if (!interrupt.aborted) print(notes[index]);
      for (const { kind } of notes[index].verdicts) tally.verdicts[kind]++;
    });
    if (proposals === "unsupported") return void tally.unsupported.push(candidates[index].test.sourcePath);
    if (proposals.length === 0 || interrupt.aborted) return;
    for (const { functionName } of proposals.flatMap(({ edits }) => edits)) {
      if (functionName !== undefined) tally.functionsSeen.add(functionName);
    }
    for (const { path, fate, undecided } of await settle(proposals, notes[index], request, cx)) {
      tally[fate].push(path);
      tally.undecided += undecided;
    }
  }

  try {
    for (const index of candidates.keys()) {
      try {
        await takeTurn(index);
      } catch (error) {
        if (interrupt.aborted) break;
        if (!(error instanceof InputError)) throw error;
        tally.failed.push(candidates[index].test.sourcePath);
        cx.stderr.write(`${render(error.diagnostic, "mirlit")}not updated: ${candidates[index].name}\n`);
      }
      if (interrupt.aborted || request.review?.hasQuit) break;
    }
    return tally;
  } finally {
    end();
    interrupt.removeEventListener("abort", end);
    await allOver;
    await services.llc.close();
  }
}
