import type { TargetSubtargets } from "../../../passes/rules/description/subtarget.ts";

export default {
  complete: ({ architecture }, { cpu }) => ({
    cpu: cpu && cpu !== "generic" ? cpu : architecture.replace("riscv", "generic-rv"),
  }),
} satisfies TargetSubtargets;
