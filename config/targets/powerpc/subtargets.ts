import type { TargetSubtargets } from "mirlit/target";

export default {
  complete({ architecture, os }, { cpu }) {
    if (cpu && cpu !== "generic") return {};
    return { cpu: os === "aix" ? "pwr7" : `ppc${/64(le)?$/.exec(architecture)?.[0] ?? ""}` };
  },
} satisfies TargetSubtargets;
