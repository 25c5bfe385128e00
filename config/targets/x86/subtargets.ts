import type { TargetSubtargets } from "mirlit/target";

const LONG_MODE_ONLY = ["egpr", "push2pop2", "ppx", "ndd", "ccmp", "nf", "cf", "zu", "uintr"];

export default {
  complete({ architecture, environment }, { cpu, tuneCpu, features }) {
    const width = architecture.includes("64") ? 64 : environment === "code16" ? 16 : 32;
    const wantsWideVectors = features.includes("+avx512") && !features.includes("evex512");
    const isBaseline = ["", "generic", "pentium4", "x86-64"].includes(cpu);
    const all = [
      `+${width}bit-mode`,
      width === 64 ? "+sse2" : "",
      features,
      wantsWideVectors && isBaseline ? "+evex512" : "",
      ...(width === 64 ? [] : LONG_MODE_ONLY.map((name) => `-${name}`)),
    ];
    return { cpu: cpu || "generic", tuneCpu: tuneCpu || cpu || "i586", features: all.join() };
  },
  adjust: ({ features }) => (features.has("sse4.2") || features.has("sse4a") ? "-slow-unaligned-mem-16" : ""),
} satisfies TargetSubtargets;
