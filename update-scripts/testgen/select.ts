// Selects generated tests with an llc that may crash, hang or give up on any of them, and finds out on which.
import { availableParallelism } from "node:os";
import { InputError } from "../../support/diagnostics.ts";
import { printedFunctions } from "../checks/llc-output.ts";
import { LIMITS } from "../limits.ts";
import type { LlcCall, LlcPool, LlcResult } from "../llc-pool.ts";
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
  /** For one batch of tests. 0 is no limit. */
  readonly seconds: number;
}

export type Outcome =
  | { readonly kind: "selected"; readonly body: readonly string[] }
  | { readonly kind: "unselected" | "crashed"; readonly reason: string };

/** A batch that fails without naming a function is cut into this many, since each round may last the whole time limit. */
const PIECES = 8;
const SHOWN_LINES = 20;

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

export function runSelector(
  llc: Selecting,
  stdin: string,
  seconds: number,
  more: readonly string[] = [],
): Promise<LlcResult> {
  const { program, cwd, pool } = llc;
  const args = [...llc.args, ...SELECT_OPTIONS, ...more, "-x", "mir", "-o", "-", "-"];
  // A stack trace with names takes seconds to make.
  return pool.run({ program, args, stdin, cwd, env: { ...llc.env, LLVM_DISABLE_SYMBOLIZATION: "1" } }, seconds);
}

export function llcError(what: string, { stderr }: LlcResult): InputError {
  const said = stderr.trimEnd().split("\n").slice(0, SHOWN_LINES).join("\n");
  return new InputError(what, undefined, said ? [{ severity: "note", message: `llc said:\n${said}` }] : []);
}

/** The same on every run and machine: it holds no address and no path. */
function crashOf({ failure, stderr }: LlcResult): Outcome {
  const cause = CAUSES.map((pattern) => pattern.exec(stderr)?.[1]).find(Boolean);
  const plain = cause?.replace(/0x[\da-f]{6,}/gi, "0x…").replace(/(?<![\w.])\/[^\s:'"]*\//g, "");
  return { kind: "crashed", reason: `llc ${failure}${plain ? `: ${plain}` : ""}` };
}

function outcomesOf(tests: readonly GeneratedTest[], { stdout, stderr }: LlcResult): [string, Outcome][] {
  const printed = printedFunctions(stdout);
  const failed = new Set(
    stdout
      .split(/^---\n/m)
      .flatMap((text) => (/^failedISel: *true/m.test(text) ? (/^name: *(\w+)/.exec(text)?.[1] ?? []) : [])),
  );
  const remarks = new Map(
    Array.from(stderr.matchAll(/^remark: \S+ (.*) \(in function: (\w+)\)$/gm), ([, text, name]) => [name, text]),
  );
  return tests.map(({ name }) => {
    const body = printed.get(name)?.body;
    if (!body) return [name, { kind: "unselected", reason: "llc did not print it" }];
    return [
      name,
      failed.has(name)
        ? { kind: "unselected", reason: remarks.get(name) ?? "cannot select" }
        : { kind: "selected", body },
    ];
  });
}

/** Throws if llc fails even with no test, as it does for an option or a triple that it does not know. */
export async function selectEach(tests: readonly GeneratedTest[], llc: Selecting): Promise<Map<string, Outcome>> {
  const lenient = ["-global-isel-abort=0", "-pass-remarks-missed=gisel-select"];
  const probe = await runSelector(
    llc,
    "--- |\n  declare void @probe()\n...\n",
    Math.max(llc.seconds, LIMITS.llcSeconds),
    lenient,
  );
  if (probe.failure) throw llcError(`llc ${probe.failure} on a file with no test`, probe);

  const outcomes = new Map<string, Outcome>();
  const attempt = async (batch: readonly GeneratedTest[]): Promise<(readonly GeneratedTest[])[]> => {
    const result = await runSelector(llc, mirOf(batch), llc.seconds, lenient);
    if (!result.failure || batch.length === 1) {
      const found = result.failure ? [[batch[0].name, crashOf(result)] as const] : outcomesOf(batch, result);
      for (const [name, outcome] of found) outcomes.set(name, outcome);
      return [];
    }
    const blamed = /(?:on function '@?|^- function: +)(\w+)/m.exec(result.stderr)?.[1];
    const at = batch.findIndex(({ name }) => name === blamed);
    if (at < 0) return pieces(batch, Math.ceil(batch.length / PIECES));
    outcomes.set(batch[at].name, crashOf(result));
    // Crashes come in runs, and llc reads a whole batch before it meets the next one.
    const rest = batch.slice(at + 1);
    return [...(at > 0 ? [batch.slice(0, at)] : []), ...pieces(rest, Math.max(PIECES, Math.ceil(rest.length / 2)))];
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
  return outcomes;
}

/** The built-in llc does not hang, and its first run may have a large target to import. */
export function secondsFor(program: string, asked: number | undefined): number {
  return asked ?? (program === "builtin" ? LIMITS.llcSeconds : LIMITS.batchSeconds);
}
