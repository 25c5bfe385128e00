import type { TargetConditions } from "mirlit/target";

export default {
  definitions: {
    isLittleEndian: 'triple("architecture", ".*le")',
    isPPC64: 'triple("architecture", ".*64(le)?")',
    isAIXABI: 'triple("os", "aix")',
  },
} satisfies TargetConditions;
