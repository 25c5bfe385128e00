import { CRASHED } from "../../../support/tool.ts";
import { FatalError } from "../../mir/fatal.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { FunctionPass } from "../../mir/pass.ts";
import { verify } from "../../mir/verify/verify.ts";

/** Ends as LLVM does if the function has errors: with the report and a crash. */
export function verifyOrCrash(fn: MachineFunction, banner?: string): void {
  const { count, report } = verify(fn, banner);
  if (count > 0) throw new FatalError(`Found ${count} machine code errors.`, CRASHED, [], report);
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
