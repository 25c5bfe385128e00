import { InputError, type TargetSubtargets } from "mirlit/target";

export default {
  complete: ({ architecture }, { cpu }) => ({
    cpu: cpu && cpu !== "generic" ? cpu : architecture.replace("riscv", "generic-rv"),
  }),
  adjust({ triple, cpu, features }) {
    const [width, other] = triple.architecture.endsWith("64") ? [64, 32] : [32, 64];
    if (features.has("32bit") && features.has("64bit")) throw new InputError("RV32 and RV64 can't be combined");
    if (features.has(`${width}bit`)) return "";
    const advice = features.has(`${other}bit`) ? `-mtriple=riscv${other}` : `-mattr=+${width}bit`;
    throw new InputError(
      `RV${width} target requires an RV${width} CPU; use ${advice}, or another processor than '${cpu}'`,
    );
  },
} satisfies TargetSubtargets;
