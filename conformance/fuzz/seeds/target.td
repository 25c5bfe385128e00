let Namespace = "Toy" in {
  def low : SubRegIndex<32>;
  def high : SubRegIndex<32, 32>;
  foreach n = 0...3 in def W#n : Register<"w"#n>;
  let SubRegIndices = [low, high] in def D0 : RegisterWithSubRegs<"d0", [W0, W1]>;
  def V0 : Register<"v0">;
}
def GPR : RegisterClass<"Toy", [i32], 32, (sequence "W%u", 0, 3)>;
def Wide : RegisterClass<"Toy", [i64], 64, (add D0)>;
def VR : RegisterClass<"Toy", [v4i16, v2i32, v2f32], 64, (add V0)>;
def MainBank : RegisterBank<"main", [GPR, Wide]>;
def ToyInstructions : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstructions; }
class I<dag results, dag operands, list<dag> pattern = []> : Instruction {
  let Namespace = "Toy";
  let OutOperandList = results;
  let InOperandList = operands;
  let Pattern = pattern;
}
def UN : I<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (abs GPR:$a))]>;
def IMM : I<(outs GPR:$d), (ins GPR:$a, i32imm:$b)>;

def Even : RegisterClass<"Toy", [i32], 32, (decimate (trunc GPR, 3), 2)>;
def Odd : RegisterClass<"Toy", [i32], 32, (interleave (sub (rotl GPR, 1), W2), (and GPR, (shl Even, 1)))>;
def Pairs : RegisterClass<"Toy", [i64], 64, (add RegisterTuples<[low, high], [(add W2), (add W3)]>)>;
def Saved : CalleeSavedRegs<(add D0, W3)>;

def Base : SubtargetFeature<"base", "HasBase", "true", "">;
def More : SubtargetFeature<"more", "HasMore", "true", "", [Base]>;
def : ProcessorModel<"big", NoSchedModel, [More], [Base]>;
def Long : HwMode<"+more", []>;
def XLen : ValueTypeByHwMode<[DefaultMode, Long], [i32, i64]>;
let RegInfos = RegInfoByHwMode<[DefaultMode, Long], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]> in
def X : RegisterClass<"Toy", [XLen], 32, (add W0)>;
def NEG : I<(outs X:$d), (ins X:$a), [(set X:$d, (ineg (XLen X:$a)))]>;

def small : ImmLeaf<i32, [{ return Imm < 8; }]>;
def twice : SDNodeXForm<imm, [{ return N; }]>;
def : GICustomOperandRenderer<"renderTwice">, GISDNodeXFormEquiv<twice>;
def HasIt : Predicate<"true">;
let Predicates = [HasIt], AddedComplexity = 2 in
def : Pat<(add (mul GPR:$a, (i32 3)), small:$b), (IMM (UN $a), (twice imm:$b))>;

def either : PatFrags<(ops node:$x), [(ctpop node:$x), (bswap node:$x)]>;
def again : OutPatFrag<(ops node:$x), (UN (UN $x))>;
def : Pat<(either (xor GPR:$a, -1)), (again $a)>;
def : Pat<(i32 (trunc Wide:$a)), (EXTRACT_SUBREG Wide:$a, low)>;

def : Pat<(i64 (anyext GPR:$a)), (INSERT_SUBREG (i64 (IMPLICIT_DEF)), GPR:$a, low)>;
def : Pat<(i64 (zext GPR:$a)), (REG_SEQUENCE Wide, GPR:$a, low, (IMM W0, 0), high)>;
def : Pat<(i64 (sext GPR:$a)), (SUBREG_TO_REG (i64 0), (UN $a), low)>;
def : Pat<(v2i32 (bitconvert (v4i16 VR:$a))), (COPY_TO_REGCLASS VR:$a, VR)>;

def scaled : Operand<i32>, ComplexPattern<i32, 2, "selectScaled"> { let MIOperandInfo = (ops GPR, i32imm); }
def : GIComplexOperandMatcher<s32, "selectScaled">, GIComplexPatternEquiv<scaled>;
def LOAD : I<(outs GPR:$d), (ins scaled:$at), [(set GPR:$d, (zextloadi8 scaled:$at))]>;
def STORE : I<(outs), (ins GPR:$v, GPR:$at), [(store GPR:$v, GPR:$at)]>;
def : Pat<(load (scaled GPR:$a, i32imm:$b)), (IMM $a, $b)>;

def int_toy : Intrinsic<[llvm_anyint_ty], [LLVMMatchType<0>, llvm_i32_ty], [IntrNoMem, ImmArg<ArgIndex<1>>]>;
def high_mul : SDNode<"Toy::N", SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisVT<2, i32>]>, [SDNPCommutative]>;
def : GINodeEquiv<G_SMULH, high_mul>;
def always : OperandWithDefaultOps<i32, (ops (i32 14))>;
let Constraints = "$d = $a,@earlyclobber $e", Defs = [W3] in
def TIED : I<(outs GPR:$d, GPR:$e), (ins GPR:$a, always:$p)>;
def : Pat<(int_toy (high_mul GPR:$a, W0), timm:$b), (IMM (TIED $a), $b)>;
