import type { TargetLegality } from "mirlit/target";
import { CALLS } from "./calls.ts";
import { INTRINSICS } from "./custom/intrinsics.ts";
import { defineTable } from "./table.ts";

export default {
  defineRules(rules, machine) {
    // As in LLVM, a machine without these has no rules, and falls back.
    if (machine.subtarget.has("neon") && machine.subtarget.has("fp-armv8")) defineTable(rules, machine);
  },
  intrinsics: INTRINSICS,
  calls: CALLS,
  stackPointer: "SP",
  prefersSelects: (type) => type.kind !== "vector" || type.scalable,
  allowsMisaligned: (_, { subtarget }) => !subtarget.has("strict-align"),
} satisfies TargetLegality;
