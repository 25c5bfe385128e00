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
def : Flag<"cumode", "EnableCuMode">;
foreach number = [8, 9, 10, 11, 12] in def GFX#number#Insts : Flag<"gfx"#number#"-insts", "GFX"#number#"Insts">;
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

multiclass Generation<string spelling, list<string> processors, list<SubtargetFeature> features> {
  def "" : SubtargetFeature<spelling, "Gen", "GCNSubtarget::"#NAME, spelling, features>;
  foreach name = processors in def : ProcessorModel<name, NoSchedModel, [!cast<SubtargetFeature>(NAME)]>;
}

defvar Since8 = [FP64, Flat, CIInsts, HalfInsts, IntClamp, UnalignedBuffer, GFX8Insts];
defvar Since9 = !listconcat(Since8, [Packed, AddNoCarry, FastFMA, UnalignedScratch, UnalignedDS, GFX9Insts]);
defm SOUTHERN_ISLANDS : Generation<"southern-islands", ["pitcairn", "verde", "gfx601"], [FP64, MadMac, Wave64]>;
defm SEA_ISLANDS : Generation<"sea-islands", ["kaveri", "bonaire", "gfx700"], [FP64, MadMac, Flat, CIInsts, UnalignedBuffer, Wave64]>;
defm VOLCANIC_ISLANDS : Generation<"volcanic-islands", ["tonga", "fiji", "gfx802", "gfx803"], !listconcat(Since8, [MadMac, Wave64])>;
defm GFX9 : Generation<"gfx9", [], !listconcat(Since9, [Wave64])>;
defm GFX10 : Generation<"gfx10", ["gfx1030"], !listconcat(Since9, [GFX10Insts])>;
defm GFX11 : Generation<"gfx11", [], !listconcat(Since9, [GFX10Insts, GFX11Insts])>;
defm GFX12 : Generation<"gfx12", [], !listconcat(Since9, [GFX10Insts, GFX11Insts, GFX12Insts])>;

def : ProcessorModel<"generic", NoSchedModel, []>;
def : ProcessorModel<"generic-hsa", NoSchedModel, [Flat]>;
foreach name = ["tahiti", "gfx600"] in def : ProcessorModel<name, NoSchedModel, [SOUTHERN_ISLANDS, FastFMA]>;
foreach name = ["hawaii", "gfx701"] in def : ProcessorModel<name, NoSchedModel, [SEA_ISLANDS, FastFMA]>;
foreach name = ["gfx900", "gfx906", "gfx908"] in def : ProcessorModel<name, NoSchedModel, [GFX9, MadMac]>;
def : ProcessorModel<"gfx1010", NoSchedModel, [GFX10, MadMac, LdsBug]>;
def : ProcessorModel<"gfx90a", NoSchedModel, [GFX9, MadMac, PackedSingles]>;
def : ProcessorModel<"gfx1100", NoSchedModel, [GFX11, FlatScratch, True16]>;
def : ProcessorModel<"gfx1200", NoSchedModel, [GFX12, FlatScratch]>;
