// The fuzzer's loop. An input is a function of the seed and its number alone.
import { parentPort, workerData } from "node:worker_threads";
import { Dice } from "../../passes/generate/dice.ts";
import { InputError, render } from "../../support/diagnostics.ts";
import type { Result } from "../report.ts";
import { Mutator } from "./mutator.ts";
import type { Seed, Subject } from "./subject.ts";
import { SUBJECTS } from "./subjects.ts";

export interface Plan {
  readonly seed: number;
  readonly count: number;
  readonly subjects: readonly string[];
  readonly corpus: readonly string[];
  /** Shared with the watchdog: the number of the input being tried, or -1. */
  readonly current: Int32Array;
  /** The input that ended the last worker. */
  readonly stopped?: { readonly index: number; readonly reason: string };
}

export interface Outcome extends Result {
  readonly subject: string;
  readonly accepted?: boolean;
}

async function attempt(subject: Subject, { text, setting = [] }: Seed): Promise<Partial<Outcome>> {
  try {
    return { accepted: await subject.attempt(text, setting) };
  } catch (error) {
    if (!(error instanceof InputError))
      return { problem: ((error as Error).cause as Error)?.stack ?? (error as Error).stack };
    // Printing the error must not crash either.
    render(error.diagnostic);
    return { accepted: false };
  }
}

const { seed, count, subjects, corpus, current, stopped }: Plan = workerData;
const turns: { subject: string; mutator: Mutator }[] = [];
for (const subject of subjects) {
  const mutator = new Mutator(await SUBJECTS[subject].seeds(corpus), SUBJECTS[subject]);
  for (let turn = 0; turn < SUBJECTS[subject].share; turn++) turns.push({ subject, mutator });
}

// Deep stacks cost more than most inputs do.
Error.stackTraceLimit = 4;
for (let index = stopped?.index ?? 0; index < count; index++) {
  current[0] = index;
  const { subject, mutator } = turns[index % turns.length];
  const input = mutator.mutant(new Dice(new Dice(seed).below(2 ** 32) + Math.imul(index, 0x2545f491)));
  const { accepted, problem }: Partial<Outcome> =
    index === stopped?.index ? { problem: stopped.reason } : await attempt(SUBJECTS[subject], input);
  const shown = problem && `${problem}\n--- ${input.setting?.join(" ") ?? ""}\n${input.text}`;
  parentPort?.postMessage({ subject, name: `input ${index}`, accepted, problem: shown } satisfies Outcome);
}
