// The one way to run llc, built in or the user's. It owns time limits, batches, and the search for a crashing function.

import { availableParallelism } from "node:os";
import { limiter } from "../../support/concurrency.ts";
import { type Diagnostic, InputError } from "../../support/diagnostics.ts";
import { interruptibly } from "../../support/interruption.ts";
import { getOrAdd } from "../../support/maps.ts";
import { toolChoice } from "../../support/process/executables.ts";
import { now } from "../../support/process/system.ts";
import type { SourceRange } from "../../support/source.ts";
import type { Environment, ExitStatus, ToolContext } from "../../support/tool.ts";
import { MIR_ON_STDIN } from "./arguments.ts";
import { type BatchOptions, type FunctionResult, runInBatches } from "./batches.ts";
import { NO_FUNCTIONS } from "./generated-tests.ts";
import { LIMITS } from "./limits.ts";
import { dataLayoutIn } from "./printed-functions.ts";
import { LlcProcesses } from "./processes.ts";
import { endless, type LlcResult } from "./result.ts";

/** How much of a failed llc's stderr is shown. Its first lines hold the cause. */
const SHOWN_LINES = 20;

export interface LlcOptions {
  /** `builtin`, or a program's path. */
  readonly program: string;
  readonly cwd: string;
  readonly env: Environment;
  /** In seconds, for a call or a batch. 0 is no limit. */
  readonly timeout: number | undefined;
  /** In megabytes. By default there is no limit. */
  readonly memory?: number;
  /** Of its output, if that is not text. */
  readonly encoding?: "latin1";
  /** What messages call the input, which llc reads from stdin. */
  readonly inputName: string;
  /** Gets each of llc's warnings once. */
  readonly warn: (warning: Diagnostic) => void;
}

export class Llc {
  readonly options: LlcOptions;
  readonly #processes: LlcProcesses;
  readonly #warned = new Set<string>();
  /** In seconds, by arguments. */
  readonly #startUps = new Map<string, Promise<number>>();

  constructor(processes: LlcProcesses, options: LlcOptions) {
    this.#processes = processes;
    this.options = options;
  }

  with(changes: Partial<LlcOptions>): Llc {
    return new Llc(this.#processes, { ...this.options, ...changes });
  }

  #named(text: string): string {
    return text.replaceAll("<stdin>", () => this.options.inputName);
  }

  /** A failure is a result, not an exception. */
  async run(args: readonly string[], stdin: string | Uint8Array, seconds = this.options.timeout): Promise<LlcResult> {
    const { program, cwd, env, encoding, memory, warn } = this.options;
    const result = await this.#processes.run(
      program,
      { args, stdin, cwd, env, encoding },
      seconds ?? LIMITS.llcSeconds,
      memory,
    );
    for (const line of result.warnings.filter((each) => !this.#warned.has(each))) {
      this.#warned.add(line);
      const text = this.#named(line).replace(/^\S*(?:llc|mirlit): /, "");
      warn({ severity: "warning", message: `llc: ${text.replace(/\bwarning: /i, "")}` });
    }
    return result;
  }

  /** The major version that the user's llc states, if it does. The built-in llc has that of its target. */
  async version(): Promise<number | undefined> {
    if (this.options.program === "builtin") return undefined;
    const { stdout } = await this.run(["--version"], "");
    const major = /\bLLVM version (\d+)\./.exec(stdout)?.[1];
    return major === undefined ? undefined : Number(major);
  }

  /** The data layout that the user's llc gives a module of that triple. */
  async dataLayout(triple: string): Promise<string | undefined> {
    if (this.options.program === "builtin") return undefined;
    const { stdout } = await this.run([`-mtriple=${triple}`, "-run-pass=none", ...MIR_ON_STDIN], NO_FUNCTIONS);
    return dataLayoutIn(stdout);
  }

  /** An error that quotes what llc said. */
  error(message: string, { stderr }: LlcResult, range?: SourceRange): InputError {
    const said = this.#named(stderr).trimEnd().split("\n", SHOWN_LINES).join("\n");
    return new InputError(message, range, said.trim() ? [{ severity: "note", message: `llc said:\n${said}` }] : []);
  }

  /**
   * Runs llc on functions that may each crash or hang it. `moduleOf` makes its input from any of them, or none.
   * Throws if llc fails on none, as it does for an option or a triple that it does not know.
   */
  async runEach<Item extends { readonly name: string }>(
    args: readonly string[],
    functions: readonly Item[],
    moduleOf: (functions: readonly Item[]) => string,
    batching?: BatchOptions<Item>,
  ): Promise<Map<string, FunctionResult>> {
    const isBuiltIn = this.options.program === "builtin";
    // The built-in llc does not hang, but its first call may have a large target to import, as would each worker's.
    const seconds = this.options.timeout ?? (isBuiltIn ? LIMITS.llcSeconds : LIMITS.batchSeconds);
    const inTurn = limiter(isBuiltIn ? 1 : availableParallelism());
    // A stack trace with names takes seconds to make.
    const llc = this.with({ env: { ...this.options.env, LLVM_DISABLE_SYMBOLIZATION: "1" } });

    const startUp = await getOrAdd(this.#startUps, JSON.stringify(args), async () => {
      const start = now();
      const probe = await llc.run(args, moduleOf([]), seconds && Math.max(seconds, LIMITS.llcSeconds));
      if (probe.failure) throw this.error(`llc ${probe.failure} on a file with no test`, probe);
      return (now() - start) / 1000;
    });
    const withStartUp = seconds && seconds + startUp;

    return runInBatches(
      functions,
      async (batch) => {
        const result = await inTurn(() => llc.run(args, moduleOf(batch), withStartUp));
        // The reason may be written to a file, so it must not depend on the start-up time.
        return result.timedOut ? endless(seconds, this.options.memory) : result;
      },
      batching,
    );
  }
}

/** For a command that runs one llc, named on its command line. Gives the exit status instead if the user interrupts. */
export function withLlc<Result extends object>(
  cx: ToolContext,
  options: Omit<LlcOptions, "cwd">,
  work: (llc: Llc, signal: AbortSignal) => Promise<Result>,
): Promise<Result | ExitStatus> {
  const program = toolChoice("llc", options.program, cx.cwd, cx.env.PATH);
  if (program === "external") throw new InputError("llc: expected a path, or 'builtin'");
  return interruptibly(cx, (signal) => {
    const processes = new LlcProcesses(cx, signal);
    return work(new Llc(processes, { ...options, program, cwd: cx.cwd }), signal).finally(() => processes.close());
  });
}
