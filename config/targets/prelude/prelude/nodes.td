// The nodes that patterns match, each with its generic opcode.

// An entry is `node`, whose opcode is `G_NODE`, or `node=OTHER` for `G_OTHER`.
multiclass GenericNodes<list<string> entries, SDTypeProfile profile, list<SDNodeProperty> properties = []> {
  foreach entry = entries in {
    defvar equals = !find(entry, "=");
    defvar name = !if(!lt(equals, 0), entry, !substr(entry, 0, equals));
    defvar opcode = !toupper(!substr(entry, !add(equals, 1)));
    def NAME#name : SDNode<"ISD::" # !toupper(NAME#name), profile, properties>;
    def : GINodeEquiv<!cast<Instruction>("G_"#opcode), !cast<SDNode>(NAME#name)>;
  }
}

// The result and all the operands have one type.
class UniformProfile<int operands, SDTypeConstraint kind>
    : SDTypeProfile<1, operands, !listconcat([kind], !foreach(at, !range(operands), SDTCisSameAs<0, !add(at, 1)>))>;
// Lane by lane.
class CastProfile<list<SDTypeConstraint> kinds> : SDTypeProfile<1, 1, !listconcat(kinds, [SDTCisSameNumEltsAs<0, 1>])>;

def SDTNone : SDTypeProfile<0, 0, []>;
def SDTOther : SDTypeProfile<1, 0, [SDTCisVT<0, OtherVT>]>;
def SDTPtrLeaf : SDTypeProfile<1, 0, [SDTCisPtrTy<0>]>;
def SDTUnaryOp : SDTypeProfile<1, 1, []>;
def SDTIntUnaryOp : UniformProfile<1, SDTCisInt<0>>;
def SDTIntBinOp : UniformProfile<2, SDTCisInt<0>>;
def SDTFPUnaryOp : UniformProfile<1, SDTCisFP<0>>;
def SDTFPBinOp : UniformProfile<2, SDTCisFP<0>>;
def SDTFPTernaryOp : UniformProfile<3, SDTCisFP<0>>;
def SDTIntShiftOp : SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisSameAs<0, 1>, SDTCisInt<2>]>;
def SDTIntToFPOp : CastProfile<[SDTCisFP<0>, SDTCisInt<1>]>;
def SDTFPToIntOp : CastProfile<[SDTCisInt<0>, SDTCisFP<1>]>;
def SDTLoad : SDTypeProfile<1, 1, [SDTCisPtrTy<1>]>;
def SDTStore : SDTypeProfile<0, 2, [SDTCisPtrTy<1>]>;

// Leaves.
def bb : SDNode<"ISD::BasicBlock", SDTOther>;
def vt : SDNode<"ISD::VALUETYPE", SDTOther>;
def cond : SDNode<"ISD::CONDCODE", SDTOther>;
foreach symbol = ["globaladdr", "tglobaladdr", "tframeindex", "tconstpool", "tjumptable", "tblockaddress", "texternalsym"] in
  def ""#symbol : SDNode<"ISD::" # symbol, SDTPtrLeaf>;
defm "" : GenericNodes<["frameindex=FRAME_INDEX", "blockaddress=BLOCK_ADDR"], SDTPtrLeaf>;
defm "" : GenericNodes<["undef=IMPLICIT_DEF"], SDTypeProfile<1, 0, []>>;

// Integers.
defm "" : GenericNodes<["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"], SDTIntBinOp,
                       [SDNPCommutative, SDNPAssociative]>;
defm "" : GenericNodes<["mulhs=SMULH", "mulhu=UMULH", "saddsat", "uaddsat"], SDTIntBinOp, [SDNPCommutative]>;
defm "" : GenericNodes<["sub", "sdiv", "udiv", "srem", "urem", "ssubsat", "usubsat", "sshlsat", "ushlsat"], SDTIntBinOp>;
defm "" : GenericNodes<["shl", "srl=LSHR", "sra=ASHR", "rotl", "rotr"], SDTIntShiftOp>;
defm "" : GenericNodes<["fshl", "fshr"], SDTypeProfile<1, 3, !listconcat(SDTIntBinOp.Constraints, [SDTCisInt<3>])>>;
defm "" : GenericNodes<["abs", "bswap", "bitreverse"], SDTIntUnaryOp>;
defm "" : GenericNodes<["ctlz", "cttz", "ctlz_zero_undef", "cttz_zero_undef", "ctpop"],
                       SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisInt<1>]>>;
defm "" : GenericNodes<["sext", "zext", "anyext"], CastProfile<[SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<1, 0>]>>;
defm "" : GenericNodes<["trunc"], CastProfile<[SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<0, 1>]>>;
defm "" : GenericNodes<["sext_inreg"],
    SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisSameAs<0, 1>, SDTCisVT<2, OtherVT>, SDTCisVTSmallerThanOp<2, 1>]>>;
