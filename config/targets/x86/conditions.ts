import type { TargetConditions } from "mirlit/target";

const SSE_LEVELS = ["SSE1", "SSE2", "SSE3", "SSSE3", "SSE41", "SSE42", "AVX", "AVX2", "AVX512"];

export default {
  enumerations: { X86SSELevel: ["NoSSE", ...SSE_LEVELS] },
  definitions: {
    ...Object.fromEntries(SSE_LEVELS.map((level) => [`has${level}`, `X86SSELevel >= ${level}`])),
    isLittleEndian: "true",
    hasMMX: 'feature("mmx")',
    hasThreeDNow: 'feature("3dnow")',
    canUseCMOV: "Is64Bit || HasCMOV || hasSSE1()",
    canUseCMPXCHG8B: "HasCX8",
    canUseCMPXCHG16B: "Is64Bit && HasCX16",
    hasCLFLUSH: "Is64Bit || hasSSE2()",
    hasMFence: "Is64Bit || hasSSE2()",
    hasPrefetchW: "HasPRFCHW",
    hasSSEPrefetch: "HasPRFCHW || HasPREFETCHI || hasSSE1()",
    useIndirectThunkCalls: "UseRetpolineIndirectCalls || UseLVIControlFlowIntegrity",

    isTargetPS: 'triple("os", "ps4|ps5")',
    isTargetWin32: "isOSWindows() && !Is64Bit",
    isTargetWin64: "isOSWindows() && Is64Bit",
    isTarget64BitILP32: 'Is64Bit && (triple("environment", "gnux32|muslx32") || isTargetNaCl())',
    isTarget64BitLP64: "Is64Bit && !isTarget64BitILP32()",
    isLegalToCallImmediateAddr:
      "!Is64Bit && !isOSWindows() && (isTargetELF() || getRelocationModel() == Reloc::Static)",
    "hasFP(function)":
      'attribute("frame-pointer", "all") || unknown("whether there is a frame pointer depends on the frame")',
  },
} satisfies TargetConditions;
