// Requests that the passes would otherwise answer as if they had been asked something else.
import { InputError, UnsupportedError } from "../../../support/diagnostics.ts";
import type { LoadedTarget } from "../../load/load.ts";
import type { TargetPlugin } from "../../load/plugin.ts";
import type { MachineFunction } from "../../mir/function.ts";
import { subsetNotes } from "../../mir/module.ts";
import type { CodeModel } from "../../mir/pass.ts";

export function checkCodeModel(
  { name, triple }: LoadedTarget,
  plugin: TargetPlugin | undefined,
  model: CodeModel,
): void {
  if (plugin?.codeModels?.(triple).includes(model) === false)
    throw new InputError(`${name} does not support the ${model} code model with this triple`);
}

export function checkFeatures(fn: MachineFunction, plugin: TargetPlugin | undefined): void {
  if (!fn.module.target.isBuiltIn) return;
  const lacking = fn.subtarget.unknownFeatures.find((name) => plugin?.builtInLacks?.test(name));
  if (lacking === undefined) return;
  const notes = subsetNotes(fn.module).map((message) => ({ severity: "note" as const, message }));
  throw new UnsupportedError(
    `function '${fn.name}' needs the feature '${lacking}', which is not built in`,
    fn.range,
    notes,
  );
}
