// What the instruction files share: base classes, shapes of values, and operands.

class Inst<dag results, dag operands> : Instruction {
  let Namespace = "AArch64";
  let Size = 4;
  let OutOperandList = results;
  let InOperandList = operands;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;
}

// A type, and the registers that hold it.
class Shape<ValueType type, RegisterClass registers, string suffix> {
  ValueType Type = type;
  RegisterClass Regs = registers;
  string Suffix = suffix; // In the names of opcodes.
  int Bits = type.Size;
  // Operands for patterns.
  dag A = (type registers:$a);
  dag B = (type registers:$b);
  dag C = (type registers:$c);
}

class GeneralShape<ValueType type, string suffix> : Shape<type, !cast<RegisterClass>("GPR"#type.Size), suffix> {
  RegisterClass OrStack = !cast<RegisterClass>("GPR"#type.Size#"sp");
  Register Zero = !cast<Register>(suffix#"ZR");
}
def Word : GeneralShape<i32, "W">;
def Doubleword : GeneralShape<i64, "X">;
defvar General = [Word, Doubleword];

class SizeLetter<int size> {
  string Letter = !cond(!eq(size, 8) : "b", !eq(size, 16) : "h", !eq(size, 32) : "s", !eq(size, 64) : "d", true : "q");
}

class SIMDShape<ValueType type, ValueType element, string suffix>
    : Shape<type, !cast<RegisterClass>("FPR"#type.Size), suffix>, SizeLetter<element.Size> {
  ValueType Element = element;
  int ElementBits = element.Size;
  int Lanes = type.nElem;
  RegisterClass ElementRegs = !cast<RegisterClass>("FPR"#element.Size);
  // The same bits as integers, and as bytes.
  string Integers = "v" # type.nElem # "i" # element.Size;
  string Bytes = "v" # !div(type.Size, 8) # "i8";
  list<Predicate> Needs = !listconcat(!if(type.isVector, [HasNEON], [HasFPARMv8]), !if(!eq(element, f16), [HasFullFP16], []));
}

foreach type = [f16, f32, f64] in def Scalar_#type : SIMDShape<type, type, !toupper(SizeLetter<type.Size>.Letter)>;
foreach type = [v8i8, v16i8, v4i16, v8i16, v2i32, v4i32, v1i64, v2i64, v4f16, v8f16, v2f32, v4f32, v2f64] in
  def Vector_#type : SIMDShape<type, type.ElementType, !cast<string>(type)>;

class VectorOf<int lanes, string kind, int size> { SIMDShape Shape = !cast<SIMDShape>("Vector_v"#lanes#kind#size); }
class LowPart<int size> { SubRegIndex Index = !cast<SubRegIndex>(SizeLetter<size>.Letter#"sub"); }

defvar Floats = [Scalar_f16, Scalar_f32, Scalar_f64];
defvar FloatVectors = [Vector_v4f16, Vector_v8f16, Vector_v2f32, Vector_v4f32, Vector_v2f64];
defvar ByteVectors = [Vector_v8i8, Vector_v16i8];
defvar ShortVectors = [Vector_v8i8, Vector_v4i16, Vector_v2i32];
defvar LongVectors = [Vector_v16i8, Vector_v8i16, Vector_v4i32, Vector_v2i64];
defvar VectorsUpTo32 = !listconcat(ShortVectors, !listremove(LongVectors, [Vector_v2i64]));
defvar IntegerVectors = !listconcat(ShortVectors, LongVectors);

// An instruction whose one result is `tree`. With `null_frag` in it, there is no pattern.
class Computes<Shape result, dag operands, dag tree = (null_frag)> : Inst<(outs result.Regs:$d), operands> {
  let Pattern = [(set (result.Type result.Regs:$d), tree)];
}
class Unary<Shape result, Shape source, SDPatternOperator op = null_frag>
    : Computes<result, (ins source.Regs:$a), (op source.A)>;
class Binary<Shape shape, SDPatternOperator op = null_frag>
    : Computes<shape, (ins shape.Regs:$a, shape.Regs:$b), (op shape.A, shape.B)>;

class Named<string name> { Instruction Op = !cast<Instruction>(name); }
class Either<bit test, SDPatternOperator yes, SDPatternOperator no> { SDPatternOperator Op = !if(test, yes, no); }

// Pieces of results.
class InLowPart<ValueType whole, dag part, SubRegIndex index> {
  dag Tree = (INSERT_SUBREG (whole (IMPLICIT_DEF)), part, index);
}
def Low32 : OutPatFrag<(ops node:$x), (i32 (EXTRACT_SUBREG $x, sub_32))>;
def AnyExtended : OutPatFrag<(ops node:$w), (INSERT_SUBREG (i64 (IMPLICIT_DEF)), $w, sub_32)>;
def ZeroExtended : OutPatFrag<(ops node:$w), (SUBREG_TO_REG (i64 0), $w, sub_32)>;

def target : Operand<OtherVT> { let OperandType = "OPERAND_PCREL"; }
def symbol : Operand<i64>;
let GIZeroRegister = WZR in def GPR32z : RegisterOperand<GPR32>;
let GIZeroRegister = XZR in def GPR64z : RegisterOperand<GPR64>;

class Within<ValueType type, int low, int high>
    : Operand<type>, ImmLeaf<type, "return Imm >= " # low # " && Imm <= " # high # ";">;
foreach high = [1, 3, 7, 15, 31, 63] in def imm0_#high : Within<i64, 0, high>;
foreach size = [8, 16, 32, 64] in {
  def LeftShift#size : Within<i32, 0, !sub(size, 1)>;
  def RightShift#size : Within<i32, 1, size>;
}
class Below<int limit> { Within Imm = !cast<Within>("imm0_"#!sub(limit, 1)); }
def i64imm_32bit : Within<i64, 0, 0xffffffff>;
def s64imm_32bit : Within<i64, -2147483648, 0x7fffffff>;

// Hooks do the work of these two, so they hold no C++.
multiclass Renderer<SDNode input, string hook> {
  // A transform with no code is never applied.
  def "" : SDNodeXForm<input, "return " # hook # "(N);">;
  def _hook : GICustomOperandRenderer<hook>, GISDNodeXFormEquiv<!cast<SDNodeXForm>(NAME)>;
}
multiclass Matcher<ValueType type, int parts, string hook, LLT holder> {
  def "" : ComplexPattern<type, parts, hook>;
  def _hook : GIComplexOperandMatcher<holder, hook>, GIComplexPatternEquiv<!cast<ComplexPattern>(NAME)>;
}

// An operand in two parts: a register or an immediate, and how it is shifted or extended.
multiclass Modified<Shape shape, DAGOperand first, string hook> {
  let MIOperandInfo = (ops first, i32imm) in def "" : Operand<shape.Type>, ComplexPattern<shape.Type, 2, hook>;
  def _hook : GIComplexOperandMatcher<!cast<LLT>("s"#shape.Bits), hook>, GIComplexPatternEquiv<!cast<ComplexPattern>(NAME)>;
}

foreach shape = General in {
  defvar size = shape.Bits;
  defm addsub_shifted_imm#size : Modified<shape, i32imm, "selectArithImmed">;
  defm neg_addsub_shifted_imm#size : Modified<shape, i32imm, "selectNegArithImmed">;
  defm arith_shifted_reg#size : Modified<shape, shape.Regs, "selectArithShiftedRegister">;
  defm logical_shifted_reg#size : Modified<shape, shape.Regs, "selectLogicalShiftedRegister">;
  defm arith_extended_reg#size : Modified<shape, GPR32, "selectArithExtendedRegister">;
  defm logical_imm#size#_XFORM : Renderer<imm, "renderLogicalImm"#size>;
  def logical_imm#size : Operand<shape.Type>,
      IntImmLeaf<shape.Type, "return AArch64_AM::isLogicalImmediate(Imm.getZExtValue(), " # size # ");",
                 !cast<SDNodeXForm>("logical_imm"#size#"_XFORM")>;
}
defm trunc_imm : Renderer<imm, "renderTruncImm">;

// The upper half of a long vector.
foreach half = ShortVectors in
  defm extract_high_#half.ElementBits : Matcher<half.Type, 1, "selectExtractHigh", !cast<LLT>("v"#half.Lanes#"s"#half.ElementBits)>;

class AnyOfTwo<SDPatternOperator first, SDPatternOperator second>
    : PatFrags<(ops node:$a, node:$b), [(first node:$a, node:$b), (second node:$a, node:$b)]>;