defm "" : GenericNodes<["ptradd=PTR_ADD"], SDTypeProfile<1, 2, [SDTCisPtrTy<1>, SDTCisSameAs<0, 1>, SDTCisInt<2>]>>;
defm "" : GenericNodes<["bitconvert=BITCAST"], SDTUnaryOp>;

// Floating point.
defm "" : GenericNodes<["fneg", "fabs", "fsqrt", "fcanonicalize", "fceil", "ffloor", "frint", "fnearbyint",
                        "ftrunc=INTRINSIC_TRUNC", "fround=INTRINSIC_ROUND", "froundeven=INTRINSIC_ROUNDEVEN",
                        "fsin", "fcos", "ftan", "fexp2", "fexp10", "flog2"], SDTFPUnaryOp>;
defm "" : GenericNodes<["fadd", "fmul", "fminnum_ieee", "fmaxnum_ieee"], SDTFPBinOp, [SDNPCommutative]>;
defm "" : GenericNodes<["fminnum", "fmaxnum", "fminimum", "fmaximum", "fminimumnum", "fmaximumnum"], SDTFPBinOp,
                       [SDNPCommutative, SDNPAssociative]>;
defm "" : GenericNodes<["fsub", "fdiv", "frem", "fpow"], SDTFPBinOp>;
defm "" : GenericNodes<["fma", "fmad"], SDTFPTernaryOp, [SDNPCommutative]>;
defm "" : GenericNodes<["fcopysign"], SDTypeProfile<1, 2, [SDTCisFP<0>, SDTCisSameAs<0, 1>, SDTCisFP<2>]>>;
defm "" : GenericNodes<["fpextend=FPEXT"], CastProfile<[SDTCisFP<0>, SDTCisFP<1>, SDTCisOpSmallerThanOp<1, 0>]>>;
defm "" : GenericNodes<["fpround=FPTRUNC"], CastProfile<[SDTCisFP<0>, SDTCisFP<1>, SDTCisOpSmallerThanOp<0, 1>]>>;
defm "" : GenericNodes<["sint_to_fp=SITOFP", "uint_to_fp=UITOFP"], SDTIntToFPOp>;
defm "" : GenericNodes<["fp_to_sint=FPTOSI", "fp_to_uint=FPTOUI", "fp_to_sint_sat_gi=FPTOSI_SAT",
                        "fp_to_uint_sat_gi=FPTOUI_SAT", "lround", "llround",
                        "lrint=INTRINSIC_LRINT", "llrint=INTRINSIC_LLRINT"], SDTFPToIntOp>;
defm "" : GenericNodes<["strict_fsqrt"], SDTFPUnaryOp, [SDNPHasChain]>;
defm "" : GenericNodes<["strict_fsub", "strict_fdiv"], SDTFPBinOp, [SDNPHasChain]>;
defm "" : GenericNodes<["strict_fadd", "strict_fmul"], SDTFPBinOp, [SDNPHasChain, SDNPCommutative]>;
defm "" : GenericNodes<["strict_fma"], SDTFPTernaryOp, [SDNPHasChain, SDNPCommutative]>;

// Comparisons and branches.
def setcc : SDNode<"ISD::SETCC", SDTypeProfile<1, 3, [SDTCisInt<0>, SDTCisSameAs<1, 2>, SDTCisVT<3, OtherVT>]>>;
let IfFloatingPoint = G_FCMP in def : GINodeEquiv<G_ICMP, setcc>;
defvar Choice = [SDTCisInt<1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>];
defm "" : GenericNodes<["select"], SDTypeProfile<1, 3, Choice>>;
defm "" : GenericNodes<["vselect=SELECT"], SDTypeProfile<1, 3, !listconcat(Choice, [SDTCisVec<0>, SDTCisSameNumEltsAs<0, 1>])>>;
defm "" : GenericNodes<["br"], SDTypeProfile<0, 1, [SDTCisVT<0, OtherVT>]>, [SDNPHasChain]>;
defm "" : GenericNodes<["brcond"], SDTypeProfile<0, 2, [SDTCisInt<0>, SDTCisVT<1, OtherVT>]>, [SDNPHasChain]>;
defm "" : GenericNodes<["trap", "debugtrap"], SDTNone, [SDNPHasChain, SDNPSideEffect]>;
defm "" : GenericNodes<["ubsantrap"], SDTypeProfile<0, 1, []>, [SDNPHasChain, SDNPSideEffect]>;
defm "" : GenericNodes<["readcyclecounter", "readsteadycounter"], SDTIntLeaf, [SDNPHasChain, SDNPSideEffect]>;

