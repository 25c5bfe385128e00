// Holds if the subtarget's method gives that answer.
class Asks<string method, bit answer = true> : Predicate<!if(answer, "", "!") # "Subtarget->" # method # "()">;

// `FeatureX` sets `HasX`, and `HasX` is the predicate that tests it.
multiclass Extension<string spelling, list<SubtargetFeature> implied = []> {
  def Feature#NAME : SubtargetFeature<spelling, "Has"#NAME, "true", spelling, implied>;
  def Has#NAME : Asks<"has"#NAME>;
}

defm FPARMv8 : Extension<"fp-armv8">;
defm NEON : Extension<"neon", [FeatureFPARMv8]>;
defm FullFP16 : Extension<"fullfp16", [FeatureFPARMv8]>;
defm FP16FML : Extension<"fp16fml", [FeatureFullFP16, FeatureNEON]>;
defm BF16 : Extension<"bf16", [FeatureNEON]>;
defm MatMulInt8 : Extension<"i8mm", [FeatureNEON]>;
defm DotProd : Extension<"dotprod", [FeatureNEON]>;
defm RDM : Extension<"rdm", [FeatureNEON]>;
defm AES : Extension<"aes", [FeatureNEON]>;
defm SHA2 : Extension<"sha2", [FeatureNEON]>;
defm SHA3 : Extension<"sha3", [FeatureSHA2]>;
defm Crypto : Extension<"crypto", [FeatureSHA2, FeatureAES]>;
defm SVE : Extension<"sve", [FeatureFullFP16]>;
defm SVE2 : Extension<"sve2", [FeatureSVE]>;
defm SME : Extension<"sme", [FeatureBF16, FeatureFullFP16]>;
defm FAMINMAX : Extension<"faminmax">;
defm CRC : Extension<"crc">;
defm CSSC : Extension<"cssc">;
defm LSE : Extension<"lse">;
defm LSE2 : Extension<"lse2">;
defm LSE128 : Extension<"lse128", [FeatureLSE]>;
defm RCPC : Extension<"rcpc">;
defm RCPC_IMMO : Extension<"rcpc-immo", [FeatureRCPC]>;
defm RCPC3 : Extension<"rcpc3", [FeatureRCPC_IMMO]>;
defm PAuth : Extension<"pauth">;
defm BTI : Extension<"bti">;
defm MTE : Extension<"mte">;
defm MOPS : Extension<"mops">;

// Tuning and policy.
defm FuseAES : Extension<"fuse-aes">;
defm AddrLSLSlow14 : Extension<"addr-lsl-slow-14">;
defm ALULSLFast : Extension<"alu-lsl-fast">;
class Policy<string spelling, string member> : SubtargetFeature<spelling, member, "true", spelling>;
def : Policy<"outline-atomics", "OutlineAtomics">;
def FeatureStrictAlign : Policy<"strict-align", "RequiresStrictAlign">;
def : Policy<"tagged-globals", "AllowTaggedGlobals">;
def FeatureSlowSTRQro : Policy<"slow-strqro-store", "IsSTRQroSlow">;
def FeatureFuseLiterals : Policy<"fuse-literals", "HasFuseLiterals">;
def FeatureAvoidLDAPUR : Policy<"avoid-ldapur", "AvoidLDAPUR">;
def FeatureLoadsToConvert : Policy<"alternate-sextload-cvt-f32-pattern", "UseAlternateSExtLoadCVTF32Pattern">;
def : Policy<"harden-sls-blr", "HardenSlsBlr">;
// Stands for all of LLVM's features that name a family of processors.
def FeatureFamily : SubtargetFeature<"family", "ARMProcFamily", "Other", "family">;

foreach name = ["CSSC", "LSE"] in def HasNo#name : Asks<"has"#name, false>;
foreach big = [0, 1] in def !if(big, "IsBE", "IsLE") : Asks<"isLittleEndian", !not(big)>;
let RecomputePerFunction = true in
def UseSTRQro : Predicate<Asks<"isSTRQroSlow", false>.CondString # " || shouldOptForSize(MF)">;
let RecomputePerFunction = true in
def LoadsToConvert : Predicate<Asks<"useAlternateSExtLoadCVTF32Pattern">.CondString # " && !shouldOptForSize(MF)">;
def UseLDAPUR : Asks<"avoidLDAPUR", false>;

