// Updates many files: llc runs in parallel, and each file is then reported and written in its turn.
import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { unsupportedResult } from "../runner/script/applicability.ts";
import { parseScript } from "../runner/script/parse.ts";
import { InputError, render } from "../support/diagnostics.ts";
import { type ToolContext, wantsColour } from "../support/tool.ts";
import type { Candidate } from "./candidates.ts";
import { authorshipOf } from "./checks/header.ts";
import { leftAlone, type ProposalOptions, type ProposalServices, proposeChecks } from "./checks/propose.ts";
import { hunks } from "./checks/show-diff.ts";
import { isGenerated } from "./generated.ts";
import { LlcPool } from "./llc-pool.ts";
import { isChange, newText, onlyFunctions, type Proposal, warningsOf } from "./proposal.ts";
import type { Review } from "./review.ts";
import { StoredFile } from "./stored-file.ts";
import { isTestgenFile } from "./testgen/record.ts";

export interface UpdateRequest extends ProposalOptions {
  readonly workers?: number;
  readonly updateOnly?: boolean;
  readonly forceUpdate?: boolean;
  /** In a folder, pass over the tests that the runner would not run. */
  readonly skipUnsupported?: boolean;
  readonly dryRun?: boolean;
  readonly showDiff?: boolean;
  readonly review?: Review;
  readonly strict?: boolean;
  readonly verbose?: boolean;
}

/** In a dry run, `changed` is what would have been. */
type Fate = "changed" | "unchanged" | "skipped" | "failed";

/** The paths that met each fate. */
export interface Tally extends Readonly<Record<Fate, string[]>> {
  readonly functionsSeen: Set<string>;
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
): Promise<Proposal[]> {
  const file = new StoredFile(candidate.name, cwd);
  if (!candidate.isNamed) {
    if (!isGenerated(file.source.text)) return [];
    const { config } = candidate;
    if (request.skipUnsupported && (config.unsupported || unsupportedResult(parseScript(file.source), config))) {
      services.trace(`${candidate.name} is unsupported here, and stays as it is`);
      return [];
    }
  }
  if (isTestgenFile(file.source.text)) {
    return (await import("./testgen/propose.ts")).proposePair(file, candidate, cwd, services);
  }
  const reason = refusal(file, request);
  if (reason) return [leftAlone(file, reason)];
  file.requireUtf8();
  return [await proposeChecks(file, candidate, request, services)];
}

async function settle(whole: Proposal, request: UpdateRequest, cx: ToolContext, seen: Set<string>): Promise<Fate> {
  const { functions = [], review, strict } = request;
  const { file } = whole;
  const { name, text } = file.source;
  const names = whole.edits.flatMap((edit) => edit.functionName ?? []);
  for (const each of names) if (functions.includes(each)) seen.add(each);
  const narrows = functions.length > 0 && names.length > 0;
  let proposal = narrows ? onlyFunctions(whole, (edit) => functions.includes(edit.functionName ?? "")) : whole;

  const warnings = warningsOf(proposal);
  for (const warning of warnings) cx.warn(warning);
  if (strict && warnings.length > 0) throw new InputError("--strict makes these warnings errors");
  if (!proposal.edits.some(isChange)) return names.length === 0 && warnings.length > 0 ? "skipped" : "unchanged";
  if (review) proposal = await review.choose(proposal);
  if (!proposal.edits.some(isChange)) return "skipped";

  if (!request.dryRun) file.replace(newText(proposal));
  if (request.showDiff) {
    cx.stdout.write(`--- ${name}\n+++ ${name}\n${hunks(text, newText(proposal), { colour: wantsColour(cx) })}`);
  } else {
    cx.stdout.write(`${request.dryRun ? "stale" : "updated"}: ${name}\n`);
  }
  return "changed";
}

/** Starts the tasks in order, at most `limit` at a time. */
function startLimited<Item, Result>(
  items: readonly Item[],
  limit: number,
  task: (item: Item) => Promise<Result>,
): Promise<Result>[] {
  const waiting: (() => void)[] = [];
  let released = 0;
  return items.map(async (item, index) => {
    if (index >= limit) await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await task(item);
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
  const services = { llc: new LlcPool(workers, ending.signal), trace };
  const pending = startLimited(candidates, workers, async (candidate) => {
    ending.signal.throwIfAborted();
    return propose(candidate, request, cx.cwd, services);
  });
  const allOver = Promise.allSettled(pending);

  const tally: Tally = { changed: [], unchanged: [], skipped: [], failed: [], functionsSeen: new Set() };
  try {
    for (const [index, proposals] of pending.entries()) {
      try {
        for (const proposal of await proposals) {
          if (!interrupt.aborted)
            tally[await settle(proposal, request, cx, tally.functionsSeen)].push(proposal.file.path);
        }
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
