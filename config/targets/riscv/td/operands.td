// What the instruction files share: base classes and operands.

class Inst<dag results, dag operands> : Instruction {
  let Namespace = "RISCV";
  let Size = 4;
  let OutOperandList = results;
  let InOperandList = operands;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;
}
class Named<string name> { Instruction Op = !cast<Instruction>(name); }
class Either<bit test, SDPatternOperator yes, SDPatternOperator no> { SDPatternOperator Op = !if(test, yes, no); }

// Operands for patterns: whole general registers.
defvar A = (XLenVT GPR:$a);
defvar B = (XLenVT GPR:$b);
defvar Zero = (XLenVT X0);
// A pattern becomes a rule in each hardware mode that its types allow. This allows only the mode of that width.
class OfWidth<ValueType width, dag value> { dag Tree = (width (XLenVT value)); }

// An instruction whose one result is `tree`. With `null_frag` in it, there is no pattern.
class Computes<dag operands, dag tree = (null_frag)> : Inst<(outs GPR:$d), operands> {
  let Pattern = [(set (XLenVT GPR:$d), tree)];
}
class Unary<SDPatternOperator op = null_frag> : Computes<(ins GPR:$a), (op A)>;
class Binary<SDPatternOperator op = null_frag> : Computes<(ins GPR:$a, GPR:$b), (op A, B)>;

// The hook does the work, so the transform holds no C++.
multiclass Renderer<SDNode input, string hook = "render"#NAME> {
  def "" : SDNodeXForm<input, [{}]>;
  def _hook : GICustomOperandRenderer<hook>, GISDNodeXFormEquiv<!cast<SDNodeXForm>(NAME)>;
}
foreach name = ["NegImm", "ImmPlus1", "ImmSubFromXLen", "ImmSubFrom32", "AddiPairImmSmall", "AddiPairImmLarge",
                "TrailingZeros", "XLenSubTrailingOnes"] in
  defm ""#name : Renderer<imm, "render"#name>;
defm to_tframeindex : Renderer<frameindex, "renderFrameIndex">;

multiclass Matcher<ValueType type, string hook, int parts = 1, int rank = -1> {
  def "" : ComplexPattern<type, parts, hook, [], [], rank>;
  def _hook : GIComplexOperandMatcher<!if(!eq(type, i64), s64, s32), hook>, GIComplexPatternEquiv<!cast<ComplexPattern>(NAME)>;
}
defm AddrRegImm : Matcher<iPTR, "selectAddrRegImm", 2>;
defm shiftMaskXLen : Matcher<XLenVT, "selectShiftMaskXLen", rank = 0>;
defm shiftMask32 : Matcher<i64, "selectShiftMask32", rank = 0>;
defm sexti32 : Matcher<i64, "selectSExtBits<32>">;
defm zexti32 : Matcher<i64, "selectZExtBits<32>">;
foreach size = [8, 16] in defm zexti#size : Matcher<XLenVT, "selectZExtBits<"#size#">">;
defm VLOp : Matcher<XLenVT, "renderVLOp">;

class Constant<code condition> : Operand<XLenVT>, ImmLeaf<XLenVT, "return " # condition # ";">;
// The verifier reads the range from the type's name.
let OperandType = "OPERAND_SIMM12" in def simm12 : Constant<"isInt<12>(Imm)">;
let OperandType = "OPERAND_UIMM5" in def uimm5 : Constant<"isUInt<5>(Imm)">;
def uimm5nonzero : Constant<"Imm != 0 && isUInt<5>(Imm)">;
let OperandType = "OPERAND_UIMMLOG2XLEN" in
def uimmlog2xlen : Constant<"Imm >= 0 && Imm < (Subtarget->is64Bit() ? 64 : 32)">;
def uimmlog2xlennonzero : Constant<"Imm > 0 && Imm < (Subtarget->is64Bit() ? 64 : 32)">;
foreach type = ["uimm4", "uimm12", "uimm20", "frmarg", "cond_code"] in
  def ""#type : Operand<XLenVT> { let OperandType = "OPERAND_" # !toupper(type); }
def ixlenimm : Operand<XLenVT>;
def target : Operand<OtherVT> { let OperandType = "OPERAND_PCREL"; }

class WithImmediate<SDPatternOperator op = null_frag, Constant kind = simm12> : Computes<(ins GPR:$a, kind:$n), (op A, kind:$n)>;
class Shift<SDPatternOperator op, ComplexPattern amount> : Computes<(ins GPR:$a, GPR:$b), (op A, (amount B))>;

// No user reads more than the low 32 bits of the result.
class LowWordOf<SDPatternOperator op> : PatFrag<(ops node:$a, node:$b), (i64 (op node:$a, node:$b)), [{ return false; }]> {
  let GISelPredicateCode = "return hasAllWUsers(MI);";
}
class UsedOnce<SDPatternOperator op> : PatFrag<(ops node:$a, node:$b), (op node:$a, node:$b)> { let HasOneUse = true; }
class OnceOnly<SDPatternOperator op> : PatFrag<(ops node:$a), (op node:$a)> { let HasOneUse = true; }
class ConstantUsedOnce<code condition> : PatLeaf<(XLenVT Constant<condition>)> { let HasOneUse = true; }