// Each version of the architecture includes the one before it.
class Version<int major, int minor, list<SubtargetFeature> adds>
    : SubtargetFeature<"v" # major # !if(minor, "."#minor, "") # "a", NAME, "true", NAME,
                       !if(minor, !listconcat(adds, [!cast<SubtargetFeature>("HasV"#major#"_"#!sub(minor, 1)#"aOps")]), adds)>;
def HasV8_0aOps : Version<8, 0, []>;
def HasV8_1aOps : Version<8, 1, [FeatureCRC, FeatureLSE, FeatureRDM]>;
def HasV8_2aOps : Version<8, 2, []>;
def HasV8_3aOps : Version<8, 3, [FeatureRCPC, FeaturePAuth]>;
def HasV8_4aOps : Version<8, 4, [FeatureDotProd, FeatureLSE2, FeatureRCPC_IMMO]>;
def HasV8_5aOps : Version<8, 5, [FeatureBTI]>;
def HasV8_6aOps : Version<8, 6, [FeatureBF16, FeatureMatMulInt8]>;
def HasV8_7aOps : Version<8, 7, []>;
def HasV8_8aOps : Version<8, 8, [FeatureMOPS]>;
def HasV8_9aOps : Version<8, 9, [FeatureCSSC]>;
def HasV9_0aOps : Version<9, 0, [HasV8_5aOps]>;
foreach minor = 1...4 in
  def HasV9_#minor#aOps : Version<9, minor, [!cast<SubtargetFeature>("HasV8_"#!add(5, minor)#"aOps")]>;

// Tuning that cuts across the families below.
class TuningOf<string name> {
  list<SubtargetFeature> All = !listconcat(
      !if(!eq(name, "generic"), [], [FeatureFamily]),
      !if(!match(name, "^(ampere|exynos|cortex-a(57|65|72$)|apple-(a1[4-9]|m|s9|s10|latest))"), [FeatureFuseLiterals], []),
      !if(!match(name, "^(cortex-x[349]|gb10|grace|neoverse-v[23])"), [FeatureAvoidLDAPUR], []),
      !if(!match(name, "^(apple|cyclone)"), [FeatureLoadsToConvert], []));
}
class Model<string name, list<SubtargetFeature> features, list<SubtargetFeature> tuning = []>
    : ProcessorModel<name, NoSchedModel, features, !listconcat(TuningOf<name>.All, tuning)>;
multiclass Processors<list<string> names, list<SubtargetFeature> features, list<SubtargetFeature> tuning = []> {
  foreach name = names in
    def : Model<name, !listconcat([FeatureNEON], features), !listconcat([FeatureFuseAES], tuning)>;
}

defvar Ciphers = [FeatureAES, FeatureSHA2];
defvar NewCiphers = [FeatureAES, FeatureSHA3];
defvar CortexV82 = !listconcat(Ciphers, [HasV8_2aOps, FeatureFullFP16, FeatureDotProd, FeatureRCPC]);
defvar CortexV9 = [HasV9_0aOps, FeatureFP16FML, FeatureBF16, FeatureMatMulInt8, FeatureSVE2, FeatureMTE];
defvar CortexV92 = !listconcat(CortexV9, [HasV9_2aOps]);
defvar Apple = !listconcat(Ciphers, [FeatureFullFP16]);
defvar AppleRecent = !listconcat(Apple, [FeatureFP16FML, FeatureSHA3]);
defm : Processors<["generic"], []>;
defm : Processors<["cortex-a53"], !listconcat(Ciphers, [HasV8_0aOps, FeatureCRC])>;
defm : Processors<["cortex-a57", "cortex-a72", "cortex-a73"], !listconcat(Ciphers, [HasV8_0aOps, FeatureCRC]), [FeatureAddrLSLSlow14]>;
defm : Processors<["cortex-a55", "cortex-a65", "cortex-a65ae", "neoverse-e1"], CortexV82>;
defm : Processors<["cortex-a75"], CortexV82, [FeatureAddrLSLSlow14]>;
defvar BigCore = [FeatureAddrLSLSlow14, FeatureALULSLFast];
defm : Processors<["cortex-a76", "cortex-a76ae", "cortex-a77", "cortex-a78", "cortex-a78ae", "cortex-x1", "neoverse-n1"],
                  CortexV82, BigCore>;
defm : Processors<["cortex-a78c"], !listconcat(CortexV82, [FeaturePAuth]), BigCore>;
defm : Processors<["cortex-x1c"], !listconcat(CortexV82, [FeaturePAuth, FeatureLSE2, FeatureRCPC_IMMO]), BigCore>;
defm : Processors<["cortex-a510"], CortexV9>;
defm : Processors<["cortex-a710", "cortex-x2", "cortex-a715", "cortex-x3", "neoverse-n2", "neoverse-v2", "cobalt-100"],
                  CortexV9, [FeatureALULSLFast]>;
defm : Processors<["grace"], !listconcat(CortexV9, NewCiphers), [FeatureALULSLFast]>;
defm : Processors<["cortex-a320", "cortex-a520", "cortex-a520ae"], CortexV92>;
defm : Processors<["cortex-a720", "cortex-a720ae", "cortex-a725", "cortex-x4", "cortex-x925", "neoverse-n3", "neoverse-v3",
                   "neoverse-v3ae"], CortexV92, [FeatureALULSLFast]>;
defm : Processors<["gb10"], !listconcat(CortexV92, NewCiphers), [FeatureALULSLFast]>;
defm : Processors<["olympus"], !listconcat(CortexV92, NewCiphers, [FeatureFAMINMAX]), [FeatureALULSLFast]>;
defvar NeoverseV1 = !listconcat(NewCiphers, [HasV8_4aOps, FeatureFP16FML, FeatureBF16, FeatureMatMulInt8, FeatureSVE]);
defm : Processors<["neoverse-v1"], NeoverseV1, BigCore>;
defm : Processors<["neoverse-512tvb"], NeoverseV1, [FeatureALULSLFast]>;
defvar Ampere = !listconcat(NewCiphers, [HasV8_6aOps, FeatureFullFP16]);
defm : Processors<["ampere1"], Ampere, [FeatureALULSLFast]>;
defm : Processors<["ampere1a"], !listconcat(Ampere, [FeatureMTE]), [FeatureALULSLFast]>;
defm : Processors<["ampere1b"], !listconcat(Ampere, [HasV8_7aOps, FeatureMTE, FeatureCSSC]), [FeatureALULSLFast]>;
defm : Processors<["tsv110"], !listconcat(Ciphers, [HasV8_2aOps, FeatureFP16FML, FeatureDotProd])>;
defm : Processors<["exynos-m3"], !listconcat(Ciphers, [HasV8_0aOps, FeatureCRC]), [FeatureALULSLFast]>;
defm : Processors<["exynos-m4", "exynos-m5"], !listconcat(Ciphers, [HasV8_2aOps, FeatureFullFP16, FeatureDotProd]), [FeatureALULSLFast]>;
defm : Processors<["cyclone", "apple-a7", "apple-a8", "apple-a9"], !listconcat(Ciphers, [HasV8_0aOps])>;
defm : Processors<["apple-a10"], !listconcat(Ciphers, [HasV8_0aOps, FeatureCRC, FeatureRDM])>;
defm : Processors<["apple-a11"], !listconcat(Apple, [HasV8_2aOps])>;
defm : Processors<["apple-a12", "apple-s4", "apple-s5"], !listconcat(Apple, [HasV8_3aOps])>;
defm : Processors<["apple-a13", "apple-a14", "apple-m1", "apple-s6", "apple-s7", "apple-s8"],
                  !listconcat(AppleRecent, [HasV8_4aOps])>;
defm : Processors<["apple-a15", "apple-a16", "apple-a17", "apple-m2", "apple-m3", "apple-s9", "apple-s10"],
                  !listconcat(AppleRecent, [HasV8_6aOps])>;
defm : Processors<["apple-a18", "apple-m4", "apple-latest"], !listconcat(AppleRecent, [HasV8_7aOps, FeatureSME])>;
// Tuning for this one turns its extensions on too.
defvar Oryon = !listconcat(AppleRecent, [HasV8_6aOps]);
defm : Processors<["oryon-1"], Oryon, Oryon>;

// These do not fuse the steps of AES.
defvar Baseline = !listconcat(Ciphers, [HasV8_0aOps, FeatureCRC]);
foreach name = ["cortex-a34", "cortex-a35", "thunderx", "thunderxt81", "thunderxt83", "thunderxt88"] in
  def : Model<name, Baseline>;
def : Model<"kryo", Baseline, [FeatureALULSLFast]>;
def : Model<"falkor", !listconcat(Baseline, [FeatureRDM]), [FeatureALULSLFast, FeatureSlowSTRQro]>;
def : Model<"thunderx2t99", !listconcat(Baseline, [HasV8_1aOps])>;
def : Model<"thunderx3t110", !listconcat(Baseline, [HasV8_3aOps]), [FeatureStrictAlign]>;
def : Model<"carmel", !listconcat(Baseline, [HasV8_2aOps, FeatureFullFP16])>;
def : Model<"saphira", !listconcat(Baseline, [HasV8_4aOps]), [FeatureALULSLFast]>;
def : Model<"fujitsu-monaka", !listconcat(NewCiphers, [HasV9_3aOps, FeatureFP16FML, FeatureSVE2, FeatureFAMINMAX])>;
foreach name = ["cortex-r82", "cortex-r82ae"] in
  def : Model<name, [FeatureCRC, FeatureLSE, FeatureRDM, FeaturePAuth, FeatureDotProd, FeatureFP16FML, FeatureRCPC_IMMO]>;
def : Model<"a64fx", !listconcat(Baseline, [HasV8_2aOps, FeatureSVE])>;
