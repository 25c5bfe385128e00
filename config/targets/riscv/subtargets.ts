import type { TargetSubtargets } from "../../../passes/rules/description/subtarget.ts";

export default {
  complete: ({ architecture }, { cpu }) => ({
    cpu: cpu && cpu !== "generic" ? cpu : architecture.replace("riscv", "generic-rv"),
  }),
  // A processor that the description lacks is ignored, and it would have given the width.
  adjust: ({ triple, features }) =>
    features.has("32bit") || features.has("64bit") ? "" : `+${triple.architecture.slice(-2)}bit`,
} satisfies TargetSubtargets;
