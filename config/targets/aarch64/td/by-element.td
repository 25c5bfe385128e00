// Products in which one factor is a lane of a long vector.

// The lane `$from` of `$b`. With elements of 16 bits, only the first 16 registers can be named.
class OneLane<SIMDShape shape> {
  defvar size = shape.ElementBits;
  SIMDShape Long = VectorOf<!div(128, size), !if(shape.Element.isFP, "f", "i"), size>.Shape;
  RegisterClass Regs = !if(!eq(size, 16), FPR128_lo, FPR128);
  Within Index = Below<!div(128, size)>.Imm;
  SDNode Splat = !cast<SDNode>("A64duplane"#size);
  dag Vector = (Long.Type Regs:$b);
  dag Operands = (ins Regs:$b, Index:$from);
}

// A splat of it. For a short vector, that may be a half of a long splat.
class Splats<SIMDShape shape, int half = 0> {
  defvar lane = OneLane<shape>;
  dag OfHalf = (shape.Type (extract_subvector (lane.Long.Type (lane.Splat lane.Vector, lane.Index:$from)), (i64 half)));
  dag Whole = (shape.Type (lane.Splat lane.Vector, lane.Index:$from));
  list<dag> All = !if(!eq(shape.Bits, 64), [Whole, OfHalf], [Whole]);
}

class ByLane<Shape result, dag operands, SIMDShape shape> : Inst<(outs result.Regs:$d), !con(operands, OneLane<shape>.Operands)>;
class TakesLane<dag tree, string name, dag operands, SIMDShape shape>
    : Pat<tree, !setdagop(!con(operands, (ins OneLane<shape>.Regs:$b, imm:$from)), Named<name#"_indexed">.Op)>;

foreach shape = !listconcat(Floats, FloatVectors) in {
  defvar name = shape.Integers;
  defvar lane = OneLane<shape>;
  defvar one = (ins shape.Regs:$a);
  defvar two = (ins shape.Regs:$c, shape.Regs:$a);
  defvar pick = !if(shape.Type.isVector, lane.Splat, vector_extract);
  // Lane 0 is already the scalar register, so it needs no extract.
  defvar index = !if(shape.Type.isVector, lane.Index, Within<i64, 1, !sub(lane.Long.Lanes, 1)>);
  defvar picked = (shape.Type (pick lane.Vector, index:$from));
  def FMUL#name#_indexed : ByLane<shape, one, shape>, Inexact<shape>;
  foreach op = ["FMLA", "FMLS"] in def ""#op#name#_indexed : ByLane<shape, two, shape>, Accumulates, Inexact<shape>;

  let Predicates = shape.Needs in {
    foreach factor = !if(shape.Type.isVector, Splats<shape>.All, [picked]) in
      def : TakesLane<(any_fmul shape.A, factor), "FMUL"#name, one, shape>;
    def : TakesLane<(any_fma shape.A, picked, shape.C), "FMLA"#name, two, shape>;
    foreach product = [(any_fma (fneg shape.A), picked, shape.C), (any_fma shape.A, (fneg picked), shape.C),
                       (any_fma shape.A, (shape.Type (pick (fneg lane.Vector), index:$from)), shape.C)] in
      def : TakesLane<product, "FMLS"#name, two, shape>;

    // A scalar is lane 0 of its register.
    if shape.Type.isVector then {
      defvar scalar = (shape.Element !if(!eq(shape.ElementBits, 16), FPR16_lo, shape.ElementRegs):$b);
      defvar splat = (shape.Type (A64dup scalar));
      defvar low = LowPart<shape.ElementBits>.Index;
      defvar inLow = (lane.Long.Type (SUBREG_TO_REG (i32 0), scalar, low));
      if !gt(shape.ElementBits, 16) then
        def : Pat<(any_fmul shape.A, splat), (Named<"FMUL"#name#"_indexed">.Op shape.A, InLowPart<lane.Long.Type, scalar, low>.Tree, 0)>;
      def : Pat<(any_fma shape.A, splat, shape.C), (Named<"FMLA"#name#"_indexed">.Op shape.C, shape.A, inLow, 0)>;
      foreach product = [(any_fma (fneg shape.A), splat, shape.C), (any_fma shape.A, (fneg splat), shape.C),
                         (any_fma shape.A, (shape.Type (A64dup (fneg scalar))), shape.C)] in
        def : Pat<product, (Named<"FMLS"#name#"_indexed">.Op shape.C, shape.A, inLow, 0)>;
    }
  }
}

let Predicates = [HasNEON] in
foreach shape = !listremove(VectorsUpTo32, ByteVectors) in {
  defvar name = shape.Suffix;
  defvar one = (ins shape.Regs:$a);
  def MUL#name#_indexed : ByLane<shape, one, shape>;
  foreach splat = Splats<shape>.All in def : TakesLane<(mul shape.A, splat), "MUL"#name, one, shape>;

  // Of a long vector, these take the upper half.
  defvar short = VectorOf<!div(64, shape.ElementBits), "i", shape.ElementBits>.Shape;
  defvar wide = VectorOf<short.Lanes, "i", !mul(shape.ElementBits, 2)>.Shape;
  defvar isShort = !eq(shape, short);
  defvar factor = !if(isShort, shape.A, (short.Type (!cast<ComplexPattern>("extract_high_"#shape.ElementBits) shape.A)));
  defvar two = (ins FPR128:$c, shape.Regs:$a);
  foreach op = [Operation<"S", A64smull>, Operation<"U", A64umull>] in {
    def ""#op.Name#MULL#name#_indexed : ByLane<wide, one, shape>;
    foreach sum = ["MLAL", "MLSL"] in def ""#op.Name#sum#name#_indexed : ByLane<wide, two, shape>, Accumulates;
    foreach splat = !if(isShort, Splats<short>.All, [Splats<short, short.Lanes>.OfHalf]) in {
      defvar product = (wide.Type (op.Node factor, splat));
      def : TakesLane<product, op.Name#"MULL"#name, one, shape>;
      def : TakesLane<(add wide.C, product), op.Name#"MLAL"#name, two, shape>;
      def : TakesLane<(sub wide.C, product), op.Name#"MLSL"#name, two, shape>;
    }
  }
}
