// Selects generated tests with an llc that may crash, hang or give up on any of them, and finds out on which.
import { availableParallelism } from "node:os";
import { InputError } from "../../support/diagnostics.ts";
import { now } from "../../support/process/system.ts";
import { type PrintedFunction, printedFunctions } from "../checks/llc-output.ts";
import { LIMITS } from "../limits.ts";
import { guessIn, llcSaid } from "../llc-messages.ts";
import { type LlcCall, type LlcPool, type LlcResult, tooSlow } from "../llc-pool.ts";
import { type GeneratedTest, mirOf } from "./tests.ts";

export const SELECT_OPTIONS = [
  "-run-pass=instruction-select",
  "-disable-gisel-legality-check",
  "-verify-machineinstrs",
  "-simplify-mir",
];

/** `args` name the target. */
export interface Selecting extends Omit<LlcCall, "stdin"> {
  readonly pool: LlcPool;
  /** For one batch of tests, beyond the time that llc takes to start. 0 is no limit. */
  readonly seconds: number;
  /** Gets each warning of llc's, perhaps many times. */
  readonly warn: (line: string) => void;
}

export type Outcome =
  | { readonly kind: "selected"; readonly printed: PrintedFunction }
  | { readonly kind: "unselected" | "crashed"; readonly reason: string };

/** A batch that fails without naming a function is cut into this many, since each round may last the whole time limit. */
const PIECES = 8;

const CAUSES = [
  /\*\*\* (Bad machine code: .*) \*\*\*/,
  /(Assertion .* failed)/,
  /(.*)\nUNREACHABLE executed/,
  /(LLVM ERROR: .*)/,
  /error: (?:\S+:\d+:\d+: )?(.*)/,
];

function pieces<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

export async function runSelector(
  llc: Selecting,
  stdin: string,
  seconds: number,
  more: readonly string[] = [],
): Promise<LlcResult> {
  const { program, cwd, pool } = llc;
  const args = [...llc.args, ...SELECT_OPTIONS, ...more, "-x", "mir", "-o", "-", "-"];
  // A stack trace with names takes seconds to make.
  const result = await pool.run(
    { program, args, stdin, cwd, env: { ...llc.env, LLVM_DISABLE_SYMBOLIZATION: "1" } },
    seconds,
  );
  for (const line of result.warnings) llc.warn(line);
  return result;
}

export function llcError(what: string, result: LlcResult): InputError {
  return new InputError(what, undefined, llcSaid(result));
}

/** The same on every run and machine: it holds no address and no path. */
function crashOf({ failure, stderr, timedOut }: LlcResult, seconds: number): Outcome {
  if (timedOut) return { kind: "crashed", reason: `llc ${tooSlow(seconds)}` };
  const cause = CAUSES.map((pattern) => pattern.exec(stderr)?.[1]).find(Boolean);
  const plain = cause?.replace(/0x[\da-f]{6,}/gi, "0x…").replace(/(?<![\w.])\/[^\s:'"]*\//g, "");
  return { kind: "crashed", reason: `llc ${failure}${plain ? `: ${plain}` : ""}` };
}

function outcomesOf(tests: readonly GeneratedTest[], { stdout, stderr }: LlcResult): [string, Outcome][] {
  const functions = printedFunctions(stdout);
  const remarks = new Map(
    Array.from(stderr.matchAll(/^remark: \S+ (.*) \(in function: (\w+)\)$/gm), ([, text, name]) => [name, text]),
  );
  return tests.map(({ name }) => {
    const printed = functions.get(name);
    if (!printed) return [name, { kind: "unselected", reason: "llc did not print it" }];
    if (printed.failedISel) return [name, { kind: "unselected", reason: remarks.get(name) ?? "cannot select" }];
    return [name, { kind: "selected", printed }];
  });
}

/** The functions that llc's own words show to be at fault, each with its outcome. */
function blamedIn(result: LlcResult, seconds: number): Map<string, Outcome> {
  if (result.failure) {
    const name = /(?:on function '@?|^- function: +)(\w+)/m.exec(result.stderr)?.[1];
    return new Map(name === undefined ? [] : [[name, crashOf(result, seconds)]]);
  }
  const guesses = result.warnings.flatMap((line) => guessIn(line) ?? []);
  return new Map(
    guesses.map(({ functionName, reason }) => [
      functionName,
      { kind: "unselected", reason: `it rests on a rule that mirlit cannot evaluate: ${reason}` },
    ]),
  );
}

export interface Outcomes {
  readonly outcomes: ReadonlyMap<string, Outcome>;
  /** A limit within which llc should select all at once that it has selected apart. */
  readonly secondsForAll: number;
}

/** Throws if llc fails even with no test, as it does for an option or a triple that it does not know. */
export async function selectEach(tests: readonly GeneratedTest[], llc: Selecting): Promise<Outcomes> {
  const lenient = ["-global-isel-abort=0", "-pass-remarks-missed=gisel-select"];
  const start = now();
  const probe = await runSelector(
    llc,
    "--- |\n  declare void @probe()\n...\n",
    llc.seconds && Math.max(llc.seconds, LIMITS.llcSeconds),
    lenient,
  );
  if (probe.failure) throw llcError(`llc ${probe.failure} on a file with no test`, probe);
  const limit = llc.seconds && llc.seconds + Math.round((now() - start) / 1000);

  const outcomes = new Map<string, Outcome>();
  let goodRuns = 0;
  const attempt = async (batch: readonly GeneratedTest[]): Promise<(readonly GeneratedTest[])[]> => {
    const result = await runSelector(llc, mirOf(batch), limit, lenient);
    const blamed = blamedIn(result, llc.seconds);
    const at = batch.findIndex(({ name }) => blamed.has(name));
    for (const { name } of batch) if (blamed.has(name)) outcomes.set(name, blamed.get(name)!);
    if (at >= 0) {
      // Crashes come in runs, and llc reads a whole batch before it meets the next one.
      // It also warns of a rule only once, so a later function may rest on the same one.
      const rest = batch.slice(at + 1).filter(({ name }) => !blamed.has(name));
      return [...(at > 0 ? [batch.slice(0, at)] : []), ...pieces(rest, Math.max(PIECES, Math.ceil(rest.length / 2)))];
    }
    if (!result.failure) {
      goodRuns++;
      for (const [name, outcome] of outcomesOf(batch, result)) outcomes.set(name, outcome);
    } else if (batch.length === 1) {
      outcomes.set(batch[0].name, crashOf(result, llc.seconds));
    } else {
      return pieces(batch, Math.ceil(batch.length / PIECES));
    }
    return [];
  };

  const waiting: (readonly GeneratedTest[])[] = pieces(tests, LIMITS.testsInBatch).reverse();
  const running = new Set<Promise<unknown>>();
  const workers = llc.program === "builtin" ? 1 : availableParallelism();
  while (waiting.length > 0 || running.size > 0) {
    while (waiting.length > 0 && running.size < workers) {
      const task: Promise<unknown> = attempt(waiting.pop()!).then((parts) => {
        waiting.push(...parts);
        running.delete(task);
      });
      running.add(task);
    }
    await Promise.race(running);
  }
  return { outcomes, secondsForAll: limit * goodRuns };
}

/** The built-in llc does not hang, and its first run may have a large target to import. */
export function secondsFor(program: string, asked: number | undefined): number {
  return asked ?? (program === "builtin" ? LIMITS.llcSeconds : LIMITS.batchSeconds);
}
