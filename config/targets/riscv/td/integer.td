// The base integer instructions, and multiplication.

foreach op = [add, and, or, xor] in {
  def !toupper(!cast<string>(op)) : Binary<op>;
  def !toupper(!cast<string>(op))#I : WithImmediate<op>;
}
def SUB : Binary<sub>;
foreach name = ["LUI", "AUIPC"] in def ""#name : Computes<(ins uimm20:$n)>;

foreach entry = [["SLL", "shl"], ["SRL", "srl"], ["SRA", "sra"]] in {
  defvar op = !cast<SDNode>(entry[1]);
  def entry[0] : Shift<op, shiftMaskXLen>;
  def entry[0]#I : WithImmediate<op, uimmlog2xlen>;
  let Predicates = [IsRV64] in {
    def entry[0]#W : Shift<!cast<SDNode>("riscv_"#!tolower(entry[0])#"w"), shiftMask32>;
    def entry[0]#IW : WithImmediate<!if(!eq(op, shl), LowWordOf<shl>, null_frag), uimm5>;
  }
}

// A constant just too large for ADDI is added in two steps.
def TwoSteps : ConstantUsedOnce<"!isInt<12>(Imm) && Imm >= -4096 && Imm <= 4094">;
class AddsTwice<SDPatternOperator op, Instruction step>
    : Pat<(op A, TwoSteps:$n), (step (XLenVT (step GPR:$a, (AddiPairImmLarge imm:$n))), (AddiPairImmSmall imm:$n))>;
def : AddsTwice<add, ADDI>;

def : Pat<(iPTR frameindex:$slot), (ADDI (iPTR (to_tframeindex $slot)), 0)>;

// Shifts clear the bits outside a mask that is too wide for an immediate.
def HighMask : ConstantUsedOnce<"!isInt<32>(Imm) && isMask_64(~Imm)">;
def LowMask : ConstantUsedOnce<"!isInt<12>(Imm) && isMask_64(Imm)">;
def HighMaskOfWord : ConstantUsedOnce<"(Imm >> 31) == 1 && (Imm & 1) == 0 && isShiftedMask_64(Imm)">;
defvar AboveMask = (XLenSubTrailingOnes imm:$n);
defvar BelowMask = (TrailingZeros imm:$n);
def : Pat<(and A, HighMask:$n), (SLLI (XLenVT (SRLI GPR:$a, BelowMask)), BelowMask)>;
def : Pat<(and A, LowMask:$n), (SRLI (XLenVT (SLLI GPR:$a, AboveMask)), AboveMask)>;

// Shifts left, and back with `right`.
class ThereAndBack<Instruction right, int by> {
  dag Tree = (right OfWidth<!if(!lt(by, 32), i32, i64), (SLLI GPR:$a, by)>.Tree, by);
}
def : Pat<(i32 (ineg (UsedOnce<and> A, 1))), ThereAndBack<SRAI, 31>.Tree>, Requires<[IsRV32]>;
def : Pat<(i64 (ineg (UsedOnce<and> A, 1))), ThereAndBack<SRAI, 63>.Tree>, Requires<[IsRV64]>;

// Without an instruction for it, a halfword is extended by two shifts.
multiclass ExtendsHalf<Predicate mode, int by, list<ValueType> results> {
  foreach type = results in {
    def : Pat<(type (sext (i16 GPR:$a))), ThereAndBack<SRAI, by>.Tree>, Requires<[mode, NoStdExtZbb]>;
    def : Pat<(type (zext (i16 GPR:$a))), ThereAndBack<SRLI, by>.Tree>, Requires<[mode, NoStdExtZbb, NoStdExtZbkb]>;
  }
}
defm : ExtendsHalf<IsRV32, 16, [i32]>, ExtendsHalf<IsRV64, 48, [i32, i64]>;

// Words on RV64.
defvar LowWord = (and (i64 GPR:$a), 0xffffffff);
let Predicates = [IsRV64] in {
  def ADDW : Binary<LowWordOf<add>>;
  def SUBW : Binary<LowWordOf<sub>>;
  def ADDIW : WithImmediate<LowWordOf<add>>;
  def : AddsTwice<LowWordOf<add>, ADDIW>;

  def : Pat<(sext_inreg A, i32), (ADDIW GPR:$a, 0)>;
  def : Pat<(i64 (sext (i32 GPR:$a))), (ADDIW GPR:$a, 0)>;
  // By 0, SRLIW would extend the sign.
  def : Pat<(srl LowWord, uimm5nonzero:$n), (SRLIW GPR:$a, uimm5:$n)>;
  foreach op = [sra, LowWordOf<srl>] in def : Pat<(op (sext_inreg A, i32), uimm5:$n), (SRAIW GPR:$a, uimm5:$n)>;
  def : Pat<(and (i64 GPR:$a), HighMaskOfWord:$n), (SLLI (i64 (SRLIW GPR:$a, BelowMask)), BelowMask)>;
}
let Predicates = [IsRV64, NoStdExtZba] in {
  foreach extended = [LowWord, (i64 (zext (i32 GPR:$a)))] in def : Pat<extended, ThereAndBack<SRLI, 32>.Tree>;
  def : Pat<(shl LowWord, uimm5:$n), (SRLI (i64 (SLLI GPR:$a, 32)), (ImmSubFrom32 imm:$n))>;
}

