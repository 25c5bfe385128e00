// Sub-register indices are numbered by name. The `_hi` ones and `psub` are
// declared only so that a number in MIR means what it does to LLVM.
let Namespace = "AArch64" in {
  foreach view = [["b", "8"], ["h", "16"], ["s", "32"], ["d", "64"], ["z", "128"]]<list<string>> in
    def view[0]#"sub_hi" : SubRegIndex<-1>;
  foreach name = ["sub_32_hi", "psub", "psub0", "psub1"] in def ""#name : SubRegIndex<-1>;

  def sub_32 : SubRegIndex<32>;
  def bsub : SubRegIndex<8>;
  def hsub : SubRegIndex<16>;
  def ssub : SubRegIndex<32>;
  def dsub : SubRegIndex<64>;
  def zsub : SubRegIndex<128>;
  foreach half = ["e", "o"] in
  foreach size = [32, 64] in def "sub"#half#size : SubRegIndex<size>;
  foreach place = 0...3 in {
    def dsub#place : SubRegIndex<64, !if(place, -1, 0)>;
    def qsub#place : SubRegIndex<128, !if(place, -1, 0)>;
  }
}

class A64Register<int number = 0> : Register<!tolower(NAME)> {
  let Namespace = "AArch64";
  let HWEncoding = number;
}

// A wider view of the register `narrow`.
class Widened<string narrow, SubRegIndex index> : A64Register {
  defvar part = !cast<Register>(narrow);
  let HWEncoding = part.HWEncoding;
  let DwarfNumbers = part.DwarfNumbers;
  let SubRegs = [part];
  let SubRegIndices = [index];
}

foreach n = 0...30 in def W#n : A64Register<n>, DwarfRegNum<[n]>;
foreach n = 0...28 in def X#n : Widened<"W"#n, sub_32>;
def WSP : A64Register<31>, DwarfRegNum<[31]>;
def SP : Widened<"WSP", sub_32>;
let AsmName = "x29" in def FP : Widened<"W29", sub_32>;
let AsmName = "x30" in def LR : Widened<"W30", sub_32>;
let isConstant = true in {
  def WZR : A64Register<31>, DwarfRegNum<[31]>;
  def XZR : Widened<"WZR", sub_32>;
}

foreach n = 0...31 in {
  def B#n : A64Register<n>, DwarfRegNum<[!add(64, n)]>;
  def H#n : Widened<"B"#n, bsub>;
  def S#n : Widened<"H"#n, hsub>;
  def D#n : Widened<"S"#n, ssub>;
  def Q#n : Widened<"D"#n, dsub>;
  let DwarfNumbers = [!add(96, n)] in def Z#n : Widened<"Q"#n, zsub>;
}
foreach n = 0...15 in def P#n : A64Register<n>, DwarfRegNum<[!add(48, n)]>;

foreach name = ["NZCV", "FPCR", "FPSR", "FPMR", "FFR"] in def ""#name : A64Register;
def VG : A64Register, DwarfRegNum<[46]>;

class A64Class<list<ValueType> types, dag members> : RegisterClass<"AArch64", types, types[0].Size, members> {
  let Size = types[0].Size;
}

// Encoding 31 is the zero register or the stack pointer, depending on the operand.
multiclass GeneralClasses<ValueType type, dag numbered, Register zero, Register stack> {
  def common : A64Class<[type], numbered>;
  def "" : A64Class<[type], (add numbered, zero)>;
  def sp : A64Class<[type], (add numbered, stack)>;
  def all : A64Class<[type], (add numbered, zero, stack)>;
  def sponly : A64Class<[type], (add stack)>;
  def arg : A64Class<[type], (trunc numbered, 8)>;
}
defm GPR32 : GeneralClasses<i32, (sequence "W%u", 0, 30), WZR, WSP>;
defm GPR64 : GeneralClasses<i64, (add (sequence "X%u", 0, 28), FP, LR), XZR, SP>;
def GPR64noip : A64Class<[i64], (sub GPR64, X16, X17, LR)>;
def tcGPR64 : A64Class<[i64], (trunc GPR64common, 19)>;

let isAllocatable = false, CopyCost = -1 in def CCR : A64Class<[i32], (add NZCV)>;

def FPR8 : A64Class<[i8], (sequence "B%u", 0, 31)>;
def FPR16 : A64Class<[f16, bf16, i16], (sequence "H%u", 0, 31)>;
def FPR32 : A64Class<[f32, i32], (sequence "S%u", 0, 31)>;
def FPR64 : A64Class<[f64, i64, v2f32, v1f64, v8i8, v4i16, v2i32, v1i64, v4f16, v4bf16], (sequence "D%u", 0, 31)>;
def FPR128 : A64Class<[v16i8, v8i16, v4i32, v2i64, v4f32, v2f64, f128, v8f16, v8bf16], (sequence "Q%u", 0, 31)>;
foreach whole = [FPR16, FPR64, FPR128] in def ""#whole#_lo : A64Class<whole.RegTypes, (trunc whole, 16)>;
def ZPR : A64Class<[nxv16i8, nxv8i16, nxv4i32, nxv2i64, nxv8f16, nxv4f32, nxv2f64], (sequence "Z%u", 0, 31)>;
def PPR : A64Class<[nxv16i1, nxv8i1, nxv4i1, nxv2i1, nxv1i1], (sequence "P%u", 0, 15)>;

