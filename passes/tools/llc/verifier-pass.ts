import { CRASHED } from "../../../support/tool.ts";
import { FatalError } from "../../mir/fatal.ts";
import type { MachineFunction } from "../../mir/function.ts";
import { layoutAdvice } from "../../mir/ir/data-layout.ts";
import type { FunctionPass } from "../../mir/pass.ts";
import { verify } from "../../mir/verify/verify.ts";

/** Ends as LLVM does if the function has errors: with the report and a crash. */
export function verifyOrCrash(fn: MachineFunction, banner?: string, advise?: typeof adviceOnInvalid): void {
  const { count, report } = verify(fn, banner);
  if (count > 0) throw new FatalError(`Found ${count} machine code errors.`, CRASHED, advise?.(fn, report), report);
}

/** For a target that mirlit does not know, the fault may not be the input's. */
export function adviceOnInvalid({ dataLayout }: MachineFunction, report: string): string[] {
  const mayBeLayout = dataLayout.isAssumed && /^- instruction:.*\bp\d+\b/m.test(report);
  return [
    ...(mayBeLayout ? [layoutAdvice(dataLayout)] : []),
    "if the target's C++ allows this, -no-verify-input reads it",
  ];
}

export default {
  kind: "function",
  title: "Verify generated machine code",
  options: {},
  needs: [],
  gives: [],
  preserves: ["cse"],
  prepare: async () => (fn) => {
    if (!fn.properties.has("failsVerification")) verifyOrCrash(fn);
  },
} satisfies FunctionPass;
