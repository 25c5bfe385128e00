import type { TargetConditions } from "../../../passes/rules/cxx/hooks.ts";

export default {
  definitions: {
    isLittleEndian: 'triple("architecture", ".*le")',
    isPPC64: 'triple("architecture", ".*64(le)?")',
    isAIXABI: 'triple("os", "aix")',
  },
} satisfies TargetConditions;
