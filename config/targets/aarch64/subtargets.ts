import type { TargetSubtargets } from "../../../passes/rules/description/subtarget.ts";

export default {
  complete: ({ architecture }, { cpu }) => ({ cpu: cpu || (architecture === "arm64e" ? "apple-a12" : "generic") }),
} satisfies TargetSubtargets;
