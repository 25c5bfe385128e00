import type { Example, Examples, TargetExamples } from "mirlit/target";

const scalar: Example = { bank: "SGPR" };
const vector: Example = { bank: "VGPR" };

const plus = (bank: string, base: Example, bits: number, offset: Example): Example => ({
  opcode: "G_PTR_ADD",
  bank,
  operands: [base, { type: `s${bits}`, bank, ...offset }],
});
const offsetBy =
  (bank: string, constant: number): Examples =>
  ({ bits }) => [plus(bank, { bank }, bits, { constant }), { bank }];
const indexedBy = (bank: string): Example =>
  plus(bank, scalar, 64, { opcode: "G_ZEXT", operands: [{ type: "s32", bank }] });

const negated: Examples = () => [vector, { opcode: "G_FNEG", bank: "VGPR", operands: [vector] }];
const extendedHalf: Example = { opcode: "G_FPEXT", bank: "VGPR", operands: [{ type: "s16", bank: "VGPR" }] };
const flag: Examples = () => [{ immediate: -1 }];
const constant =
  (bank: string, value: number): Examples =>
  () => [{ bank, constant: value }];

/** Each generation, and within it each processor that adds instructions. */
const PROCESSORS =
  `gfx900 gfx600 gfx700 gfx803 gfx810 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1011 gfx1013 gfx1030
  gfx1100 gfx1150 gfx1200 gfx1250`.split(/\s+/);
const from = (first: string): string[] => PROCESSORS.slice(PROCESSORS.indexOf(first));
const having = (features: string, cpus: readonly string[]) => cpus.map((cpu) => ({ cpu, features }));

export default {
  subtargets: [
    ...having("", PROCESSORS),
    ...having("+wavefrontsize64", from("gfx1010").slice(0, -1)),
    ...having("+real-true16", from("gfx1100")),
    ...having("+real-true16,+wavefrontsize64", ["gfx1100", "gfx1200"]),
    ...having("-real-true16", from("gfx1100")),
    ...having("+enable-flat-scratch", ["gfx900", "gfx1030", "gfx1100"]),
    ...having("+enable-flat-scratch,+real-true16", ["gfx1100"]),
    ...having("-flat-for-global", ["gfx803", "gfx1200"]),
    ...having("-flat-for-global,-architected-flat-scratch", ["gfx1200"]),
    ...having("+unaligned-access-mode", ["gfx700", "gfx900", "gfx1100"]),
    ...having("+unaligned-access-mode,+real-true16", ["gfx1100"]),
    ...["gfx90a", "gfx942", "gfx950"].map((cpu) => ({
      cpu,
      attributes: { "amdgpu-agpr-alloc": "0", "amdgpu-no-agpr": "" },
    })),
  ],
  complexPatterns: {
    selectVOP3Mods: negated,
    selectVOP3Mods0: negated,
    selectVOP3PMods: negated,
    selectVOP3PMadMixMods: () => [extendedHalf],
    selectVOP3PMadMixModsExt: () => [extendedHalf],
    selectVOP3PModsNeg: flag,
    selectWMMAOpSelVOP3PMods: flag,
    selectWMMAVISrc: constant("VGPR", 1),

    selectFlatOffset: offsetBy("VGPR", 64),
    selectGlobalOffset: offsetBy("VGPR", 64),
    selectScratchOffset: () => [vector],
    selectGlobalSAddr: () => [indexedBy("VGPR")],
    selectScratchSAddr: () => [scalar],
    selectScratchSVAddr: () => [plus("VGPR", scalar, 32, {})],
    selectDS1Addr1Offset: offsetBy("VGPR", 64),
    selectDS64Bit4ByteAligned: offsetBy("VGPR", 64),
    selectDS128Bit8ByteAligned: offsetBy("VGPR", 64),

    selectSmrdImm: offsetBy("SGPR", 64),
    selectSmrdImm32: offsetBy("SGPR", 4096),
    selectSmrdSgpr: () => [indexedBy("SGPR")],
    selectSmrdSgprImm: () => [plus("SGPR", indexedBy("SGPR"), 64, { constant: 64 })],
    selectSMRDBufferImm: constant("SGPR", 64),
    selectSMRDBufferImm32: constant("SGPR", 4096),
    selectSMRDBufferSgprImm: () => [scalar],

    selectMUBUFAddr64: offsetBy("VGPR", 64),
    selectMUBUFOffset: offsetBy("SGPR", 64),
    selectMUBUFScratchOffset: () => [{ opcode: "G_INTTOPTR", bank: "VGPR", operands: [{ type: "s32", constant: 64 }] }],
    selectMUBUFScratchOffen: () => [vector],
    selectBUFSOffset: () => [scalar],
  },
  banks: ({ bits }) => (bits === 1 ? ["VCC", "SGPR"] : ["VGPR", "SGPR", "AGPR"]),
  // A copy of a lane mask or of a half takes part of a register, or changes its meaning.
  canCopy: ({ bits }) => bits >= 32,
} satisfies TargetExamples;
