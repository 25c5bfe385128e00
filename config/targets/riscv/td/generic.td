// Generic opcodes of this target's own, which the legalizer makes, each with its node.

multiclass Generic<dag operands, list<SDTypeConstraint> types> {
  let Namespace = "RISCV", OutOperandList = (outs type0:$dst), InOperandList = operands, hasSideEffects = false in
  def G_#!toupper(NAME) : GenericInstruction;
  def riscv_#NAME : SDNode<"RISCVISD::" # !toupper(NAME), SDTypeProfile<1, !size(operands), types>>;
  def : GINodeEquiv<!cast<Instruction>("G_"#!toupper(NAME)), !cast<SDNode>("riscv_"#NAME)>;
}

// These work on the low words of doublewords.
defvar OnWord = [SDTCisVT<0, i64>, SDTCisVT<1, i64>];
foreach name = ["sllw", "srlw", "sraw", "rolw", "rorw", "divw", "divuw", "remuw"] in
  defm ""#name : Generic<(ins type0:$a, type0:$b), !listconcat(OnWord, [SDTCisVT<2, i64>])>;
foreach name = ["clzw", "ctzw"] in defm ""#name : Generic<(ins type0:$a), OnWord>;
foreach name = ["fcvt_w_rv64", "fcvt_wu_rv64"] in
  defm ""#name : Generic<(ins type1:$a, untyped_imm_0:$rounding), [SDTCisVT<0, i64>, SDTCisVT<2, i64>]>;

defm fclass : Generic<(ins type1:$a), [SDTCisVT<0, XLenVT>]>;
defm read_vlenb : Generic<(ins), [SDTCisVT<0, XLenVT>]>;

foreach name = ["vmclr_vl", "vmset_vl"] in defm ""#name : Generic<(ins type1:$length), [SDTCisVT<1, XLenVT>]>;
defvar Merges = [SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisVT<3, XLenVT>];
defvar Slides = !listconcat(Merges, [SDTCisVT<5, XLenVT>, SDTCisVT<6, XLenVT>]);
defm vmv_v_v_vl : Generic<(ins type0:$rest, type0:$a, type1:$length), Merges>;
defm vslidedown_vl : Generic<(ins type0:$rest, type0:$a, type1:$by, type2:$mask, type1:$length, type1:$policy), Slides>;
defm vslideup_vl : Generic<(ins type0:$rest, type0:$a, type1:$by, type2:$mask, type3:$length, type4:$policy), Slides>;
defm splat_vector_split_i64_vl : Generic<(ins type0:$rest, type1:$low, type1:$high, type2:$length), []>;

// On RV32 a double is made of two words, and comes apart into them.
def riscv_join : SDNode<"RISCVISD::BuildPairF64", SDTypeProfile<1, 2, [SDTCisVT<0, f64>, SDTCisVT<1, i32>, SDTCisVT<2, i32>]>>;
def riscv_split : SDNode<"RISCVISD::SplitF64", SDTypeProfile<2, 1, [SDTCisVT<0, i32>, SDTCisVT<1, i32>, SDTCisVT<2, f64>]>>;
def : GINodeEquiv<G_MERGE_VALUES, riscv_join>;
def : GINodeEquiv<G_UNMERGE_VALUES, riscv_split>;
