// Runs the selected functions of a file.
import { InputError } from "../../../support/diagnostics.ts";
import type { ToolContext } from "../../../support/tool.ts";
import { Llc } from "../../llc/llc.ts";
import { LlcProcesses } from "../../llc/processes.ts";
import type { LoadedTarget } from "../../load/load.ts";
import type { RunTools } from "../../semantics/options.ts";
import { runSelected, type Versions } from "../../semantics/run/runner.ts";
import type { Effort } from "../../semantics/search.ts";
import type { Verdict } from "../../semantics/verdict.ts";

export interface SelectedRequest extends Pick<ToolContext, "cwd" | "env"> {
  readonly effort: Effort;
  readonly tools?: RunTools;
  /** Ends what is running. */
  readonly signal?: AbortSignal;
}

export async function compareSelected(
  functions: readonly Versions[],
  target: LoadedTarget,
  { cwd, env, effort, tools, signal = new AbortController().signal }: SelectedRequest,
): Promise<Verdict[]> {
  if (!tools?.assembler) throw new InputError("running selected code needs one of LLVM's own llcs");
  const [semantics = {}, running = {}] = await Promise.all([target.part("semantics"), target.part("running")]);
  const processes = new LlcProcesses({ cwd, env }, signal);
  const options = { program: tools.assembler, cwd, env, timeout: undefined, inputName: "<selected code>", warn() {} };
  const settings = { llc: new Llc(processes, options), emulator: tools.emulator, signal, effort, semantics, running };
  return runSelected(functions, settings).finally(() => processes.close());
}
