foreach place = 0...31 in let Namespace = "AMDGPU" in def "sub"#place : SubRegIndex<32, !mul(32, place)>;

class GPURegister<int number = 0> : Register<!tolower(NAME)> {
  let Namespace = "AMDGPU";
  let HWEncoding = number;
}

foreach n = 0...105 in def SGPR#n : GPURegister<n>;
foreach n = 0...255 in def VGPR#n : GPURegister<!add(256, n)>;
foreach n = 0...255 in def AGPR#n : GPURegister<!add(768, n)>;
foreach name = ["SCC", "M0", "MODE"] in def ""#name : GPURegister;

// A mask with a bit for each lane. A wave of 32 lanes uses its low half.
foreach name = ["VCC", "EXEC"] in {
  foreach half = ["_LO", "_HI"] in def ""#name#half : GPURegister;
  let SubRegs = !foreach(half, ["_LO", "_HI"], !cast<Register>(name#half)), SubRegIndices = [sub0, sub1] in
  def ""#name : GPURegister;
}

class GPUClass<int words, dag members> : RegisterClass<"AMDGPU", [!if(!eq(words, 1), i32, untyped)], 32, members> {
  let Size = !mul(32, words);
}

// Runs of `words` registers, starting at each multiple of `step`.
class RunClass<int words, RegisterClass parts, int step>
    : GPUClass<words, (add RegisterTuples<!foreach(place, !range(words), !cast<SubRegIndex>("sub"#place)),
                                          !foreach(place, !range(words), (decimate (shl parts, place), step))>)>;

def SGPR_32 : GPUClass<1, (sequence "SGPR%u", 0, 105)>;
def VGPR_32 : GPUClass<1, (sequence "VGPR%u", 0, 255)>;
def AGPR_32 : GPUClass<1, (sequence "AGPR%u", 0, 255)>;
def SReg_32 : GPUClass<1, (add SGPR_32, VCC_LO, VCC_HI, EXEC_LO, EXEC_HI, M0)>;
def SGPR_64 : RunClass<2, SGPR_32, 2>;
def SReg_64 : GPUClass<2, (add SGPR_64, VCC, EXEC)>;
def VReg_64 : RunClass<2, VGPR_32, 1>;

defvar LongRuns = [3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32];
foreach words = LongRuns in {
  def SGPR_#!mul(32, words) : RunClass<words, SGPR_32, 4>;
  def VReg_#!mul(32, words) : RunClass<words, VGPR_32, 1>;
}
let isAllocatable = false, Size = 1 in def SReg_1 : GPUClass<1, (add SReg_32, SReg_64)>;

class Bank<string spelling, string prefix, list<RegisterClass> short>
    : RegisterBank<spelling, !listconcat(short, !foreach(words, LongRuns, !cast<RegisterClass>(prefix#!mul(32, words))))>;
def SGPRRegBank : Bank<"SGPR", "SGPR_", [SReg_32, SReg_64]>;
def VGPRRegBank : Bank<"VGPR", "VReg_", [VGPR_32, VReg_64]>;
// `defm VCC` defines `VCCRegBank`. This is not in the prelude, as the folder must also read with LLVM's Target.td.
multiclass BankOf<list<RegisterClass> covered> { def RegBank : RegisterBank<NAME, covered>; }
defm AGPR : BankOf<[AGPR_32]>;
defm VCC : BankOf<[SReg_1]>;
