// What LLVM expands into the target's own instructions is unsupported here: see docs/targets.md.
import { alignmentOf, type TargetLegality } from "mirlit/target";
import { allowsAlignment } from "./accesses.ts";
import { defineTable } from "./table.ts";

export default {
  defineRules: defineTable,
  otherIntrinsics: "unsupported",
  booleans: { scalar: "one", vector: "one" },
  allowsMisaligned: (access, { subtarget }) =>
    allowsAlignment(access.type?.bits ?? 0, access.addressSpace, alignmentOf(access), subtarget),
} satisfies TargetLegality;
