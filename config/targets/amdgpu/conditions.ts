import { type ApFloat, cxxFunction, type TargetConditions } from "mirlit/target";

const GENERATIONS = ["SOUTHERN_ISLANDS", "SEA_ISLANDS", "VOLCANIC_ISLANDS", "GFX9", "GFX10", "GFX11", "GFX12"];
const FIRST_GENERATION = 5;
const featureOf = (generation: string): string => generation.toLowerCase().replace("_", "-");

const since = (generation: string): string => `getGeneration() >= ${generation}`;
const flushes = (attribute: string): string => `attribute("${attribute}", "preserve-sign,preserve-sign")`;

/** Methods that only read the field of the same name, less `has`. */
const FIELDS = `FlatAddressSpace FlatGlobalInsts FlatScratchInsts FlatInstOffsets UnalignedAccessMode GFX10_BEncoding
  GFX10_3Insts GFX90AInsts GFX940Insts GFX950Insts GFX1250Insts`;

/** For a double that is a power of two, its exponent. */
function exactLog2({ bits }: ApFloat): number {
  const [exponent, fraction] = [Number((bits >> 52n) & 0x7ffn), BigInt.asUintN(52, bits)];
  if (exponent > 0) return exponent < 0x7ff && fraction === 0n ? exponent - 1023 : -(2 ** 31);
  return fraction > 0n && (fraction & (fraction - 1n)) === 0n ? fraction.toString(2).length - 1075 : -(2 ** 31);
}

/** The doubles that an instruction holds without a literal, beside the small integers. */
const INLINE_DOUBLES = new Set(new BigUint64Array(Float64Array.of(0.5, 1, 2, 4, -0.5, -1, -2, -4).buffer));
const isInline = ({ bits }: { bits: bigint }): boolean =>
  INLINE_DOUBLES.has(bits) || (BigInt.asIntN(64, bits) >= -16n && BigInt.asIntN(64, bits) <= 64n);

export default {
  enumerations: { LDSBankCount: ["32"] },
  definitions: {
    ...Object.fromEntries(
      GENERATIONS.flatMap((name, at) =>
        [name, `AMDGPUSubtarget::${name}`].map((key) => [key, `${FIRST_GENERATION + at}`]),
      ),
    ),
    getGeneration: `${GENERATIONS.map((name) => `feature("${featureOf(name)}") ? ${name} : `)
      .reverse()
      .join("")}
      triple("os", "amdhsa") ? SEA_ISLANDS : SOUTHERN_ISLANDS`,
    ...Object.fromEntries(FIELDS.split(/\s+/).map((field) => [`has${field}`, field])),
    isLittleEndian: "true",
    isWave32: 'feature("wavefrontsize32")',
    isWave64: "!isWave32()",
    getWavefrontSize: "isWave32() ? 32 : 64",
    getLDSBankCount: "LDSBankCount",
    useRealTrue16Insts: "hasTrue16BitInsts() && EnableRealTrue16Insts",
    // Unless they are turned off, both may be on wherever the processor has them.
    isXNACKEnabled: 'SupportsXNACK && !attribute("target-features", "-xnack")',
    d16PreservesUnusedBits: `${since("GFX9")} && !SupportsSRAMECC`,
    enableFlatScratch: 'feature("architected-flat-scratch") || (EnableFlatScratch && FlatScratchInsts)',
    hasAddNoCarry: "AddNoCarryInsts",
    hasCvtFP8VOP1Bug: "HasCvtFP8Vop1Bug",
    hasD16LoadStore: since("GFX9"),
    hasMed3_16: since("GFX9"),
    supportsMinMaxDenormModes: since("GFX9"),
    ldsRequiresM0Init: `!(${since("GFX9")})`,
    hasLDSFPAtomicAddF32: "GFX8Insts",
    hasLdsAtomicAddF64: "GFX90AInsts",
    hasFlatScratchSVSMode: "GFX940Insts || GFX11Insts",
    hasFormattedMUBUFInsts: '!feature("gfx1250-insts")',
    hasMTBUFInsts: '!feature("gfx1250-insts")',
    hasExportInsts: '!GFX940Insts && !feature("gfx1250-insts")',

    // The function's own mode. A denormal mode is 1 if it flushes.
    getMode: "MF",
    IEEE: '!attribute("amdgpu-ieee", "false")',
    FP64FP16Denormals: flushes("denormal-fp-math"),
    FP32Denormals: `attribute("denormal-fp-math-f32") ? ${flushes("denormal-fp-math-f32")} : FP64FP16Denormals`,
    "DenormalMode::getPreserveSign": "true",
    mayNeedAGPRs:
      'hasMAIInsts() && !(GFX90AInsts && (attribute("amdgpu-agpr-alloc", "0") || attribute("amdgpu-no-agpr")))',

    ...Object.fromEntries(
      ["TowardZero", "NearestTiesToEven", "TowardPositive", "TowardNegative"].map((name, at) => [
        `RoundingMode::${name}`,
        `${at}`,
      ]),
    ),
  },
  functions: {
    "APFloat::getExactLog2Abs": cxxFunction("int(APFloat)", exactLog2),
    isInlineImmediate: cxxFunction("bool(opaque)", isInline),
  },
} satisfies TargetConditions;
