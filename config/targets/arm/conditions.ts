import { type CxxFunction, cxxFunction, type TargetConditions } from "mirlit/target";
import { floatImmediates } from "../aarch64/conditions.ts";
import { encodeModified, encodeThumb2Modified, isTwoNegatedPieces, isTwoPieces } from "./immediates.ts";

function ofWord(returns: string, run: (word: number) => number | boolean): CxxFunction {
  return cxxFunction(`${returns}(uint32_t)`, (word: bigint) => run(Number(word)));
}

export default {
  enumerations: { ARMProcClass: ["None", "AClass", "MClass", "RClass"] },
  definitions: {
    isLittleEndian: '!triple("architecture", "(arm|thumb)eb.*|.*eb")',
    isAClass: "ARMProcClass == AClass",
    isMClass: "ARMProcClass == MClass",
    isRClass: "ARMProcClass == RClass",
    isThumb2: "IsThumb && HasThumb2",
    isThumb1Only: "IsThumb && !HasThumb2",
    hasARMOps: "!NoARM",
    isReadTPSoft: "!IsReadTPTPIDRURW && !IsReadTPTPIDRURO && !IsReadTPTPIDRPRW",

    hasVFP2Base: "HasVFPv2SP",
    hasVFP3Base: "HasVFPv3D16SP",
    hasVFP4Base: "HasVFPv4D16SP",
    hasFPARMv8Base: "HasFPARMv8D16SP",
    useFPVMLx: "!SlowFPVMLx",
    useFPVFMx: "hasVFP4Base() && !SlowFPVFMx && !isTargetDarwin()",
    // LLVM turns this on for two cores, on systems where flushing denormals to zero is acceptable.
    useNEONForSinglePrecisionFP:
      'HasNEON && (HasNEONForFP || ((feature("a5") || feature("a8")) && (isTargetDarwin() || UnsafeFPMath)))',
    useMulOps: '!setting("arm-use-mulops", "false")',

    useMovt:
      "HasV8MBaselineOps && (!NoMovt || GenExecuteOnly) && (!hasMinSize() || GenExecuteOnly || isTargetWindows())",
    isROPI: "getRelocationModel() == Reloc::ROPI || getRelocationModel() == Reloc::ROPI_RWPI",
    isRWPI: "getRelocationModel() == Reloc::RWPI || getRelocationModel() == Reloc::ROPI_RWPI",
    allowPositionIndependentMovt: "!isTargetELF() || isROPI()",
    "shouldSignReturnAddress(spillsLR)":
      'isMClass() && HasV7Ops && (attribute("sign-return-address", "all") || (spillsLR && attribute("sign-return-address", "non-leaf")))',

    "ARM::isBitFieldInvertedMask(mask)": "isShiftedMask_32(~mask)",
    "ARM_AM::isThumbImmShiftedVal(value)":
      "unsigned word = value; return word == 0 || word >> countr_zero(word) <= 255;",
  },
  functions: {
    ...floatImmediates("ARM_AM"),
    "ARM_AM::getSOImmVal": ofWord("int", (word) => encodeModified(word) ?? -1),
    "ARM_AM::getT2SOImmVal": ofWord("int", (word) => encodeThumb2Modified(word) ?? -1),
    "ARM_AM::isSOImmTwoPartVal": ofWord("bool", isTwoPieces),
    "ARM_AM::isSOImmTwoPartValNeg": ofWord("bool", isTwoNegatedPieces),
  },
} satisfies TargetConditions;
