// Scalar floating point.

// FNMADD negates the terms and not the sum, so a sum of zero keeps its sign.
def fneg_nsz : PatFrag<(ops node:$a), (fneg node:$a), [{ return false; }]> {
  let GISelPredicateCode = "return MI.getFlag(MachineInstr::FmNsz);";
}

// Reads FPCR, and may raise a floating-point exception.
class Inexact<SIMDShape shape> {
  list<Register> Uses = [FPCR];
  bit mayRaiseFPException = true;
  list<Predicate> Predicates = shape.Needs;
}

// Operations that scalars and vectors share, each by the name of its opcode.
class Operation<string name, SDPatternOperator op> {
  string Name = name;
  SDPatternOperator Node = op;
}
defvar FloatRounding = [Operation<"P", fceil>, Operation<"M", ffloor>, Operation<"A", fround>, Operation<"Z", ftrunc>];
defvar FloatUnary = !listconcat(
    !foreach(mode, FloatRounding, Operation<"FRINT"#mode.Name, mode.Node>),
    [Operation<"FRINTN", froundeven>, Operation<"FRINTX", frint>, Operation<"FRINTI", fnearbyint>, Operation<"FSQRT", any_fsqrt>]);
defvar FloatSigns = [Operation<"FNEG", fneg>, Operation<"FABS", fabs>];
defvar FloatBinary = [
  Operation<"FADD", any_fadd>, Operation<"FSUB", any_fsub>, Operation<"FMUL", any_fmul>, Operation<"FDIV", any_fdiv>,
  Operation<"FMIN", fminimum>, Operation<"FMAX", fmaximum>,
  Operation<"FMINNM", AnyOfTwo<fminnum, fminnum_ieee>>, Operation<"FMAXNM", AnyOfTwo<fmaxnum, fmaxnum_ieee>>];
class AnyOfUnary<SDPatternOperator first, SDPatternOperator second> : PatFrags<(ops node:$a), [(first node:$a), (second node:$a)]>;
defvar FloatToInteger = [Operation<"S", AnyOfUnary<fp_to_sint, fp_to_sint_sat_gi>>,
                         Operation<"U", AnyOfUnary<fp_to_uint, fp_to_uint_sat_gi>>];
defvar IntegerToFloat = [Operation<"S", sint_to_fp>, Operation<"U", uint_to_fp>];

// Stable test names hash this code, so rewording it renames stored tests.
defvar IsPositiveZero = [{ return Imm.isExactlyValue(+0.0); }];
def fpimm0 : FPImmLeaf<fAny, IsPositiveZero>;

foreach shape = Floats in {
  defvar size = shape.Suffix;
  defvar two = (ins shape.Regs:$a, shape.Regs:$b);
  defvar three = !con(two, (ins shape.Regs:$c));

  foreach op = FloatUnary in def ""#op.Name#size#r : Unary<shape, shape, op.Node>, Inexact<shape>;
  foreach op = FloatBinary in def ""#op.Name#size#rr : Binary<shape, op.Node>, Inexact<shape>;
  def FNMUL#size#rr : Computes<shape, two, (fneg (any_fmul shape.A, shape.B))>, Inexact<shape>;
  def FMADD#size#rrr : Computes<shape, three, (any_fma shape.A, shape.B, shape.C)>, Inexact<shape>;
  def FMSUB#size#rrr : Computes<shape, three, (any_fma shape.A, (fneg shape.B), shape.C)>, Inexact<shape>;
  def FNMADD#size#rrr : Computes<shape, three, (fneg_nsz (any_fma shape.A, shape.B, shape.C))>, Inexact<shape>;
  def FNMSUB#size#rrr : Computes<shape, three, (any_fma shape.A, shape.B, (fneg shape.C))>, Inexact<shape>;
  def FABD#shape.Bits : Computes<shape, two, (fabs (fsub shape.A, shape.B))>, Inexact<shape>;

  defm fpimm#shape.Bits#XForm : Renderer<fpimm, "renderFPImm"#shape.Bits>;
  def fpimm#shape.Bits : Operand<shape.Type>,
      FPImmLeaf<shape.Type, "return AArch64_AM::getFP" # shape.Bits # "Imm(Imm) != -1;",
                !cast<SDNodeXForm>("fpimm"#shape.Bits#"XForm")>;
  defvar constant = !cast<Operand>("fpimm"#shape.Bits);
  let Predicates = [HasFPARMv8] in def FMOV#size#"0" : Computes<shape, (ins), (shape.Type fpimm0)>;

  let Predicates = shape.Needs in {
    foreach op = FloatSigns in def ""#op.Name#size#r : Unary<shape, shape, op.Node>;
    def FMOV#size#r : Unary<shape, shape>;
    def FMOV#size#i : Computes<shape, (ins constant:$value), (shape.Type constant:$value)>;
    let Uses = [NZCV] in def FCSEL#size#rrr : Computes<shape, !con(two, (ins i32imm:$condition))>;

    def : Pat<(fmul (fneg shape.A), shape.B), (Named<"FNMUL"#size#"rr">.Op shape.A, shape.B)>;
    def : Pat<(fma (fneg shape.A), shape.B, shape.C), (Named<"FMSUB"#size#"rrr">.Op shape.A, shape.B, shape.C)>;
    def : Pat<(fma (fneg shape.A), shape.B, (fneg shape.C)), (Named<"FNMADD"#size#"rrr">.Op shape.A, shape.B, shape.C)>;
    def : Pat<(fcanonicalize shape.A), (Named<"FMINNM"#size#"rr">.Op shape.A, shape.A)>;
  }

  let Defs = [NZCV] in
  foreach signals = ["", "E"] in {
    def FCMP#signals#size#rr : Inst<(outs), two>, Inexact<shape>;
    def FCMP#signals#size#ri : Inst<(outs), (ins shape.Regs:$a)>, Inexact<shape>;
    let Uses = [NZCV] in
    def FCCMP#signals#size#rr : Inst<(outs), !con(two, (ins i32imm:$flags, i32imm:$condition))>, Inexact<shape>;
  }

  // Conversions between halves and wider floats need no more than the base features.
  foreach from = !filter(each, Floats, !ne(each, shape)) in
    def FCVT#size#from.Suffix#r : Unary<shape, from, !if(!lt(from.Bits, shape.Bits), fpextend, fpround)>, Inexact<Scalar_f32>;

  foreach integer = General in {
    defvar both = integer.Suffix # size;
    if !or(!eq(shape.Bits, 16), !eq(shape.Bits, integer.Bits)) then {
      def FMOV#both#r : Unary<shape, integer>;
      def FMOV#size#integer.Suffix#r : Unary<integer, shape>;
    }
    foreach op = IntegerToFloat in def ""#op.Name#CVTFU#both#ri : Unary<shape, integer, op.Node>, Inexact<shape>;
    foreach op = FloatToInteger in
    foreach mode = FloatRounding in {
      defvar name = "FCVT" # mode.Name # op.Name # "U" # both # "r";
      def ""#name : Unary<integer, shape, !if(!eq(mode.Name, "Z"), op.Node, null_frag)>, Inexact<shape>;
      if !ne(shape.Bits, 16) then
        def : Pat<(integer.Type (Either<!eq(op.Name, "S"), fp_to_sint, fp_to_uint>.Op (mode.Node shape.A))), (Named<name>.Op shape.A)>;
    }
    let Predicates = shape.Needs in
    foreach long = !if(!eq(integer.Bits, 64), ["l", "ll"], ["l"]) in {
      def : Pat<(integer.Type (!cast<SDNode>(long#"round") shape.A)), (Named<"FCVTASU"#both#"r">.Op shape.A)>;
      def : Pat<(integer.Type (!cast<SDNode>(long#"rint") shape.A)),
                (Named<"FCVTZSU"#both#"r">.Op (Named<"FRINTX"#size#"r">.Op shape.A))>;
    }
  }

  // From an integer that is already in a floating-point register.
  def SCVTFv1i#shape.Bits : Unary<shape, shape, A64sitof>, Inexact<shape>;
  def UCVTFv1i#shape.Bits : Unary<shape, shape, A64uitof>, Inexact<shape>;
  defvar truth = Shape<!cast<ValueType>("i"#shape.Bits), shape.Regs, "">;
  foreach relation = !if(!eq(shape.Bits, 16), []<string>, ["eq", "ge", "gt"]) in
    def FCM#!toupper(relation)#shape.Bits : Computes<truth, two, (!cast<SDNode>("A64fcm"#relation) shape.A, shape.B)>, Inexact<shape>;
  foreach sign = ["s", "u"] in {
    defvar toInteger = "FCVTZ" # !toupper(sign) # !if(!eq(shape.Bits, 16), "v1f", "v1i") # shape.Bits;
    defvar between = !if(!eq(shape.Bits, 64), i64, i32);
    def ""#toInteger : Unary<shape, shape>, Inexact<shape>;
    // A half may be too large for a signed 16-bit integer.
    if !or(!ne(shape.Bits, 16), !eq(sign, "u")) then
    let Predicates = !listconcat(shape.Needs, [HasNEON]) in
    def : Pat<(shape.Type (!cast<SDNode>(sign#"int_to_fp")
                              (between (!cast<SDNode>("fp_to_"#sign#"int") shape.A)))),
              (Named<!toupper(sign)#"CVTFv1i"#shape.Bits>.Op (shape.Type (Named<toInteger>.Op shape.A)))>;
  }
  defvar fraction = !cast<Within>("RightShift"#shape.Bits);
  foreach sign = ["s", "u"] in {
    defvar name = !toupper(sign) # "CVTF" # shape.Letter;
    def ""#name : Computes<shape, (ins shape.Regs:$a, fraction:$n)>;
    if !ne(shape.Bits, 16) then
      let Predicates = [HasNEON] in
      def : Pat<(shape.Type (!cast<Intrinsic>("int_aarch64_neon_vcvtfx"#sign#"2fp")
                                (!cast<ValueType>("i"#shape.Bits) shape.Regs:$a), fraction:$n)),
                (Named<name>.Op shape.Regs:$a, fraction:$n)>;
  }
}

// Without instructions for halves, the sign bit is changed in a general register.
// The mask is given as it is encoded, since the importer drops a transform of a literal.
class ThroughGeneral<SDNode op, Instruction logical, int encodedMask>
    : Pat<(op Scalar_f16.A),
          (f16 (EXTRACT_SUBREG
              (f32 (COPY_TO_REGCLASS
                  (i32 (logical (i32 (COPY_TO_REGCLASS InLowPart<f32, Scalar_f16.A, hsub>.Tree, GPR32)),
                                (i32 encodedMask))),
                  FPR32)),
              hsub))>;
def : ThroughGeneral<fabs, ANDWri, 14>;   // 0x7fff
def : ThroughGeneral<fneg, EORWri, 1088>; // 0x8000
