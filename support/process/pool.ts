// A pool of Node workers. They are processes, not threads, so that one can be ended whatever it is doing.

import { packagePath } from "../package.ts";
import type { ToolContext } from "../tool.ts";
import { killTrees } from "./process-tree.ts";
import { type Program, signalOf, startProgram } from "./spawn.ts";
import { type Envelope, NODE } from "./system.ts";
import { endWithUs, startWatchdog } from "./watchdog.ts";

const KEPT_STDERR_CHARACTERS = 4000;

export interface Death {
  readonly pid: number | undefined;
  /** Completes "The worker …". */
  readonly message: string;
  readonly stderr: string;
}

interface Worker {
  readonly program: Program;
  readonly died: Promise<Death>;
}

export interface Task<Message> {
  readonly request: object;
  /** Returns true for the worker's last message about this request. */
  readonly onMessage: (message: Message) => boolean;
  /** Kills the worker. */
  readonly signal: AbortSignal;
  /** The worker is killed if we are. Otherwise it sees its channel close, and can clean up. */
  readonly endsWithUs?: boolean;
}

type Place = Pick<ToolContext, "cwd" | "env">;

function startWorker(script: string, { cwd, env }: Place): Worker {
  const program = startProgram(NODE, [packagePath(script)], {
    cwd,
    env: {
      ...env,
      PATH: `${env.PATH}:/usr/bin:/bin`,
      // Loading extra certificates would triple the start-up, and a worker uses no network.
      NODE_EXTRA_CA_CERTS: undefined,
    },
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    detached: true,
  });
  let stderr = "";
  program.stderr?.on("data", (text) => (stderr = (stderr + text).slice(0, KEPT_STDERR_CHARACTERS)));
  // By then its last messages and its stderr have been read.
  const closed = new Promise((resolve) => program.on("close", resolve));
  const death = (cause: string): Death => {
    const message = stderr.includes("out of memory") ? "ran out of memory" : `died (${cause})`;
    return { pid: program.pid, message, stderr };
  };
  const died = Promise.all([program.exited, closed]).then(
    ([status]) => death(signalOf(status) ?? `exit code ${status}`),
    (error: Error) => death(error.message),
  );
  return { program, died };
}

function kill({ program: { pid } }: Worker): void {
  if (pid !== undefined) killTrees([pid]);
}

/** It starts a worker whenever none is idle, so the caller decides how many there are. */
export class WorkerPool<Message> {
  readonly #script: string;
  readonly #place: Place;
  readonly #idle = new Set<Worker>();

  /** `script` is a path within the package. */
  constructor(script: string, place: Place) {
    this.#script = script;
    this.#place = place;
  }

  #take(): Worker {
    const idle = [...this.#idle].pop();
    if (idle && this.#idle.delete(idle)) return idle;
    const worker = startWorker(this.#script, this.#place);
    void worker.died.then(() => this.#idle.delete(worker));
    return worker;
  }

  /** Resolves to the worker's death, if that came before its last message. */
  async run({ request, onMessage, signal, endsWithUs }: Task<Message>): Promise<Death | undefined> {
    if (endsWithUs) startWatchdog();
    const worker = this.#take();
    const { program } = worker;
    const onAbort = (): void => kill(worker);
    signal.addEventListener("abort", onAbort);
    const answered = new Promise<undefined>((resolve) =>
      program.on("message", (sent: Partial<Envelope<Message>> | null) => {
        if (sent?.mirlit && !signal.aborted && onMessage(sent.mirlit)) resolve(undefined);
      }),
    );
    // A request is lost only if the worker dies, which is reported.
    if (program.connected) program.send(request, () => {});
    const ending = Promise.race([answered, worker.died]);
    if (endsWithUs && program.pid !== undefined) endWithUs(program.pid, ending);
    const death = await ending;
    program.removeAllListeners("message");
    signal.removeEventListener("abort", onAbort);
    if (signal.aborted) return worker.died;
    if (!death) this.#idle.add(worker);
    return death;
  }

  /** Call once no task is running. A worker exits when its channel closes. */
  async close(): Promise<void> {
    const programs = [...this.#idle].map(({ program }) => program);
    for (const program of programs) if (program.connected) program.disconnect();
    await Promise.all(programs.map(({ exited }) => exited));
  }
}