class TupleClass<RegisterClass part, list<SubRegIndex> indices, list<dag> columns>
    : RegisterClass<"AArch64", [untyped], part.Alignment, (add RegisterTuples<indices, columns>)> {
  let Size = !mul(part.Alignment, !size(indices));
}

// Runs of consecutive vector registers, which wrap around.
class RunClass<RegisterClass part, string index, int length>
    : TupleClass<part, !foreach(place, !range(length), !cast<SubRegIndex>(index#place)),
                 !foreach(place, !range(length), (rotl part, place))>;
foreach length = 2...4 in {
  def !interleave(!listsplat("D", length), "") : RunClass<FPR64, "dsub", length>;
  def !interleave(!listsplat("Q", length), "") : RunClass<FPR128, "qsub", length>;
}

// An even register and the next.
class PairClass<RegisterClass part, SubRegIndex even, SubRegIndex odd>
    : TupleClass<part, [even, odd], [(decimate part, 2), (decimate (shl part, 1), 2)]>;
def WSeqPairsClass : PairClass<GPR32, sube32, subo32>;
def XSeqPairsClass : PairClass<GPR64, sube64, subo64>;

// `defm GPR` defines `GPRRegBank`. This is not in the prelude, as the folder must also read with LLVM's Target.td.
multiclass BankOf<list<RegisterClass> covered> { def RegBank : RegisterBank<NAME, covered>; }
defm GPR : BankOf<[XSeqPairsClass]>;
defm FPR : BankOf<[QQQQ, ZPR]>;
defm CC : BankOf<[CCR]>;

// The calling conventions of each system differ only in the order of saving.
multiclass Conventions<dag general> {
  defvar base = (add general, (sequence "D%u", 8, 15));
  def _AAPCS : CalleeSavedRegs<base>;
  def _AAPCS_SwiftError : CalleeSavedRegs<(sub base, X21)>;
  def _AAPCS_SwiftTail : CalleeSavedRegs<(sub base, X20, X22)>;
  def _AAVPCS : CalleeSavedRegs<(add general, (sequence "Q%u", 8, 23))>;
  def _SVE_AAPCS : CalleeSavedRegs<(add general, (sequence "Z%u", 8, 23), (sequence "P%u", 4, 15))>;
}
defvar SavedNumbered = (sequence "X%u", 19, 28);
defvar Nothing = (add);
defvar FrameRecord = (add LR, FP);
defm CSR_AArch64 : Conventions<(add SavedNumbered, FrameRecord)>;
defm CSR_Darwin_AArch64 : Conventions<(add FrameRecord, SavedNumbered)>;
defm CSR_Win_AArch64 : Conventions<(add SavedNumbered, FP, LR)>;
foreach base = [CSR_AArch64_AAPCS, CSR_Darwin_AArch64_AAPCS] in
  def ""#base#_ThisReturn : CalleeSavedRegs<(add base, X0)>;
foreach system = ["CSR_AArch64", "CSR_Darwin_AArch64"] in {
  defvar most = (add !cast<CalleeSavedRegs>(system#"_AAPCS"), (sequence "X%u", 9, 15));
  def ""#system#_RT_MostRegs : CalleeSavedRegs<most>;
  def ""#system#_RT_AllRegs : CalleeSavedRegs<(add most, (sequence "Q%u", 8, 31))>;
}
def CSR_AArch64_TLS_ELF : CalleeSavedRegs<(add (sub GPR64common, X0, LR), FPR128)>;
def CSR_Darwin_AArch64_TLS : CalleeSavedRegs<(add (sub GPR64common, X0, X16, X17, LR), FPR128)>;
def CSR_Darwin_AArch64_CXX_TLS : CalleeSavedRegs<(add (sub GPR64common, X0, X9, X15, X16, X17, X18), FPR64)>;
def CSR_Win_AArch64_CFGuard_Check : CalleeSavedRegs<(add CSR_Win_AArch64_AAPCS, (sequence "X%u", 0, 8), (sequence "Q%u", 0, 7))>;
def CSR_AArch64_StackProbe_Windows : CalleeSavedRegs<(add (sub GPR64sp, X16, X17, LR), FPR128)>;
def CSR_AArch64_NoRegs : CalleeSavedRegs<Nothing>;
def CSR_AArch64_NoneRegs : CalleeSavedRegs<FrameRecord>;
def CSR_AArch64_AllRegs : CalleeSavedRegs<(add GPR64sp, FPR128)>;

// X18 points to the shadow call stack.
foreach name = ["AAPCS", "AAPCS_SwiftError", "AAVPCS", "SVE_AAPCS", "RT_MostRegs", "RT_AllRegs", "NoRegs", "NoneRegs", "AllRegs"] in
  def CSR_AArch64_#name#_SCS : CalleeSavedRegs<(add !cast<CalleeSavedRegs>("CSR_AArch64_"#name), X18)>;
