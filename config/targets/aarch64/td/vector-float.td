// Floating-point arithmetic on vectors.

foreach shape = FloatVectors in {
  defvar name = shape.Suffix;
  defvar integers = !cast<SIMDShape>("Vector_"#shape.Integers);
  defvar scalar = !cast<SIMDShape>("Scalar_"#shape.Element);
  defvar one = (ins shape.Regs:$a);
  defvar two = (ins shape.Regs:$a, shape.Regs:$b);
  defvar three = !con((ins shape.Regs:$c), two);

  foreach op = FloatUnary in def ""#op.Name#name : Unary<shape, shape, op.Node>, Inexact<shape>;
  foreach op = FloatBinary in def ""#op.Name#name : Binary<shape, op.Node>, Inexact<shape>;
  foreach op = ["frecpe", "frsqrte"] in def !toupper(op)#name : Unary<shape, shape, Neon<op>.Op>, Inexact<shape>;
  foreach op = ["faddp", "fmulx", "frecps", "frsqrts"] in def !toupper(op)#name : Binary<shape, Neon<op>.Op>, Inexact<shape>;
  foreach op = FloatToInteger in def FCVTZ#op.Name#name : Unary<integers, shape, op.Node>, Inexact<shape>;
  foreach op = IntegerToFloat in def ""#op.Name#CVTF#name : Unary<shape, integers, op.Node>, Inexact<shape>;
  def FABD#name : Computes<shape, two, (fabs (fsub shape.A, shape.B))>, Inexact<shape>;
  def FMLA#name : Computes<shape, three, (any_fma shape.B, shape.A, shape.C)>, Accumulates, Inexact<shape>;
  def FMLS#name : Computes<shape, three, (any_fma shape.A, (fneg shape.B), shape.C)>, Accumulates, Inexact<shape>;

  foreach relation = ["eq", "ge", "gt"] in {
    defvar compare = !cast<SDNode>("A64fcm"#relation);
    defvar spelling = !toupper(relation);
    def FCM#spelling#name : Computes<integers, two, (compare shape.A, shape.B)>, Inexact<shape>;
    def FCM#spelling#shape.Integers#rz : Computes<integers, one, (compare shape.A, immAllZerosV)>, Inexact<shape>;
    if !ne(relation, "eq") then {
      def FCM#!subst("G", "L", spelling)#shape.Integers#rz : Computes<integers, one, (compare immAllZerosV, shape.A)>, Inexact<shape>;
      def FAC#spelling#name : Computes<integers, two, (compare (fabs shape.A), (fabs shape.B))>, Inexact<shape>;
    }
  }

  let Predicates = shape.Needs in {
    foreach op = FloatSigns in def ""#op.Name#name : Unary<shape, shape, op.Node>;
    def FMOV#name#_ns : Computes<shape, (ins i32imm:$value)>;
    def : Pat<(Pairwise<fadd, shape> shape.A, shape.B), (Named<"FADDP"#name>.Op shape.A, shape.B)>;
    def : Pat<(fcanonicalize shape.A), (Named<"FMINNM"#name>.Op shape.A, shape.A)>;
  }

  // Two lanes are reduced by a pairwise opcode, and more by an across-lanes one.
  foreach op = [Operation<"FMIN", vecreduce_fminimum>, Operation<"FMAX", vecreduce_fmaximum>,
                Operation<"FMINNM", vecreduce_fmin>, Operation<"FMAXNM", vecreduce_fmax>] in
    def op.Name # !if(!eq(shape.Lanes, 2), "P"#shape.Integers#"p", "V"#shape.Integers#"v") : Unary<scalar, shape, op.Node>, Inexact<shape>;
}

def FADDPv2i16p : Unary<Scalar_f16, Vector_v4f16>, Inexact<Vector_v4f16>;
def FADDPv2i32p : Unary<Scalar_f32, Vector_v2f32, vecreduce_fadd>, Inexact<Vector_v2f32>;
def FADDPv2i64p : Unary<Scalar_f64, Vector_v2f64, vecreduce_fadd>, Inexact<Vector_v2f64>;
def : Pat<(f32 (vecreduce_fadd Vector_v4f32.A)), (FADDPv2i32p (EXTRACT_SUBREG (FADDPv4f32 FPR128:$a, FPR128:$a), dsub))>;
let Predicates = [HasFullFP16] in {
  def : Pat<(f16 (vecreduce_fadd Vector_v4f16.A)), (FADDPv2i16p (FADDPv4f16 FPR64:$a, FPR64:$a))>;
  def : Pat<(f16 (vecreduce_fadd Vector_v8f16.A)),
            (FADDPv2i16p (EXTRACT_SUBREG (FADDPv8f16 (FADDPv8f16 FPR128:$a, FPR128:$a), FPR128:$a), dsub))>;
}
def sum_of_first_two : PatFrag<(ops node:$v), (any_fadd (vector_extract node:$v, (i64 0)), (vector_extract node:$v, (i64 1)))>;
def : Pat<(f64 (sum_of_first_two Vector_v2f64.A)), (FADDPv2i64p FPR128:$a)>;
def : Pat<(f32 (sum_of_first_two Vector_v2f32.A)), (FADDPv2i32p FPR64:$a)>;
let Predicates = [HasFullFP16] in
def : Pat<(f16 (sum_of_first_two Vector_v8f16.A)), (FADDPv2i16p (EXTRACT_SUBREG FPR128:$a, dsub))>;
def : Pat<(f32 (sum_of_first_two Vector_v4f32.A)), (FADDPv2i32p (EXTRACT_SUBREG FPR128:$a, dsub))>;

foreach short = [Vector_v4f16, Vector_v2f32] in
  defm extract_high_#short.Element : Matcher<short.Type, 1, "selectExtractHigh", !cast<LLT>("v"#short.Lanes#"s"#short.ElementBits)>;
foreach short = [Vector_v4f16, Vector_v2f32] in {
  defvar wide = VectorOf<short.Lanes, "f", !mul(short.ElementBits, 2)>.Shape;
  defvar long = VectorOf<!mul(short.Lanes, 2), "f", short.ElementBits>.Shape;
  def FCVTL#short.Integers : Unary<wide, short, fpextend>, Inexact<wide>;
  def FCVTN#short.Integers : Unary<short, wide, fpround>, Inexact<wide>;
  def FCVTL#long.Integers
      : Computes<wide, (ins FPR128:$a), (fpextend (short.Type (!cast<ComplexPattern>("extract_high_"#short.Element) long.A)))>, Inexact<wide>;
  def FCVTN#long.Integers : Computes<long, (ins FPR128:$c, FPR128:$a)>, Accumulates, Inexact<wide>;
  def : Pat<(long.Type (concat_vectors short.C, (fpround wide.A))),
            (Named<"FCVTN"#long.Integers>.Op InLowPart<long.Type, short.C, dsub>.Tree, FPR128:$a)>;
}