// Vectors.
defm "" : GenericNodes<["extractelt=EXTRACT_VECTOR_ELT"], SDTypeProfile<1, 2, [SDTCisEltOfVec<0, 1>, SDTCisPtrTy<2>]>>;
def vector_extract : SDNode<"ISD::EXTRACT_VECTOR_ELT", SDTypeProfile<1, 2, [SDTCisPtrTy<2>]>>;
defm "" : GenericNodes<["vector_insert=INSERT_VECTOR_ELT"], SDTypeProfile<1, 3, [SDTCisSameAs<0, 1>, SDTCisPtrTy<3>]>>;
defm "" : GenericNodes<["build_vector"], SDTypeProfile<1, -1, []>>;
defm "" : GenericNodes<["splat_vector"], SDTUnaryOp>;
defm "" : GenericNodes<["concat_vectors"], SDTypeProfile<1, 2, [SDTCisSubVecOfVec<1, 0>, SDTCisSameAs<1, 2>]>>;
defm "" : GenericNodes<["extract_subvector"], SDTypeProfile<1, 2, [SDTCisSubVecOfVec<0, 1>, SDTCisInt<2>]>>;
defm "" : GenericNodes<!foreach(op, ["add", "smin", "smax", "umin", "umax"], "vecreduce_"#op),
                       SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisVec<1>]>>;
defm "" : GenericNodes<!foreach(op, ["fadd", "fmin", "fmax", "fminimum", "fmaximum"], "vecreduce_"#op),
                       SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisVec<1>]>>;

// Memory. A plain node and an atomic one share each opcode.
defvar ReadsMemory = [SDNPHasChain, SDNPMemOperand, SDNPMayLoad];
defvar WritesMemory = [SDNPHasChain, SDNPMemOperand, SDNPMayStore];
defvar UpdatesMemory = !listconcat(ReadsMemory, [SDNPMayStore]);
def ld : SDNode<"ISD::LOAD", SDTLoad, ReadsMemory>;
def st : SDNode<"ISD::STORE", SDTStore, WritesMemory>;
def atomic_load : SDNode<"ISD::ATOMIC_LOAD", SDTLoad, ReadsMemory>;
def atomic_store : SDNode<"ISD::ATOMIC_STORE", SDTypeProfile<0, 2, [SDTCisInt<0>, SDTCisPtrTy<1>]>, WritesMemory>;
foreach atomic = [0, 1] in
let CheckMMOIsAtomic = atomic, CheckMMOIsNonAtomic = !not(atomic) in {
  let IfSignExtend = G_SEXTLOAD, IfZeroExtend = G_ZEXTLOAD in
  def : GINodeEquiv<G_LOAD, !if(atomic, atomic_load, ld)>;
  def : GINodeEquiv<G_STORE, !if(atomic, atomic_store, st)>;
}

defvar AtomicUpdates = ["add", "sub", "and", "nand", "or", "xor", "min", "max", "umin", "umax"];
defvar Exchange = [SDTCisInt<0>, SDTCisPtrTy<1>, SDTCisSameAs<0, 2>];
defm atomic_ : GenericNodes<!listconcat(["swap=ATOMICRMW_XCHG"], !foreach(op, AtomicUpdates, "load_"#op#"=ATOMICRMW_"#op)),
                            SDTypeProfile<1, 2, Exchange>, UpdatesMemory>;
defm atomic_ : GenericNodes<["cmp_swap=ATOMIC_CMPXCHG"], SDTypeProfile<1, 3, !listconcat(Exchange, [SDTCisSameAs<0, 3>])>,
                            UpdatesMemory>;
defm atomic_ : GenericNodes<["fence"], SDTypeProfile<0, 2, [SDTCisPtrTy<0>, SDTCisSameAs<0, 1>]>,
                            [SDNPHasChain, SDNPSideEffect]>;
defm "" : GenericNodes<["prefetch"],
    SDTypeProfile<0, 4, [SDTCisPtrTy<0>, SDTCisInt<1>, SDTCisSameAs<1, 2>, SDTCisSameAs<1, 3>]>, UpdatesMemory>;

// An intrinsic in a pattern becomes one of these, with its number as the first operand.
def intrinsic_wo_chain : SDNode<"ISD::INTRINSIC_WO_CHAIN", SDTypeProfile<1, -1, [SDTCisPtrTy<1>]>>;
def intrinsic_w_chain : SDNode<"ISD::INTRINSIC_W_CHAIN", SDTypeProfile<1, -1, [SDTCisPtrTy<1>]>, [SDNPHasChain]>;
def intrinsic_void : SDNode<"ISD::INTRINSIC_VOID", SDTypeProfile<0, -1, [SDTCisPtrTy<0>]>, [SDNPHasChain]>;
let IfConvergent = G_INTRINSIC_CONVERGENT in def : GINodeEquiv<G_INTRINSIC, intrinsic_wo_chain>;
let IfConvergent = G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS in
foreach call = [intrinsic_w_chain, intrinsic_void] in def : GINodeEquiv<G_INTRINSIC_W_SIDE_EFFECTS, call>;
