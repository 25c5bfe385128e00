// Moving lanes about: permutations, splats, inserts, extracts, constants and casts.

class IntoLong<SIMDShape shape, dag value, int size> {
  dag Tree = InLowPart<VectorOf<!div(128, shape.ElementBits), "i", shape.ElementBits>.Shape.Type, value, LowPart<size>.Index>.Tree;
}

class AsLong<SIMDShape shape, dag value> {
  dag Tree = !if(!eq(shape.Bits, 128), value,
                 (VectorOf<!div(128, shape.ElementBits), "i", shape.ElementBits>.Shape.Type (SUBREG_TO_REG (i64 0), value, dsub)));
}

let Predicates = [HasNEON] in {
  foreach group = [16, 32, 64] in {
    defm REV#group : VectorUnary<!cast<SDNode>("A64rev"#group), !filter(shape, IntegerVectors, !lt(shape.ElementBits, group))>;
    foreach shape = !filter(each, IntegerVectors, !eq(each.ElementBits, group)) in
      def : Pat<(bswap shape.A), (Named<"REV"#group#shape.Bytes>.Op shape.A)>;
  }
  foreach shape = ByteVectors in {
    def EXT#shape.Suffix : Computes<shape, (ins shape.Regs:$a, shape.Regs:$b, i32imm:$bytes)>;
    foreach count = 1...4 in {
      defvar tables = [FPR128, QQ, QQQ, QQQQ][!sub(count, 1)];
      defvar name = shape.Suffix # ["One", "Two", "Three", "Four"][!sub(count, 1)];
      def TBL#name : Computes<shape, (ins tables:$a, shape.Regs:$b)>;
      def TBX#name : Computes<shape, (ins shape.Regs:$c, tables:$a, shape.Regs:$b)>, Accumulates;
    }
    def : Pat<(shape.Type (int_aarch64_neon_tbl1 Vector_v16i8.A, shape.B)), (Named<"TBL"#shape.Suffix#"One">.Op FPR128:$a, shape.B)>;
    def : Pat<(shape.Type (int_aarch64_neon_tbx1 shape.C, Vector_v16i8.A, shape.B)),
              (Named<"TBX"#shape.Suffix#"One">.Op shape.C, FPR128:$a, shape.B)>;
  }

  // The widest lanes come first, as the others use their opcodes.
  foreach long = LongVectors[3...0] in {
    defvar size = long.ElementBits;
    defvar lane = Below<long.Lanes>.Imm;
    defvar general = !if(!eq(size, 64), Doubleword, Word);
    defvar element = Shape<long.Element, long.ElementRegs, "">;
    defvar picked = (vector_extract long.A, lane:$from);
    defvar pick = (ins FPR128:$a, lane:$from);

    def UMOVvi#size : Computes<general, pick, picked>;
    def DUPi#size : Computes<element, pick>;
    def INSvi#size#gpr : Computes<long, (ins FPR128:$c, lane:$to, general.Regs:$b), (vector_insert long.C, general.B, lane:$to)>,
                         Accumulates;
    def INSvi#size#"lane" : Computes<long, !con((ins FPR128:$c, lane:$to), pick), (vector_insert long.C, (general.Type picked), lane:$to)>,
                          Accumulates;
    if !gt(size, 8) then {
      defvar floats = VectorOf<long.Lanes, "f", size>.Shape;
      def : Pat<(floats.Element (vector_extract floats.A, (i64 0))), (floats.Element (EXTRACT_SUBREG FPR128:$a, LowPart<size>.Index))>;
      def : Pat<(floats.Element (vector_extract floats.A, lane:$from)), (Named<"DUPi"#size>.Op FPR128:$a, lane:$from)>;
    }
    if !ge(size, 32) then
      def UMOVvi#size#_idx0 : Computes<general, (ins FPR128:$a, i64imm:$from)>;
    foreach wide = !filter(each, General, !gt(each.Bits, size)) in def SMOVvi#size#to#wide.Bits : Computes<wide, pick>;
    if !eq(size, 32) then {
      def : Pat<(i64 (sext (i32 picked))), (Named<"SMOVvi"#size#"to64">.Op FPR128:$a, lane:$from)>;
    } else if !lt(size, 32) then {
      defvar mask = !sub(!shl(1, size), 1);
      defvar unsigned = (Named<"UMOVvi"#size>.Op FPR128:$a, lane:$from);
      def : Pat<(and (i32 picked), mask), unsigned>;
      def : Pat<(i64 (and (anyext (i32 picked)), mask)), (ZeroExtended (i32 unsigned))>;
      def : Pat<(sext_inreg (i32 picked), long.Element), (Named<"SMOVvi"#size#"to32">.Op FPR128:$a, lane:$from)>;
      def : Pat<(sext_inreg (i64 (anyext (i32 picked))), long.Element), (Named<"SMOVvi"#size#"to64">.Op FPR128:$a, lane:$from)>;
    }
    if !ge(size, 32) then
    foreach op = IntegerToFloat in
      def : Pat<(!cast<ValueType>("f"#size) (op.Node (long.Element (vector_extract long.A, (i64 0))))),
                (Named<op.Name#"CVTFv1i"#size>.Op (EXTRACT_SUBREG FPR128:$a, LowPart<size>.Index))>;

    foreach shape = !filter(each, IntegerVectors, !eq(each.ElementBits, size)) in {
      defvar splat = Named<"DUP"#shape.Suffix#"lane">.Op;
      defvar fromScalar = IntoLong<shape, element.B, size>.Tree;
      def DUP#shape.Suffix#gpr : Unary<shape, general, A64dup>;
      def DUP#shape.Suffix#"lane" : Computes<shape, pick, (!cast<SDNode>("A64duplane"#size) long.A, lane:$from)>;
      def : Pat<(shape.Type (A64dup element.B)), (splat fromScalar, (i64 0))>;
      def : Pat<(A64ext shape.A, shape.B, (i32 imm:$bytes)), (Named<"EXT"#shape.Bytes>.Op shape.A, shape.B, imm:$bytes)>;

      defvar fromLane = Named<"INSvi"#size#"lane">.Op;
      foreach held = !if(!lt(size, 32), [long.Element, i32], [long.Element]) in
      foreach source = !filter(each, IntegerVectors, !eq(each.ElementBits, size)) in {
        defvar moved = (fromLane AsLong<shape, shape.C>.Tree, imm:$to, AsLong<source, source.A>.Tree, imm:$from);
        def : Pat<(vector_insert shape.C, (held (vector_extract source.A, (i64 imm:$from))), (i64 imm:$to)),
                  !if(!eq(shape, long), moved, (shape.Type (EXTRACT_SUBREG moved, dsub)))>;
      }
      if !eq(shape, long) then {
        def : Pat<(vector_insert long.C, element.B, lane:$to), (fromLane FPR128:$c, lane:$to, fromScalar, (i64 0))>;
      } else {
        // A short vector is changed as the low half of a long one.
        defvar whole = IntoLong<shape, shape.C, 64>.Tree;
        defvar shortLane = !if(!eq(size, 16), imm0_3, lane);
        def : Pat<(vector_insert shape.C, element.B, shortLane:$to),
                  (shape.Type (EXTRACT_SUBREG (fromLane whole, shortLane:$to, fromScalar, (i64 0)), dsub))>;
        def : Pat<(vector_insert shape.C, Word.B, lane:$to),
                  (shape.Type (EXTRACT_SUBREG (Named<"INSvi"#size#"gpr">.Op whole, lane:$to, GPR32:$b), dsub))>;
        def : Pat<(long.Type (concat_vectors shape.C, (undef))), whole>;
        def : Pat<(long.Type (concat_vectors shape.C, immAllZerosV)), (SUBREG_TO_REG (i64 0), (shape.Type (FMOVDr FPR64:$c)), dsub)>;
        def : Pat<(long.Type (concat_vectors shape.C, shape.B)), (Named<"INSvi"#!mul(size, shape.Lanes)#"lane">.Op whole, 1, IntoLong<shape, shape.B, 64>.Tree, 0)>;
        def : Pat<(shape.Type (extract_subvector long.A, (i64 0))), (shape.Type (EXTRACT_SUBREG FPR128:$a, dsub))>;
        def : Pat<(shape.Type (extract_subvector long.A, (i64 shape.Lanes))),
                  (shape.Type (EXTRACT_SUBREG (EXTv16i8 FPR128:$a, FPR128:$a, 8), dsub))>;
      }
      if !lt(size, 32) then
        def : Pat<(shape.Type (vector_insert (undef), Word.B, (i64 0))),
                  (SUBREG_TO_REG (i32 0), (f32 (COPY_TO_REGCLASS GPR32:$b, FPR32)), ssub)>;
      foreach scalar = !cond(!eq(size, 8) : []<Shape>, !eq(size, 16) : [element], true : [general, element]) in
        def : Pat<(shape.Type (vector_insert (undef), scalar.B, (i64 0))), InLowPart<shape.Type, scalar.B, LowPart<size>.Index>.Tree>;
    }
  }
}

// Hooks make constants from these.
foreach shape = !listremove(VectorsUpTo32, ByteVectors) in {
  defvar shifted = (ins i32imm:$value, i32imm:$shift);
  foreach name = ["MOVI", "MVNI"] in {
    def ""#name#shape.Suffix : Computes<shape, shifted>;
    if !eq(shape.ElementBits, 32) then def ""#name#v#shape.Lanes#s_msl : Computes<shape, shifted>;
  }
  foreach name = ["BIC", "ORR"] in def ""#name#shape.Suffix : Computes<shape, !con((ins shape.Regs:$c), shifted)>, Accumulates;
}
foreach shape = [Vector_v8i8, Vector_v16i8, Vector_v2i64] in
  def MOVIv#shape.Lanes#shape.Letter#_ns : Computes<shape, (ins i32imm:$value)>;
// Without instructions for halves, their sign bits are changed as integers.
let Predicates = [HasNEON] in
foreach shape = [Vector_v4f16, Vector_v8f16] in {
  defvar signs = (shape.Type (Named<"MOVI"#shape.Integers>.Op (i32 0x80), (i32 8)));
  def : Pat<(fabs shape.A), (Named<"BIC"#shape.Integers>.Op shape.A, (i32 0x80), (i32 8))>;
  def : Pat<(fneg shape.A), (Named<"EOR"#shape.Bytes>.Op shape.A, signs)>;
}
def MOVID : Computes<Scalar_f64, (ins i32imm:$value)>;

// A float whose bits are one byte at the top.
defm fpimm32SIMDModImmType4XForm : Renderer<fpimm, "renderFPImm32SIMDModImmType4">;
def fpimm_top_byte : FPImmLeaf<f32, [{
  uint64_t Bits = Imm.bitcastToAPInt().getZExtValue();
  return Bits != 0 && (Bits & 0xffffff) == 0;
}], fpimm32SIMDModImmType4XForm>;
let Predicates = [HasNEON], AddedComplexity = -1 in
def : Pat<(f32 fpimm_top_byte:$value), (f32 (EXTRACT_SUBREG (MOVIv2i32 (fpimm32SIMDModImmType4XForm f32:$value), (i32 24)), ssub))>;

// A little-endian bitcast moves no bits. A big-endian one reverses the small lanes within each large one.
multiclass Casts<list<SIMDShape> shapes> {
  foreach from = shapes in
  foreach to = !filter(each, shapes, !ne(each, from)) in {
    defvar small = !if(!lt(from.ElementBits, to.ElementBits), from, to);
    defvar large = !if(!eq(small, from), to, from);
    let Predicates = [IsLE] in def : Pat<(to.Type (bitconvert from.A)), (to.Type from.Regs:$a)>;
    if !le(large.ElementBits, 64) then
      let Predicates = [IsBE] in
      def : Pat<(to.Type (bitconvert from.A)), (Named<"REV"#large.ElementBits#small.Suffix>.Op from.Regs:$a)>;
  }
}
def Scalar_f128 : SIMDShape<f128, f128, "Q">;
defm : Casts<!listconcat(ShortVectors, [Scalar_f64])>;
defm : Casts<!listconcat(LongVectors, [Scalar_f128])>;
// The move of a word clears the rest of the register.
let Predicates = [IsLE] in
def : Pat<(v8i8 (bitconvert (i64 (zext GPR32:$a)))), (SUBREG_TO_REG (i32 0), (f32 (FMOVWSr GPR32:$a)), ssub)>;
foreach shape = ShortVectors in {
  defvar reverse = Named<"REV64"#shape.Suffix>.Op;
  let Predicates = [IsLE] in {
    def : Pat<(shape.Type (bitconvert GPR64:$a)), (COPY_TO_REGCLASS GPR64:$a, FPR64)>;
    def : Pat<(i64 (bitconvert shape.A)), (COPY_TO_REGCLASS FPR64:$a, GPR64)>;
  }
  let Predicates = [IsBE] in {
    def : Pat<(shape.Type (bitconvert GPR64:$a)), (reverse (COPY_TO_REGCLASS GPR64:$a, FPR64))>;
    let AddedComplexity = 1 in
    def : Pat<(i64 (bitconvert shape.A)), (reverse (COPY_TO_REGCLASS FPR64:$a, GPR64))>;
  }
}
