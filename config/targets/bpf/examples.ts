import type { TargetExamples } from "mirlit/target";

export default {
  subtargets: [{ cpu: "v1" }, { cpu: "v3" }, { cpu: "v4" }, { cpu: "v4", features: "-alu32" }],
} satisfies TargetExamples;