// Compares. There is only "less than": the others swap its operands, invert its result, or both.
foreach name = ["SLT", "SLTU"] in def ""#name : Binary;
foreach name = ["SLTI", "SLTIU"] in def ""#name : WithImmediate;
class Inverted<dag truth> { dag Tree = (XORI (XLenVT truth), 1); }

// For these, `a <= n` is `a < n + 1`. A zero is left to the zero register.
multiclass Order<ValueType type, string sign, Constant bound> {
  defvar left = (type GPR:$a);
  defvar right = (type GPR:$b);
  defvar less = Named<"SLT"#sign>.Op;
  defvar lessThan = Named<"SLTI"#sign>.Op;
  foreach row = [["LT", "GE"], ["GT", "LE"]] in {
    defvar isSwapped = !eq(row[0], "GT");
    defvar strict = !cast<CondCode>("SET"#sign#row[0]);
    defvar loose = !cast<CondCode>("SET"#sign#row[1]);
    defvar registers = !if(isSwapped, (less GPR:$b, GPR:$a), (less GPR:$a, GPR:$b));
    def : Pat<(XLenVT (setcc left, right, strict)), registers>;
    def : Pat<(XLenVT (setcc left, right, loose)), Inverted<registers>.Tree>;
    if !eq(type, XLenVT) then {
      defvar constant = !if(isSwapped, (type bound:$n), (type simm12:$n));
      defvar below = !if(isSwapped, (lessThan GPR:$a, (ImmPlus1 imm:$n)), (lessThan GPR:$a, simm12:$n));
      def : Pat<(XLenVT (setcc left, constant, !if(isSwapped, loose, strict))), below>;
      def : Pat<(XLenVT (setcc left, constant, !if(isSwapped, strict, loose))), Inverted<below>.Tree>;
    }
  }
}
multiclass IsZero<dag left, dag right, dag difference> {
  def : Pat<(XLenVT (seteq left, right)), (SLTIU difference, 1)>;
  def : Pat<(XLenVT (setne left, right)), (SLTU Zero, difference)>;
}
foreach type = [XLenVT, PtrVT] in {
  defm : Order<type, "", Constant<"Imm != 0 && isInt<12>(Imm + uint64_t(1))">>;
  defm : Order<type, "U", Constant<"Imm != 0 && Imm != -1 && isInt<12>(Imm + uint64_t(1))">>;
  defm : IsZero<(type GPR:$a), (type 0), (type GPR:$a)>;
  defm : IsZero<(type GPR:$a), (type GPR:$b), (XLenVT (XOR GPR:$a, GPR:$b))>;
}
defm : IsZero<A, (XLenVT Constant<"Imm > -2048 && Imm <= 2048">:$n), (XLenVT (ADDI GPR:$a, (NegImm imm:$n)))>;
defm : IsZero<(and A, LowMask:$n), (XLenVT 0), (XLenVT (SLLI GPR:$a, AboveMask))>;
def : Pat<(XLenVT (setne A, -1)), (SLTIU GPR:$a, -1)>;

let Predicates = [HasStdExtZmmul] in {
  def MUL : Binary<mul>;
  def MULH : Binary<mulhs>;
  def MULHU : Binary<mulhu>;
  def MULHSU : Binary;
}
def MULW : Binary<LowWordOf<mul>>, Requires<[HasStdExtZmmul, IsRV64]>;
def : Pat<(mul LowWord, (and B, 0xffffffff)), (MULHU (i64 (SLLI GPR:$a, 32)), (i64 (SLLI GPR:$b, 32)))>,
      Requires<[HasStdExtZmmul, IsRV64, NoStdExtZba]>;

defvar Divides = [HasStdExtM];
let Predicates = Divides in {
  def DIV : Binary<sdiv>;
  def DIVU : Binary<udiv>;
  def REM : Binary<srem>;
  def REMU : Binary<urem>;
}
let Predicates = Divides # [IsRV64] in {
  foreach name = ["divw", "divuw", "remuw"] in def !toupper(name) : Binary<!cast<SDNode>("riscv_"#name)>;
  def REMW : Computes<(ins GPR:$a, GPR:$b), (srem (sexti32 A), (sexti32 B))>;
}
