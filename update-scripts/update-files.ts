// Updates many files: llc runs in parallel, and each file is then reported and written in its turn.

import { availableParallelism } from "node:os";
import { Llc } from "../passes/llc/llc.ts";
import { LlcProcesses } from "../passes/llc/processes.ts";
import type { Verdict } from "../passes/semantics/check.ts";
import { unsupportedResult } from "../runner/script/applicability.ts";
import { parseScript } from "../runner/script/parse.ts";
import { limiter } from "../support/concurrency.ts";
import { InputError, render } from "../support/diagnostics.ts";
import { memoized } from "../support/memoized.ts";
import type { ToolContext } from "../support/tool.ts";
import type { Candidate } from "./candidates.ts";
import { authorshipOf } from "./checks/header.ts";
import { leftAlone, type ProposalOptions, proposeChecks } from "./checks/propose.ts";
import { isGenerated } from "./generated.ts";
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

function servicesFor(processes: LlcProcesses, { verbose }: UpdateRequest, { stderr }: ToolContext): ProposalServices {
  const announce = memoized((program: string) => stderr.write(llcBanner(program)));
  return {
    llc: (options) => (announce(options.program), new Llc(processes, options)),
    trace: (line) => verbose && stderr.write(`${line}\n`),
  };
}

export async function updateFiles(
  candidates: readonly Candidate[],
  request: UpdateRequest,
  cx: ToolContext,
  interrupt: AbortSignal,
): Promise<Tally> {
  const processes = new LlcProcesses(cx, interrupt);
  const services = servicesFor(processes, request, cx);
  const inTurn = limiter(request.workers ?? availableParallelism());
  const notes = candidates.map(emptyNotes);
  let isOver = false;
  const pending = candidates.map((candidate, index) =>
    inTurn(async () => (isOver ? [] : propose(candidate, request, cx.cwd, services, notes[index]))),
  );
  // An error is reported in its file's turn.
  for (const task of pending) task.catch(() => {});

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
    // It leaves the list, so that llc's output is freed.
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
    isOver = true;
    await processes.close();
  }
}
