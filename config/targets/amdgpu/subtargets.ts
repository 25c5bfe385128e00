import type { TargetSubtargets } from "mirlit/target";

export default {
  complete({ os }, { cpu, features }) {
    const isHsa = os === "amdhsa";
    const otherWaveSizes = [16, 32, 64].filter((size) => !features.includes(`wavefrontsize${size}`));
    const all = [
      "+promote-alloca,+load-store-opt,+enable-ds128,+enable-prt-strict-null",
      isHsa ? "+flat-for-global,+unaligned-access-mode,+trap-handler" : "",
      ...(features.includes("+wavefrontsize") ? otherWaveSizes.map((size) => `-wavefrontsize${size}`) : []),
      features,
    ];
    return { cpu: cpu || (isHsa ? "generic-hsa" : "generic"), features: all.join() };
  },
  adjust({ features, fields }) {
    if (features.has("wavefrontsize32") || features.has("wavefrontsize64")) return "";
    return fields.get("Gen") === undefined ? "+wavefrontsize64" : "+wavefrontsize32";
  },
} satisfies TargetSubtargets;
