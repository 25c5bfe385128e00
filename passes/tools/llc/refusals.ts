// Refuses options and features that the built-in passes would otherwise ignore in silence.
import { InputError, UnsupportedError } from "../../../support/diagnostics.ts";
import type { LoadedTarget } from "../../load/load.ts";
import type { TargetPlugin } from "../../load/plugin.ts";
import type { MachineFunction } from "../../mir/function.ts";
import { subsetNotes } from "../../mir/module.ts";
import type { CodeModel } from "../../mir/pass.ts";

const FULL_PIPELINE_OPTION = /^--?(passes|(start|stop)-(before|after))(=|$)/;
/** They change what LLVM's passes print. */
const UNSUPPORTED_OPTION =
  /^--?(debugify-check-and-strip-all-safe|pass-remarks-analysis|riscv-v-vector-bits-min|exception-model=sjlj)(=|$)/;

export function checkArguments(args: readonly string[]): void {
  const hint = "LLVM's llc with --llc=PATH";
  const stage = args.find((arg) => FULL_PIPELINE_OPTION.test(arg));
  if (stage) throw new UnsupportedError(`the built-in llc has no pipeline for '${stage}': use -run-pass, or ${hint}`);
  const lacking = args.find((arg) => UNSUPPORTED_OPTION.test(arg));
  if (lacking) throw new UnsupportedError(`the built-in llc does not have '${lacking}': use ${hint}`);
}

export function checkCodeModel(target: LoadedTarget, plugin: TargetPlugin | undefined, model: CodeModel): void {
  const { name, triple } = target;
  if (plugin?.codeModels?.(triple).includes(model) === false)
    throw new InputError(`${name} does not support the ${model} code model with this triple`);
}

export function checkFeatures(fn: MachineFunction, plugin: TargetPlugin | undefined): void {
  if (!fn.module.target.isBuiltIn) return;
  for (const name of fn.subtarget.unknownFeatures)
    if (plugin?.builtInLacks?.test(name)) refuse(fn, `the feature '${name}'`);
}

export function checkRules(fn: MachineFunction, plugin: TargetPlugin | undefined): void {
  if (!fn.module.target.isBuiltIn) return;
  for (const instruction of fn.blocks.flatMap((block) => block.instructions())) {
    const feature = plugin?.builtInLacksRules?.(instruction);
    if (feature) refuse(fn, `the selection of ${instruction.opcode} with '${feature}'`);
  }
}

function refuse(fn: MachineFunction, what: string): never {
  const notes = subsetNotes(fn.module).map((message) => ({ severity: "note" as const, message }));
  throw new UnsupportedError(`function '${fn.name}' needs ${what}, which is not built in`, fn.range, notes);
}
