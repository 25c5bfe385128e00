// What LLVM expands into the target's own instructions is unsupported here: see docs/targets.md.
import { alignmentOf, type TargetLegality } from "mirlit/target";
import { defineArtifacts } from "./artifacts.ts";
import { defineFloats } from "./floats.ts";
import { defineIntegers } from "./integers.ts";
import { allowsAlignment, defineMemory } from "./memory.ts";
import { defineValues } from "./values.ts";

export default {
  defineRules(rules, { subtarget }) {
    for (const define of [defineValues, defineArtifacts, defineIntegers, defineFloats, defineMemory])
      define(rules, subtarget);
  },
  otherIntrinsics: "unsupported",
  booleans: { scalar: "one", vector: "one" },
  allowsMisaligned: (access, { subtarget }) =>
    allowsAlignment(access.type?.bits ?? 0, access.addressSpace, alignmentOf(access), subtarget),
} satisfies TargetLegality;
