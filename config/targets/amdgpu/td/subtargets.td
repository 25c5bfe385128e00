class Flag<string spelling, string member> : SubtargetFeature<spelling, member, "true", spelling>;

def FP64 : Flag<"fp64", "FP64">;
def FastFMA : Flag<"fast-fmaf", "FastFMAF32">;
def MadMac : Flag<"mad-mac-f32-insts", "HasMadMacF32Insts">;
def Flat : Flag<"flat-address-space", "FlatAddressSpace">;
def CIInsts : Flag<"ci-insts", "CIInsts">;
def HalfInsts : Flag<"16-bit-insts", "Has16BitInsts">;
def IntClamp : Flag<"int-clamp-insts", "HasIntClamp">;
def Packed : Flag<"vop3p", "HasVOP3PInsts">;
def AddNoCarry : Flag<"add-no-carry-insts", "AddNoCarryInsts">;
def UnalignedBuffer : Flag<"unaligned-buffer-access", "UnalignedBufferAccess">;
def UnalignedScratch : Flag<"unaligned-scratch-access", "UnalignedScratchAccess">;
def UnalignedDS : Flag<"unaligned-ds-access", "UnalignedDSAccess">;
def LdsBug : Flag<"lds-misaligned-bug", "LDSMisalignedBug">;
def FlatScratch : Flag<"architected-flat-scratch", "HasArchitectedFlatScratch">;
def PackedSingles : Flag<"packed-fp32-ops", "HasPackedFP32Ops">;
def True16 : Flag<"real-true16", "EnableRealTrue16Insts">;
def : Flag<"enable-flat-scratch", "EnableFlatScratch">;
def CuMode : Flag<"cumode", "EnableCuMode">;
foreach number = [8, 9, 10, 11, 12] in def GFX#number#Insts : Flag<"gfx"#number#"-insts", "GFX"#number#"Insts">;
def GFX90AInsts : Flag<"gfx90a-insts", "GFX90AInsts">;
def GFX10_3Insts : Flag<"gfx10-3-insts", "GFX10_3Insts">;
foreach log = 4...6 in
  def Wave#!shl(1, log) : SubtargetFeature<"wavefrontsize"#!shl(1, log), "WavefrontSizeLog2", !cast<string>(log), "">;

// The driver turns these on.
def : Flag<"promote-alloca", "EnablePromoteAlloca">;
def : Flag<"load-store-opt", "EnableLoadStoreOpt">;
def : Flag<"enable-ds128", "EnableDS128">;
def : Flag<"enable-prt-strict-null", "EnablePRTStrictNull">;
def : Flag<"flat-for-global", "FlatForGlobal">;
def : Flag<"unaligned-access-mode", "UnalignedAccessMode">;
def : Flag<"trap-handler", "TrapHandler">;

class Generation<string spelling, list<SubtargetFeature> features>
    : SubtargetFeature<spelling, "Gen", "GCNSubtarget::"#NAME, spelling, features>;

defvar Since8 = [FP64, Flat, CIInsts, HalfInsts, IntClamp, UnalignedBuffer, GFX8Insts];
defvar Since9 = !listconcat(Since8, [Packed, AddNoCarry, FastFMA, UnalignedScratch, UnalignedDS, GFX9Insts]);
def SOUTHERN_ISLANDS : Generation<"southern-islands", [FP64, MadMac, Wave64]>;
def SEA_ISLANDS : Generation<"sea-islands", [FP64, MadMac, Flat, CIInsts, UnalignedBuffer, Wave64]>;
def VOLCANIC_ISLANDS : Generation<"volcanic-islands", !listconcat(Since8, [MadMac, Wave64])>;
def GFX9 : Generation<"gfx9", !listconcat(Since9, [Wave64])>;
def GFX10 : Generation<"gfx10", !listconcat(Since9, [GFX10Insts])>;
def GFX11 : Generation<"gfx11", !listconcat(Since9, [GFX10Insts, GFX10_3Insts, GFX11Insts])>;
def GFX12 : Generation<"gfx12", !listconcat(Since9, [GFX10Insts, GFX10_3Insts, GFX11Insts, GFX12Insts])>;

multiclass Processors<list<SubtargetFeature> features, list<string> names> {
  foreach name = names in def : ProcessorModel<name, NoSchedModel, features>;
}

defm : Processors<[], ["generic"]>;
defm : Processors<[Flat], ["generic-hsa"]>;
defm : Processors<[SOUTHERN_ISLANDS, FastFMA], ["gfx600", "tahiti"]>;
defm : Processors<[SOUTHERN_ISLANDS], ["gfx601", "gfx602", "hainan", "oland", "pitcairn", "verde"]>;
defm : Processors<[SEA_ISLANDS, FastFMA], ["gfx701", "gfx702", "hawaii"]>;
defm : Processors<[SEA_ISLANDS], ["gfx700", "gfx703", "gfx704", "gfx705", "bonaire", "kabini", "kaveri", "mullins"]>;
defm : Processors<[VOLCANIC_ISLANDS, FastFMA], ["gfx801", "carrizo"]>;
defm : Processors<[VOLCANIC_ISLANDS], ["gfx802", "gfx803", "gfx805", "gfx810", "fiji", "iceland", "polaris10", "polaris11",
                                       "stoney", "tonga", "tongapro"]>;
defm : Processors<[GFX9, MadMac], ["gfx9-generic", "gfx900", "gfx902", "gfx904", "gfx906", "gfx908", "gfx909", "gfx90c"]>;
defm : Processors<[GFX9, GFX90AInsts, PackedSingles, MadMac], ["gfx90a"]>;
defm : Processors<[GFX9, GFX90AInsts, PackedSingles, FlatScratch], ["gfx9-4-generic", "gfx942", "gfx950"]>;
defm : Processors<[GFX10, MadMac, LdsBug], ["gfx10-1-generic", "gfx1010", "gfx1011", "gfx1012", "gfx1013"]>;
defm : Processors<[GFX10, GFX10_3Insts], ["gfx10-3-generic", "gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034",
                                          "gfx1035", "gfx1036"]>;
defm : Processors<[GFX11, FlatScratch, True16], ["gfx1100", "gfx1101", "gfx1102", "gfx1103"]>;
defm : Processors<[GFX11, FlatScratch], ["gfx11-generic", "gfx1150", "gfx1151", "gfx1152", "gfx1153"]>;
defm : Processors<[GFX12, FlatScratch], ["gfx12-generic", "gfx1200", "gfx1201"]>;
defm : Processors<[GFX12, FlatScratch, PackedSingles, CuMode], ["gfx1250"]>;
