import { type ApFloat, type CxxFunction, cxxFunction, type TargetConditions, undefinedInCxx } from "mirlit/target";
import { encodeByteMask, encodeFloat, encodeLogical } from "./selection/immediates.ts";

/** `getFP16Imm` and its like, which ARM shares: FMOV's eight bits, or -1. */
export function floatImmediates(namespace: string): Record<string, CxxFunction> {
  return Object.fromEntries(
    [16, 32, 64].map((size) => [
      `${namespace}::getFP${size}Imm`,
      cxxFunction("int(APFloat)", ({ bits }: ApFloat) => encodeFloat(BigInt.asUintN(size, bits), size) ?? -1),
    ]),
  );
}

/** The 32-bit MOVI with a shift of 24: one top byte, the same in both halves. */
function isRepeatedTopByte(value: bigint): boolean {
  return value === (value & 0xff000000n) * 0x100000001n;
}

export default {
  definitions: {
    isLittleEndian: '!triple("architecture", "aarch64_be")',
    isTargetILP32: 'triple("architecture", ".*_32") || triple("environment", "gnu_ilp32")',
    isWindowsArm64EC: 'triple("architecture", "arm64ec")',

    isStreaming: 'attribute("aarch64_pstate_sm_enabled") || attribute("aarch64_pstate_sm_body")',
    isStreamingCompatible: 'attribute("aarch64_pstate_sm_compatible")',
    // In streaming mode only FEAT_SME_FA64 keeps the whole instruction set.
    hasAllInstructions: '!(isStreaming() || isStreamingCompatible()) || feature("sme-fa64")',
    isNeonAvailable: "hasNEON() && hasAllInstructions()",
    isSVEAvailable: "hasSVE() && hasAllInstructions()",
    isStreamingSVEAvailable: "isStreaming() && hasSME()",
    isSVEorStreamingSVEAvailable: "isStreamingSVEAvailable() || hasSVE()",
    hasSVEorSME: "hasSVE() || hasSME()",
    hasSVE2orSME: "hasSVE2() || hasSME()",
    useScalarIncVL: "hasSME() || hasSVE2()",

    branchTargetEnforcement: 'attribute("branch-target-enforcement")',
    branchProtectionPAuthLR: 'attribute("branch-protection-pauth-lr")',
  },
  functions: {
    ...floatImmediates("AArch64_AM"),
    "AArch64_AM::isLogicalImmediate": cxxFunction(
      "bool(uint64_t, unsigned)",
      (value: bigint, size: bigint) => value >> size === 0n && encodeLogical(value, Number(size)) !== undefined,
    ),
    "AArch64_AM::encodeLogicalImmediate": cxxFunction(
      "uint64_t(uint64_t, unsigned)",
      (value: bigint, size: bigint) =>
        encodeLogical(value, Number(size)) ?? undefinedInCxx(`the logical immediate ${value}`),
    ),
    "AArch64_AM::isAdvSIMDModImmType4": cxxFunction("bool(uint64_t)", isRepeatedTopByte),
    "AArch64_AM::encodeAdvSIMDModImmType4": cxxFunction("uint8_t(uint64_t)", (value: bigint) => value >> 24n),
    "AArch64_AM::isAdvSIMDModImmType10": cxxFunction(
      "bool(uint64_t)",
      (value: bigint) => encodeByteMask(value) !== undefined,
    ),
    "AArch64_AM::encodeAdvSIMDModImmType10": cxxFunction(
      "uint8_t(uint64_t)",
      (value: bigint) => encodeByteMask(value) ?? undefinedInCxx(`the byte mask ${value}`),
    ),
    // The fields of SVCR are SM, ZA, and both.
    "AArch64SVCR::lookupSVCRByEncoding": cxxFunction(
      "bool(uint8_t)",
      (encoding: bigint) => encoding >= 1n && encoding <= 3n,
    ),
  },
} satisfies TargetConditions;
