import type { TargetConditions } from "mirlit/target";

const SINCE_V4 = ["Ldsx", "Movsx", "Bswap", "SdivSmod", "Gotol", "StoreImm", "LoadAcqStoreRel"];

export default {
  definitions: {
    isLittleEndian: '!triple("architecture", "bpf(eb|_be)")',
    // No feature stands for these, only the processor's name.
    ...Object.fromEntries(SINCE_V4.map((name) => [`has${name}`, 'attribute("target-cpu", "v4")'])),
  },
} satisfies TargetConditions;
