// `FeatureStdExtX` is spelled `x`. `HasStdExtX` and `NoStdExtX` are the predicates that test it.
multiclass Extension<list<string> implied = []> {
  def FeatureStdExt#NAME : SubtargetFeature<!tolower(NAME), "HasStdExt"#NAME, "true", NAME,
                                            !foreach(name, implied, !cast<SubtargetFeature>("FeatureStdExt"#name))>;
  def HasStdExt#NAME : Predicate<"Subtarget->hasStdExt" # NAME # "()">;
  def NoStdExt#NAME : Predicate<"!Subtarget->hasStdExt" # NAME # "()">;
}

foreach name = ["I", "E", "Zicsr", "Zifencei", "Zicond", "Zmmul", "Zaamo", "Zalrsc", "Ztso", "Zca", "Zba", "Zbb", "Zbs", "Zbkb"] in
  defm ""#name : Extension;
defm M : Extension<["Zmmul"]>;
defm A : Extension<["Zaamo", "Zalrsc"]>;
defm B : Extension<["Zba", "Zbb", "Zbs"]>;
defm C : Extension<["Zca"]>;
defm F : Extension<["Zicsr"]>;
foreach name = ["D", "Zfa", "Zfhmin", "Zfbfmin"] in defm ""#name : Extension<["F"]>;
defm Zfh : Extension<["Zfhmin"]>;

// The least length of a vector register. Each implies the shorter ones.
foreach log = 5...16 in {
  defvar length = !shl(1, log);
  defvar shorter = !if(!eq(log, 5), []<string>, ["FeatureStdExtZvl"#!srl(length, 1)#"b"]);
  def FeatureStdExtZvl#length#b : SubtargetFeature<"zvl"#length#"b", "ZvlLen", !cast<string>(length), "",
                                                   !foreach(name, shorter, !cast<SubtargetFeature>(name))>;
}
defm Zve32x : Extension<["Zicsr", "Zvl32b"]>;
defm Zve32f : Extension<["Zve32x", "F"]>;
defm Zve64x : Extension<["Zve32x", "Zvl64b"]>;
defm Zve64f : Extension<["Zve32f", "Zve64x"]>;
defm Zve64d : Extension<["Zve64f", "D"]>;
defm V : Extension<["Zve64d", "Zvl128b"]>;
foreach name = ["Zvfhmin", "Zvfbfmin"] in defm ""#name : Extension<["Zve32f"]>;
// These count only for what they imply.
foreach name = ["Zcb", "Zcmop", "Zcmp"] in defm ""#name : Extension<["Zca"]>;
defm Zcmt : Extension<["Zca", "Zicsr"]>;
defm Zce : Extension<["Zcb", "Zcmp", "Zcmt"]>;
foreach name = ["kb", "kg", "kned", "knha", "ksed", "ksh"] in defm Zv#name : Extension<["Zve32x"]>;
foreach name = ["bc", "knhb"] in defm Zv#name : Extension<["Zve64x"]>;
defm Zvbb : Extension<["Zvkb"]>;
defm Zvkn : Extension<["Zvkb", "Zvkned", "Zvknhb"]>;
defm Zvks : Extension<["Zvkb", "Zvksed", "Zvksh"]>;
foreach suite = ["Zvkn", "Zvks"] in
  foreach more = [["c", "Zvbc"], ["g", "Zvkg"]] in defm ""#suite#more[0] : Extension<[suite, more[1]]>;
defm Zvfh : Extension<["Zvfhmin", "Zfhmin"]>;

class Policy<string spelling, string member> : SubtargetFeature<spelling, member, "true", spelling>;
def Feature32Bit : Policy<"32bit", "IsRV32">;
def Feature64Bit : Policy<"64bit", "IsRV64">;
def : Policy<"relax", "EnableLinkerRelax">;
def : Policy<"tagged-globals", "AllowTaggedGlobals">;
def : Policy<"forced-atomics", "HasForcedAtomics">;
def FeatureUnalignedScalars : Policy<"unaligned-scalar-mem", "EnableUnalignedScalarMem">;
def FeatureUnalignedVectors : Policy<"unaligned-vector-mem", "EnableUnalignedVectorMem">;
def FeatureAndes : Policy<"xandesperf", "HasVendorXAndesPerf">;
def FeatureMipsMoves : Policy<"xmipscmov", "HasVendorXMIPSCMov">;
def FeatureFusesConstants : Policy<"lui-addi-fusion", "HasLUIADDIFusion">;

def IsRV32 : Predicate<"!Subtarget->is64Bit()">;
def IsRV64 : Predicate<"Subtarget->is64Bit()">;
def HasStdExtZbbOrZbkb : Predicate<"Subtarget->hasStdExtZbb() || Subtarget->hasStdExtZbkb()">;
def HasAtomicLdSt : Predicate<"Subtarget->hasStdExtA() || Subtarget->hasForcedAtomics()">;

// The default mode is RV32.
def RV64 : HwMode<"+64bit", [IsRV64]>;

def : ProcessorModel<"generic-rv32", NoSchedModel, [Feature32Bit, FeatureStdExtI]>;
def : ProcessorModel<"generic-rv64", NoSchedModel, [Feature64Bit, FeatureStdExtI]>;

// These are meant for `tune-cpu`, and have no extensions.
foreach name = ["generic", "generic-ooo", "andes-45-series", "rocket", "sifive-7-series"] in
  def : ProcessorModel<name, NoSchedModel, []>;

multiclass Processors<int width, list<string> names, list<string> extensions, list<SubtargetFeature> more = [],
                      list<SubtargetFeature> tuning = []> {
  defvar standard = !foreach(name, !listconcat(["I", "Zicsr", "Zifencei"], extensions),
                             !cast<SubtargetFeature>("FeatureStdExt"#name));
  foreach name = names in
    def : ProcessorModel<name, NoSchedModel,
                         !listconcat([!cast<SubtargetFeature>("Feature"#width#"Bit")], standard, more), tuning>;
}

defvar MAC = ["M", "A", "C"];
defvar GC = !listconcat(MAC, ["D"]);
defm : Processors<32, ["rocket-rv32"], []>;
defm : Processors<32, ["syntacore-scr1-base"], ["C"]>;
defm : Processors<32, ["sifive-e20", "syntacore-scr1-max", "syntacore-scr3-rv32"], ["M", "C"]>;
defm : Processors<32, ["syntacore-scr4-rv32"], ["M", "C", "D"]>;
defm : Processors<32, ["sifive-e21", "sifive-e31"], MAC>;
defm : Processors<32, ["sifive-e24", "sifive-e34", "sifive-e76"], !listconcat(MAC, ["F"])>;
defm : Processors<32, ["rp2350-hazard3"], !listconcat(MAC, ["Zba", "Zbb", "Zbs", "Zbkb", "Zcb", "Zcmp"])>;
defm : Processors<32, ["andes-a25", "andes-a45", "andes-n45"], GC, [FeatureAndes]>;
defm : Processors<32, ["syntacore-scr5-rv32"], GC>;

defvar Addressing = !listconcat(GC, ["Zba", "Zbb"]);
defvar Unaligned = [FeatureUnalignedScalars, FeatureUnalignedVectors];
defvar Fusing = [FeatureFusesConstants];
defm : Processors<64, ["rocket-rv64"], []>;
defm : Processors<64, ["sifive-s21", "sifive-s51", "syntacore-scr3-rv64"], MAC>;
defm : Processors<64, ["andes-ax25", "andes-ax45", "andes-nx45"], GC, [FeatureAndes]>;
defm : Processors<64, ["sifive-s54", "sifive-s76", "sifive-u54", "sifive-u74", "syntacore-scr4-rv64", "syntacore-scr5-rv64"], GC>;
defm : Processors<64, ["mips-p8700"], Addressing, [FeatureMipsMoves]>;
defm : Processors<64, ["sifive-p550"], Addressing, [], Fusing>;
defm : Processors<64, ["veyron-v1"], !listconcat(Addressing, ["Zbs"]), [], Fusing>;
defm : Processors<64, ["xiangshan-nanhu"], !listconcat(Addressing, ["Zbs", "Zbkb"])>;
defm : Processors<64, ["sifive-p450"], !listconcat(GC, ["B", "Zfhmin"]), Unaligned, Fusing>;

// With vectors.
defvar Halves = !listconcat(GC, ["B", "V", "Zfh", "Zvfh", "Zicond"]);
defvar RVA23 = !listconcat(Halves, ["Zfa", "Zcb", "Zcmop", "Zvbb"]);
defvar AllFloats = !listconcat(RVA23, ["Zfbfmin", "Zvfbfmin"]);
defvar Ciphers = ["Zvbb", "Zvknc", "Zvkng", "Zvksc", "Zvksg"];
defm : Processors<64, ["andes-ax45mpv"], !listconcat(GC, ["V"]), [FeatureAndes]>;
defm : Processors<64, ["syntacore-scr7"], !listconcat(Addressing, ["V", "Zbs", "Zbkb"])>;
defm : Processors<64, ["sifive-x280"], !listconcat(Addressing, ["V", "Zfh", "Zvfh", "Zvl512b"])>;
defm : Processors<64, ["sifive-p470", "sifive-p670"], !listconcat(GC, ["B", "V", "Zfhmin"], Ciphers), Unaligned, Fusing>;
defm : Processors<64, ["spacemit-x60"], !listconcat(Halves, ["Zvl256b"]), [FeatureUnalignedScalars]>;
defm : Processors<64, ["xiangshan-kunminghu"], !listconcat(RVA23, ["Zbkb"])>;
defm : Processors<64, ["sifive-p870"], !listconcat(AllFloats, Ciphers), Unaligned, Fusing>;
defm : Processors<64, ["sifive-x390"], !listconcat(AllFloats, ["Zvl1024b"])>;
defm : Processors<64, ["tt-ascalon-d8"], !listconcat(AllFloats, ["Zvl256b", "Zvbc", "Zvkng"]), Unaligned>;
