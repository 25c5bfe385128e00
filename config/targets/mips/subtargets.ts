import type { TargetSubtargets } from "mirlit/target";

export default {
  complete({ architecture }, { cpu }) {
    const baseline = `mips${/64|n32/.test(architecture) ? 64 : 32}${architecture.includes("r6") ? "r6" : ""}`;
    return { cpu: cpu && cpu !== "generic" ? cpu : baseline };
  },
  // Every processor has at least MIPS I.
  adjust: ({ features }) => (features.has("mips1") ? "" : "+mips32"),
} satisfies TargetSubtargets;
