import type { InfoField, MachineFunction, TargetConventions, YamlMapping, YamlValue } from "mirlit/target";
import { prefixed } from "../common-conventions.ts";

const DATA_LAYOUT = [
  "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48",
  "p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048",
  "n32:64-S32-A5-G1-ni:7:8:9",
].join("-");

function mapping(entries: Record<string, YamlValue>, flow: boolean = false): YamlMapping {
  return { entries: new Map(Object.entries(entries)), flow };
}

function implied(value: YamlValue): InfoField {
  return { initial: value, implied: value };
}

const inScalars = (...numbers: number[]): YamlMapping =>
  mapping({ reg: `$${numbers.map((number) => `sgpr${number}`).join("_")}` }, true);
const workItemField = (axis: number): YamlMapping => mapping({ reg: "$vgpr31", mask: 0x3ff << (10 * axis) }, true);

/** Where a function that can be called finds its hidden arguments. */
const FIXED_ARGUMENTS = mapping({
  privateSegmentBuffer: inScalars(0, 1, 2, 3),
  dispatchPtr: inScalars(4, 5),
  queuePtr: inScalars(6, 7),
  dispatchID: inScalars(10, 11),
  workGroupIDX: inScalars(12),
  workGroupIDY: inScalars(13),
  workGroupIDZ: inScalars(14),
  LDSKernelId: inScalars(15),
  implicitArgPtr: inScalars(8, 9),
  workItemIDX: workItemField(0),
  workItemIDY: workItemField(1),
  workItemIDZ: workItemField(2),
});

const MODE = mapping({
  ieee: true,
  "dx10-clamp": true,
  "fp32-input-denormals": true,
  "fp32-output-denormals": true,
  "fp64-fp16-input-denormals": true,
  "fp64-fp16-output-denormals": true,
});

function mostWaves({ subtarget }: MachineFunction): number {
  if (subtarget.has("gfx90a-insts")) return 8;
  return subtarget.has("gfx10-3-insts") ? 16 : subtarget.has("gfx10-insts") ? 20 : 10;
}

function functionInfo(fn: MachineFunction): Record<string, InfoField> {
  return {
    explicitKernArgSize: implied(0),
    maxKernArgAlign: { initial: 1 },
    ldsSize: implied(0),
    gdsSize: implied(0),
    dynLDSAlign: implied(1),
    isEntryFunction: implied(false),
    isChainFunction: implied(false),
    noSignedZerosFPMath: implied(false),
    memoryBound: implied(false),
    waveLimiter: implied(false),
    hasSpilledSGPRs: implied(false),
    hasSpilledVGPRs: implied(false),
    numWaveDispatchSGPRs: implied(0),
    numWaveDispatchVGPRs: implied(0),
    scratchRSrcReg: implied("$private_rsrc_reg"),
    frameOffsetReg: implied("$fp_reg"),
    stackPtrOffsetReg: implied("$sp_reg"),
    bytesInStackArgArea: implied(0),
    returnsVoid: implied(true),
    argumentInfo: { initial: fn.ir.callingConvention.startsWith("amdgpu_") ? undefined : FIXED_ARGUMENTS },
    psInputAddr: implied(0),
    psInputEnable: implied(0),
    maxMemoryClusterDWords: implied(8),
    mode: implied(MODE),
    highBitsOf32BitAddress: implied(0),
    occupancy: { initial: mostWaves(fn) },
    spillPhysVGPRs: {},
    wwmReservedRegs: {},
    scavengeFI: {},
    vgprForAGPRCopy: implied(""),
    sgprForEXECCopy: implied(""),
    longBranchReservedReg: implied(""),
    hasInitWholeWave: implied(false),
    dynamicVGPRBlockSize: implied(0),
    scratchReservedForDynamicVGPRs: implied(0),
    numKernargPreloadSGPRs: implied(0),
    isWholeWaveFunction: implied(false),
  };
}

export default {
  dataLayout: () => DATA_LAYOUT,
  relocationModel: () => "pic",
  stackAlignment: () => 16,
  operandFlags: {
    direct: prefixed("amdgpu-", "gotprel gotprel32-lo gotprel32-hi rel32-lo rel32-hi abs32-lo abs32-hi"),
  },
  memoryFlags: prefixed("amdgpu-", "noclobber last-use"),
  targetIndices: ["amdgpu-constdata-start", ...prefixed("amdgpu-scratch-rsrc-dword", "0 1 2 3")],
  stackIds: ["sgpr-spill"],
  constantAddressSpace: 4,
  functionInfo,
  vectorIndexBits: () => 32,
  // A scalar register that holds one bit for each lane is on a bank of its own, and a mixed class counts as vector.
  bankOfClass(name, type) {
    if (name.startsWith("SReg_1") && !/^SReg_1\d/.test(name)) return "VCC";
    if (/^(S(Reg|GPR|CC)_|TTMP_|CCR_|M0_)/.test(name)) return type?.bits === 1 ? "VCC" : "SGPR";
    return /^A(GPR|Reg)_/.test(name) ? "AGPR" : "VGPR";
  },
} satisfies TargetConventions;
