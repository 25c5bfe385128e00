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
defm Zvfh : Extension<["Zvfhmin", "Zfhmin"]>;

class Policy<string spelling, string member> : SubtargetFeature<spelling, member, "true", spelling>;
def Feature32Bit : Policy<"32bit", "IsRV32">;
def Feature64Bit : Policy<"64bit", "IsRV64">;
def : Policy<"relax", "EnableLinkerRelax">;
def : Policy<"tagged-globals", "AllowTaggedGlobals">;
def : Policy<"forced-atomics", "HasForcedAtomics">;
def : Policy<"unaligned-scalar-mem", "EnableUnalignedScalarMem">;
def : Policy<"unaligned-vector-mem", "EnableUnalignedVectorMem">;

def IsRV32 : Predicate<"!Subtarget->is64Bit()">;
def IsRV64 : Predicate<"Subtarget->is64Bit()">;
def HasStdExtZbbOrZbkb : Predicate<"Subtarget->hasStdExtZbb() || Subtarget->hasStdExtZbkb()">;
def HasAtomicLdSt : Predicate<"Subtarget->hasStdExtA() || Subtarget->hasForcedAtomics()">;

// The default mode is RV32.
def RV64 : HwMode<"+64bit", [IsRV64]>;

def : ProcessorModel<"generic-rv32", NoSchedModel, [Feature32Bit, FeatureStdExtI]>;
def : ProcessorModel<"generic-rv64", NoSchedModel, [Feature64Bit, FeatureStdExtI]>;
defvar Embedded = [FeatureStdExtI, FeatureStdExtZicsr, FeatureStdExtZifencei, FeatureStdExtM, FeatureStdExtA, FeatureStdExtC];
def : ProcessorModel<"sifive-e31", NoSchedModel, !listconcat(Embedded, [Feature32Bit])>;
def : ProcessorModel<"sifive-u54", NoSchedModel, !listconcat(Embedded, [Feature64Bit, FeatureStdExtD])>;
