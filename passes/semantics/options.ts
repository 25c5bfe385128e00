// The options that the commands which check meanings share. They stand apart, so that none loads the meanings for them.
import { InputError } from "../../support/diagnostics.ts";
import type { OptionTable, OptionValues } from "../../support/options.ts";
import { findCommand, toolChoice } from "../../support/process/executables.ts";
import type { ToolContext } from "../../support/tool.ts";

export const PROOF_OPTIONS = {
  prove: { kind: "flag", help: "Also ask an SMT solver for a proof of each function" },
  solver: { kind: "string", valueName: "COMMAND", help: "Prove with this solver, which reads SMT-LIB on stdin" },
} as const satisfies OptionTable;

export const RUN_OPTIONS = {
  assembler: { kind: "string", valueName: "LLC", help: "Run what the built-in llc selects, assembled by this llc" },
  emulator: { kind: "string", valueName: "COMMAND", help: "Run selected code under this, in place of qemu from PATH" },
} as const satisfies OptionTable;

type CheckValues = Partial<OptionValues<typeof PROOF_OPTIONS & typeof RUN_OPTIONS>>;

/** Each of these options turns the check on. */
export function asksForCheck({ prove, solver, assembler, emulator }: CheckValues): boolean {
  return Boolean(prove) || (solver ?? assembler ?? emulator) !== undefined;
}

/** What runs selected code. */
export interface RunTools {
  /** The path of one of LLVM's own llcs. Without one, nothing is run. */
  readonly assembler?: string;
  readonly emulator?: readonly string[];
}

/** `option` is the one that named the assembler. */
export function chooseRunTools(
  { assembler, emulator }: CheckValues,
  { cwd, env }: Pick<ToolContext, "cwd" | "env">,
  option: string = "--assembler",
): RunTools {
  const command = emulator === undefined ? undefined : findCommand(emulator, cwd, env.PATH);
  if (emulator !== undefined && !command) throw new InputError(`--emulator: there is no program '${emulator}'`);
  if (assembler === "builtin" || assembler === "external")
    throw new InputError(`${option}: only LLVM's own llc can assemble selected code, so give its path`);
  return { assembler: assembler && toolChoice(option, assembler, cwd, env.PATH), emulator: command };
}

/** One of LLVM's llcs assembles its own output. `llc` is a path, or `builtin`. */
export function toolsWith(tools: RunTools | undefined, llc: string): RunTools {
  return llc === "builtin" ? { ...tools } : { ...tools, assembler: llc };
}
