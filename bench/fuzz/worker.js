// The fuzzer's loop. An input is a function of the seed and its number alone.
import { parentPort, workerData } from "node:worker_threads";
import { Dice } from "../../passes/generate/dice.ts";
import { InputError, render } from "../../support/diagnostics.ts";
import { mir, passes } from "./mir.js";
import { Mutator } from "./mutator.js";
import { fileCheck, options, runLines } from "./runner.js";
import { cxx, importer, tableGen } from "./tablegen.js";

/**
 * A subject has `seeds(corpus)`, each a `text` with an optional `setting`, and `attempt(text, setting)`, which says
 * whether the text was accepted. Its `share` of each 1,000 inputs is smaller the more an input costs.
 */
const SUBJECTS = { mir, passes, tableGen, importer, cxx, fileCheck, runLines, options };

const { seed, count, only = Object.keys(SUBJECTS), corpus, current, stopped } = workerData;
const turns = [];
for (const name of only) {
  const subject = SUBJECTS[name];
  if (!subject) throw new Error(`The subjects are ${Object.keys(SUBJECTS).join(", ")}.`);
  const mutator = new Mutator(await subject.seeds(corpus), subject);
  for (let turn = 0; turn < subject.share; turn++) turns.push({ name, subject, mutator });
}

function inputAt(index) {
  const dice = new Dice(new Dice(seed).below(2 ** 32) + Math.imul(index, 0x2545f491));
  const { name, subject, mutator } = turns[index % turns.length];
  return { name, subject, ...mutator.mutant(dice) };
}

async function outcomeOf({ subject, text, setting }) {
  try {
    return { accepted: await subject.attempt(text, setting) };
  } catch (error) {
    if (!(error instanceof InputError)) return { error };
    render(error.diagnostic);
    return { accepted: false };
  }
}

let tally = {};

function countOf(name) {
  return (tally[name] ??= { inputs: 0, accepted: 0, faults: 0, milliseconds: 0 });
}

function flush(fault) {
  parentPort.postMessage({ tally, fault });
  tally = {};
}

function report(index, { name, text, setting = "" }, kind, detail) {
  countOf(name).faults++;
  flush({ subject: name, index, kind, detail, text, setting: String(setting) });
}

/** Stacks cost more than most inputs do, so only a fault gets one, from a second try. */
async function reportError(index, input, first) {
  Error.stackTraceLimit = 5;
  const { error = first } = await outcomeOf(input);
  Error.stackTraceLimit = 0;
  const { stack, kind = /^ +at .*/m.exec(stack)?.[0] ?? stack } = error.cause ?? error;
  report(index, input, kind, stack);
}

Error.stackTraceLimit = 0;
if (stopped) {
  const input = inputAt(stopped.index);
  countOf(input.name).inputs++;
  report(stopped.index, input, stopped.index, stopped.reason);
}
for (let index = stopped ? stopped.index + 1 : 0; index < count; index++) {
  current[0] = index;
  const start = performance.now();
  const input = inputAt(index);
  const { accepted, error } = await outcomeOf(input);
  const counts = countOf(input.name);
  counts.inputs++;
  counts.milliseconds += performance.now() - start;
  if (accepted) counts.accepted++;
  if (error) await reportError(index, input, error);
  else if (index % 1000 === 999) flush();
}
flush();
