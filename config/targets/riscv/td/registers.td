def XLenVT : ValueTypeByHwMode<[DefaultMode, RV64], [i32, i64]>;
def PtrVT : PtrValueTypeByHwMode<XLenVT, /*address space*/ 0>;

let Namespace = "RISCV" in {
  foreach size = [16, 32] in def sub_#size : SubRegIndex<size>;
  foreach group = [4, 2, 1] in
  foreach half = [0, 1] in
    def sub_vrm#group#_#half : SubRegIndex<!mul(group, 64), !mul(half, group, 64)>;
  foreach place = [2, 3] in
    def sub_vrm2_#place : ComposedSubRegIndex<sub_vrm4_1, !cast<SubRegIndex>("sub_vrm2_"#!and(place, 1))>;
  foreach place = 2...7 in
    def sub_vrm1_#place : ComposedSubRegIndex<!cast<SubRegIndex>("sub_vrm2_"#!srl(place, 1)),
                                              !cast<SubRegIndex>("sub_vrm1_"#!and(place, 1))>;
}

class RVRegister<int number = 0, list<string> parts = [], list<string> indices = []> : Register<!tolower(NAME)> {
  let Namespace = "RISCV";
  let HWEncoding = number;
  let SubRegs = !foreach(name, parts, !cast<Register>(name));
  let SubRegIndices = !foreach(name, indices, !cast<SubRegIndex>(name));
}

foreach n = 0...31 in {
  let isConstant = !eq(n, 0) in def X#n : RVRegister<n>, DwarfRegNum<[n]>;
  let DwarfNumbers = [!add(32, n)] in {
    def F#n#_H : RVRegister<n>;
    def F#n#_F : RVRegister<n, ["F"#n#"_H"], ["sub_16"]>;
    def F#n#_D : RVRegister<n, ["F"#n#"_F"], ["sub_32"]>;
  }
  def V#n : RVRegister<n>, DwarfRegNum<[!add(96, n)]>;
}

// An aligned group of vector registers is two groups of half the size.
foreach half = [1, 2, 4] in
foreach n = !range(0, 32, !mul(half, 2)) in
  let CoveredBySubRegs = true in
  def V#n#M#!mul(half, 2) : RVRegister<n, !foreach(at, [n, !add(n, half)], "V" # at # !if(!eq(half, 1), "", "M"#half)),
                                       !foreach(place, [0, 1], "sub_vrm"#half#"_"#place)>;

foreach name = ["FFLAGS", "FRM", "VL", "VTYPE", "VXRM", "VXSAT"] in def ""#name : RVRegister;
let isConstant = true in def VLENB : RVRegister;

class GeneralClass<dag members> : RegisterClass<"RISCV", [XLenVT, i32, i16], 32, members> {
  let RegInfos = RegInfoByHwMode<[DefaultMode, RV64], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]>;
}
// Arguments come first, then temporaries, then the saved and the reserved registers.
def GPR : GeneralClass<(add (sequence "X%u", 10, 17), X5, X6, X7, (sequence "X%u", 28, 31), X8, X9,
                            (sequence "X%u", 18, 27), (sequence "X%u", 0, 4))>;
def GPRNoX0 : GeneralClass<(sub GPR, X0)>;
def GPRJALR : GeneralClass<(sub GPR, (sequence "X%u", 0, 5))>;
def GPRTC : GeneralClass<(sub (trunc GPR, 15), X5)>;

class FloatClass<ValueType type, string view>
    : RegisterClass<"RISCV", [type], type.Size, (add (sequence "F%u_"#view, 15, 10), (sequence "F%u_"#view, 0, 31))>;
def FPR16 : FloatClass<f16, "H">;
def FPR32 : FloatClass<f32, "F">;
def FPR64 : FloatClass<f64, "D">;

// One register holds 64 bits for each unit of `vscale`, so `nxv8i16` takes a group of two.
defvar Elements = [i8, i16, i32, i64, f16, f32, f64];
defvar LaneCounts = [8, 1, 2, 4, 16, 32, 64];
class Scalable<int lanes, ValueType element> { ValueType Type = !cast<ValueType>("nxv"#lanes#element); }
class VectorsOf<int least, int most> {
  list<ValueType> Types = !listflatten(!foreach(element, Elements,
      !foreach(lanes, !filter(count, LaneCounts, !and(!ge(!mul(count, element.Size), least), !le(!mul(count, element.Size), most))),
               Scalable<lanes, element>.Type)));
}
defvar MaskTypes = !foreach(lanes, LaneCounts, Scalable<lanes, i1>.Type);

class VectorClass<int group, list<ValueType> types, dag members> : RegisterClass<"RISCV", types, 64, members> {
  let Size = !mul(group, 64);
}
def VR : VectorClass<1, !listconcat(VectorsOf<8, 64>.Types, MaskTypes), (rotl (sequence "V%u", 0, 31), 8)>;
def VRNoV0 : VectorClass<1, VR.RegTypes, (sub VR, V0)>;
def VMV0 : VectorClass<1, MaskTypes, (add V0)>;
foreach group = [2, 4, 8] in {
  defvar types = VectorsOf<!mul(group, 64), !mul(group, 64)>.Types;
  def VRM#group : VectorClass<group, types, (rotl (sequence "V%uM"#group, 0, 31, group), !div(8, group))>;
  def VRM#group#NoV0 : VectorClass<group, types, (sequence "V%uM"#group, group, 31, group)>;
}

// `defm GPRB` defines `GPRBRegBank`. This is not in the prelude, as the folder must also read with LLVM's Target.td.
multiclass BankOf<list<RegisterClass> covered> { def RegBank : RegisterBank<NAME, covered>; }
defm GPRB : BankOf<[GPR]>;
defm FPRB : BankOf<[FPR64]>;
defm VRB : BankOf<[VRM8]>;

class SavedNumbered<string format> { dag Set = (add (sequence format, 8, 9), (sequence format, 18, 27)); }
defvar SavedVectors = (add (sequence "V%u", 1, 7), (sequence "V%u", 24, 31));
multiclass Convention<dag floats> {
  def "" : CalleeSavedRegs<(add X1, SavedNumbered<"X%u">.Set, floats)>;
  def _V : CalleeSavedRegs<(add X1, SavedNumbered<"X%u">.Set, floats, SavedVectors)>;
}
defvar Nothing = (add);
defm CSR_ILP32_LP64 : Convention<Nothing>;
defm CSR_ILP32F_LP64F : Convention<SavedNumbered<"F%u_F">.Set>;
defm CSR_ILP32D_LP64D : Convention<SavedNumbered<"F%u_D">.Set>;
def CSR_ILP32E_LP64E : CalleeSavedRegs<(trunc CSR_ILP32_LP64, 3)>; // Those below X16.
def CSR_RT_MostRegs : CalleeSavedRegs<(add X1, X5, (sequence "X%u", 8, 27), (sequence "X%u", 29, 31))>;
def CSR_RT_MostRegs_RVE : CalleeSavedRegs<(add X1, X5, (sequence "X%u", 8, 15))>;
def CSR_NoRegs : CalleeSavedRegs<Nothing>;
