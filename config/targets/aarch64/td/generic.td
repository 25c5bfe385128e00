// Generic opcodes of this target's own, which lowering and the legalizer make, each with its node.

multiclass Generic<dag operands, int count, list<SDTypeConstraint> types, list<SDNodeProperty> properties = []> {
  let Namespace = "AArch64", OutOperandList = (outs type0:$dst), InOperandList = operands, hasSideEffects = false in
  def G_#!toupper(NAME) : GenericInstruction;
  def A64#NAME : SDNode<"AArch64ISD::" # !toupper(NAME), SDTypeProfile<1, count, types>, properties>;
  def : GINodeEquiv<!cast<Instruction>("G_"#!toupper(NAME)), !cast<SDNode>("A64"#NAME)>;
}

defvar One = (ins type0:$a);
defvar Two = (ins type0:$a, type0:$b);
defvar Three = (ins type0:$a, type0:$b, type0:$c);
defvar Alike = [SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>];

foreach name = ["rev16", "rev32", "rev64", "sitof", "uitof"] in defm ""#name : Generic<One, 1, [SDTCisSameAs<0, 1>]>;
foreach name = ["saddlp", "uaddlp", "saddlv", "uaddlv"] in defm ""#name : Generic<One, 1, []>;
foreach name = ["zip1", "zip2", "uzp1", "uzp2", "trn1", "trn2"] in defm ""#name : Generic<Two, 2, Alike>;
foreach name = ["smull", "umull"] in defm ""#name : Generic<Two, 2, [SDTCisSameAs<1, 2>], [SDNPCommutative]>;
foreach name = ["sdot", "udot"] in defm ""#name : Generic<Three, 3, [SDTCisSameAs<0, 1>]>;
foreach name = ["fcmeq", "fcmge", "fcmgt"] in defm ""#name : Generic<(ins type0:$a, type1:$b), 2, [SDTCisSameAs<1, 2>]>;
foreach name = ["vashr", "vlshr"] in
  defm ""#name : Generic<(ins type0:$a, untyped_imm_0:$amount), 2, [SDTCisSameAs<0, 1>, SDTCisVT<2, i32>]>;
foreach size = [8, 16, 32, 64] in defm duplane#size : Generic<(ins type0:$a, type1:$lane), 2, [SDTCisVT<2, i64>]>;
defm dup : Generic<(ins type1:$a), 1, []>;
defm bsp : Generic<Three, 3, !listconcat(Alike, [SDTCisSameAs<0, 3>])>;
defm ext : Generic<(ins type0:$a, type0:$b, untyped_imm_0:$bytes), 3, !listconcat(Alike, [SDTCisVT<3, i32>])>;
defm add_low : Generic<(ins type1:$page, type2:$symbol), 2, []>;

// Older releases of llc make these, and their output has to be read.
foreach name = ["fcmeqz", "fcmgez", "fcmgtz", "fcmlez", "fcmltz"] in defm ""#name : Generic<(ins type1:$a), 1, []>;
defm ""#"bit" : Generic<Three, 3, !listconcat(Alike, [SDTCisSameAs<0, 3>])>;

let Namespace = "AArch64", OutOperandList = (outs), InOperandList = (ins type0:$kind, ptype0:$address), hasSideEffects = true in
def G_AARCH64_PREFETCH : GenericInstruction;
def A64prefetch : SDNode<"AArch64ISD::PREFETCH", SDTypeProfile<0, 2, [SDTCisVT<0, i32>, SDTCisPtrTy<1>]>,
                         [SDNPHasChain, SDNPSideEffect]>;
def : GINodeEquiv<G_AARCH64_PREFETCH, A64prefetch>;

// Unlike `extractelt`, this node leaves the result's type free.
def : GINodeEquiv<G_EXTRACT_VECTOR_ELT, vector_extract>;
