// Scalar floating point.

class Float<ValueType type, string suffix, string moved, Predicate arithmetic, Predicate storage = arithmetic> {
  ValueType Type = type;
  int Bits = type.Size;
  RegisterClass Regs = !cast<RegisterClass>("FPR"#type.Size);
  string Suffix = suffix; // In the names of opcodes,
  string Moved = moved;   // but for those that only move bits.
  Predicate Needs = arithmetic;
  Predicate Held = storage;
  dag A = (type Regs:$a);
  dag B = (type Regs:$b);
  dag C = (type Regs:$c);
}
def Half : Float<f16, "H", "H", HasStdExtZfh, HasStdExtZfhmin>;
def Single : Float<f32, "S", "W", HasStdExtF>;
def Double : Float<f64, "D", "D", HasStdExtD>;
defvar Floats = [Half, Single, Double];

// Rounding modes.
defvar ToNearest = 0;
defvar ToZero = 1;
defvar Downward = 2;
defvar Upward = 3;
defvar TiesAway = 4;
defvar Dynamic = 7;

class Operation<string name, SDPatternOperator op, int rounding = Dynamic> {
  string Name = name;
  SDPatternOperator Node = op;
  int Rounding = rounding;
}
class Raises<bit may = true> { bit mayRaiseFPException = may; }
class Rounds<RegisterClass result, dag operands, bit isInexact = true>
    : Inst<(outs result:$d), !con(operands, (ins frmarg:$rounding))>, Raises<isInexact>;

// An instruction whose one result is `tree`.
class Gives<RegisterClass registers, ValueType type, dag operands, dag tree> : Inst<(outs registers:$d), operands> {
  let Pattern = [(set (type registers:$d), tree)];
}

// `tree` is the instruction of this name in a rounding mode.
multiclass Rounded<RegisterClass result, dag operands, dag tree, int mode = Dynamic> {
  def "" : Rounds<result, operands>;
  defvar opcode = !cast<Instruction>(NAME);
  def : Pat<tree, !con(!setdagop(operands, opcode), (opcode mode))>;
}

class EitherOf<SDPatternOperator first, SDPatternOperator second>
    : PatFrags<(ops node:$a, node:$b), [(first node:$a, node:$b), (second node:$a, node:$b)]>;
defvar FloatArithmetic = [Operation<"FADD", any_fadd>, Operation<"FSUB", any_fsub>, Operation<"FMUL", any_fmul>, Operation<"FDIV", any_fdiv>];
defvar FloatExtremes = [Operation<"FMIN", EitherOf<fminnum, fminimumnum>>, Operation<"FMAX", EitherOf<fmaxnum, fmaximumnum>>];
defvar FloatCompares = [Operation<"EQ", setoeq>, Operation<"LT", setolt>, Operation<"LE", setole>];

// The name of a fused operation tells which of the product and the addend are negated.
class Fused<string name, dag a, dag b, dag c> {
  dag Tree = (any_fma !if(!eq(!substr(name, 0, 2), "FN"), (fneg a), a), b, !if(!or(!eq(name, "FMSUB"), !eq(name, "FNMADD")), (fneg c), c));
}
defvar FusedNames = ["FMADD", "FMSUB", "FNMSUB", "FNMADD"];

foreach float = Floats in {
  defvar size = "_" # float.Suffix;
  defvar regs = float.Regs;
  defvar one = (ins regs:$a);
  defvar two = (ins regs:$a, regs:$b);

  let Predicates = [float.Needs] in {
    foreach op = FloatArithmetic in defm ""#op.Name#size : Rounded<regs, two, (op.Node float.A, float.B)>;
    foreach name = FusedNames in
      defm ""#name#size : Rounded<regs, !con(two, (ins regs:$c)), Fused<name, float.A, float.B, float.C>.Tree>;
    defm FSQRT#size : Rounded<regs, one, (any_fsqrt float.A)>;
    foreach op = FloatExtremes in def ""#op.Name#size : Gives<regs, float.Type, two, (op.Node float.A, float.B)>, Raises;
    foreach op = FloatCompares in def F#op.Name#size : Computes<two, (op.Node float.A, float.B)>, Raises;
    def FCLASS#size : Computes<one, (riscv_fclass float.A)>;

    def FSGNJ#size : Gives<regs, float.Type, two, (fcopysign float.A, float.B)>;
    def FSGNJN#size : Gives<regs, float.Type, two, (fcopysign float.A, (fneg float.B))>;
    def FSGNJX#size : Inst<(outs regs:$d), two>;
    foreach op = [Operation<"FSGNJN", fneg>, Operation<"FSGNJX", fabs>, Operation<"FMIN", fcanonicalize>] in
      def : Pat<(op.Node float.A), (Named<op.Name#size>.Op regs:$a, regs:$a)>;
  }

  let Predicates = [float.Needs, HasStdExtZfa] in {
    foreach op = [Operation<"FMINM", fminimum>, Operation<"FMAXM", fmaximum>] in
      def ""#op.Name#size : Gives<regs, float.Type, two, (op.Node float.A, float.B)>, Raises;
    defm FROUNDNX#size : Rounded<regs, one, (frint float.A)>;
    defm FROUND#size : Rounded<regs, one, (fnearbyint float.A)>;
    foreach op = [Operation<"", froundeven, ToNearest>, Operation<"", ftrunc, ToZero>, Operation<"", ffloor, Downward>,
                  Operation<"", fceil, Upward>, Operation<"", fround, TiesAway>] in
      def : Pat<(op.Node float.A), (Named<"FROUND"#size>.Op regs:$a, op.Rounding)>;
  }

  // No G_BITCAST leads to these, as the two sides would have one type.
  def FMV_#float.Moved#_X : Inst<(outs regs:$d), (ins GPR:$a)>;
  def FMV_X_#float.Moved : Inst<(outs GPR:$d), one>;

  foreach from = !filter(each, Floats, !ne(each, float)) in {
    defvar widens = !lt(from.Bits, float.Bits);
    let Predicates = [float.Held, from.Held] in
    defm FCVT#size#_#from.Suffix
        : Rounded<regs, (ins from.Regs:$a), (float.Type (Either<widens, fpextend, fpround>.Op from.A)), !if(widens, ToNearest, Dynamic)>;
  }

  foreach sign = ["", "U"] in {
    defvar toFloat = !if(!eq(sign, ""), sint_to_fp, uint_to_fp);
    defvar toInteger = !if(!eq(sign, ""), fp_to_sint, fp_to_uint);
    defvar extended = !if(!eq(sign, ""), sexti32, zexti32);
    foreach integer = [i32, i64] in {
      defvar name = "_" # !if(!eq(integer, i32), "W", "L") # sign;
      defvar isExact = !lt(integer.Size, float.Bits);
      defvar mode = !if(isExact, ToNearest, Dynamic);
      def FCVT#size#name : Rounds<regs, (ins GPR:$a), !not(isExact)>;
      def FCVT#name#size : Rounds<GPR, one>;
      defvar into = Named<"FCVT"#size#name>.Op;
      defvar outOf = Named<"FCVT"#name#size>.Op;
      let Predicates = [float.Needs, !if(!eq(integer, i32), IsRV32, IsRV64)] in {
        def : Pat<(float.Type (toFloat OfWidth<integer, A>.Tree)), (into GPR:$a, mode)>;
        def : Pat<OfWidth<integer, (toInteger float.A)>.Tree, (outOf regs:$a, ToZero)>;
        if !eq(sign, "") then
        foreach long = !if(!eq(integer, i32), ["l"], ["l", "ll"]) in {
          def : Pat<OfWidth<integer, (!cast<SDNode>(long#"rint") float.A)>.Tree, (outOf regs:$a, Dynamic)>;
          def : Pat<OfWidth<integer, (!cast<SDNode>(long#"round") float.A)>.Tree, (outOf regs:$a, TiesAway)>;
        }
      }
      if !eq(integer, i32) then
      let Predicates = [float.Needs, IsRV64] in {
        def : Pat<(float.Type (toFloat (i64 (extended (i64 GPR:$a))))), (into GPR:$a, mode)>;
        def : Pat<(!cast<SDNode>("riscv_fcvt"#!tolower(name)#"_rv64") float.A, timm:$rounding), (outOf regs:$a, timm:$rounding)>;
      }
    }
  }
}

// A conversion would lose the sign of a NaN, so the sign is put on a zero first.
foreach float = Floats in
foreach from = !filter(each, Floats, !ne(each, float)) in {
  defvar zero = (from.Type (Named<"FCVT_"#from.Suffix#"_W">.Op Zero, ToNearest));
  defvar sign = (from.Type (Named<"FSGNJ_"#from.Suffix>.Op zero, from.Regs:$b));
  let Predicates = [float.Needs, from.Needs] in
  def : Pat<(fcopysign float.A, from.B),
            (Named<"FSGNJ_"#float.Suffix>.Op float.Regs:$a,
                (float.Type (Named<"FCVT_"#float.Suffix#"_"#from.Suffix>.Op sign, ToNearest)))>;
}

let Predicates = [HasStdExtD, IsRV32, NoStdExtZfa] in {
  def BuildPairF64Pseudo : Gives<FPR64, f64, (ins GPR:$a, GPR:$b), (riscv_join A, B)>;
  let Pattern = [(set (XLenVT GPR:$low), GPR:$high, (riscv_split FPR64:$a))] in
  def SplitF64Pseudo : Inst<(outs GPR:$low, GPR:$high), (ins FPR64:$a)>;
}
let Predicates = [HasStdExtD, IsRV32, HasStdExtZfa] in {
  def FMVP_D_X : Gives<FPR64, f64, (ins GPR:$a, GPR:$b), (riscv_join A, B)>;
  foreach name = ["FMV_X_W_FPR64", "FMVH_X_D"] in def ""#name : Computes<(ins FPR64:$a)>;
}
