// The extensions for bit manipulation: Zba, Zbb, Zbkb and Zbs.

defvar Zba64 = [HasStdExtZba, IsRV64];
defvar Zbb64 = [HasStdExtZbb, IsRV64];
defvar Rotates = [HasStdExtZbbOrZbkb];
defvar Rotates64 = Rotates # [IsRV64];

// A sum in which neither operand is a constant that ADDI could take.
def add_like_non_imm12 : PatFrag<(ops node:$a, node:$b), (add node:$a, node:$b), [{ return false; }]> {
  let GISelPredicateCode = [{
    for (unsigned I = 1; I <= 2; I += 1) {
      auto Addend = getIConstantVRegValWithLookThrough(MI.getOperand(I).getReg(), MRI);
      if (Addend && isInt<12>(Addend->Value.getSExtValue()))
        return false;
    }
    return true;
  }];
}
class AddsToB<dag addend> : Computes<(ins GPR:$a, GPR:$b), (add_like_non_imm12 addend, B)>;

let Predicates = Zba64 in {
  def ADD_UW : AddsToB<LowWord>;
  def SLLI_UW : Computes<(ins GPR:$a, uimmlog2xlen:$n)>;
  def : Pat<(shl LowWord, uimm5:$n), (SLLI_UW GPR:$a, uimm5:$n)>;
  foreach extended = [LowWord, (i64 (zext (i32 GPR:$a)))] in def : Pat<extended, (ADD_UW GPR:$a, Zero)>;
  def : Pat<(and (i64 GPR:$a), Constant<"Imm > 0 && (Imm & 1) == 0 && Imm / (Imm & -Imm) == 0xffffffff">:$n),
            (SLLI_UW (i64 (SRLI GPR:$a, BelowMask)), BelowMask)>;
}

foreach by = 1...3 in {
  defm sh#by#add_op : Matcher<XLenVT, "selectSHXADDOp<"#by#">", rank = 6>;
  defm sh#by#add_uw_op : Matcher<XLenVT, "selectSHXADD_UWOp<"#by#">", rank = 6>;
  def SH#by#ADD : AddsToB<(shl A, (XLenVT by))>, Requires<[HasStdExtZba]>;
  def SH#by#ADD_UW : AddsToB<(shl LowWord, (i64 by))>, Requires<[HasStdExtZba, IsRV64]>;

  defvar whole = Named<"SH"#by#"ADD">.Op;
  defvar word = Named<"SH"#by#"ADD_UW">.Op;
  defvar scaled = !cast<ComplexPattern>("sh"#by#"add_op");
  defvar scaledWord = !cast<ComplexPattern>("sh"#by#"add_uw_op");
  defvar mask = !shl(0xffffffff, by);
  def : Pat<(add_like_non_imm12 scaled:$a, B), (whole scaled:$a, GPR:$b)>, Requires<[HasStdExtZba]>;
  let Predicates = Zba64 in {
    def : Pat<(i64 (add_like_non_imm12 scaledWord:$a, B)), (word scaledWord:$a, GPR:$b)>;
    // With a shift of 3, LLVM lacks the first of these and takes the word form for the last.
    defvar afterWordShift = !if(!lt(by, 3), whole, word);
    if !lt(by, 3) then
      def : Pat<(add_like_non_imm12 (and (shl (i64 GPR:$a), (i64 by)), !or(mask, 7)), B), (word GPR:$a, GPR:$b)>;
    def : Pat<(add_like_non_imm12 (and (i64 GPR:$a), mask), B), (word (i64 (SRLI GPR:$a, by)), GPR:$b)>;
    def : Pat<(add_like_non_imm12 (and (i64 GPR:$a), !and(mask, 0xffffffff)), B),
              (afterWordShift (i64 (SRLIW GPR:$a, by)), GPR:$b)>;
  }
}

let Predicates = Rotates in {
  foreach entry = [["ANDN", "and"], ["ORN", "or"]] in
    def entry[0] : Computes<(ins GPR:$a, GPR:$b), (!cast<SDNode>(entry[1]) A, (not B))>;
  def XNOR : Computes<(ins GPR:$a, GPR:$b), (xor (not A), B)>;
  def ROL : Shift<rotl, shiftMaskXLen>;
  def ROR : Shift<rotr, shiftMaskXLen>;
  def RORI : WithImmediate<rotr, uimmlog2xlen>;
  // By 0, the amount to the right would be out of range.
  def : Pat<(rotl A, uimmlog2xlennonzero:$n), (RORI GPR:$a, (ImmSubFromXLen imm:$n))>;
}
let Predicates = Rotates64 in {
  def ROLW : Shift<riscv_rolw, shiftMask32>;
  def RORW : Shift<riscv_rorw, shiftMask32>;
  def RORIW : WithImmediate<riscv_rorw, uimm5>;
  def : Pat<(riscv_rolw A, uimm5nonzero:$n), (RORIW GPR:$a, (ImmSubFrom32 imm:$n))>;
}

let Predicates = [HasStdExtZbb] in {
  def CLZ : Unary<ctlz>;
  def CTZ : Unary<cttz>;
  def CPOP : Unary<ctpop>;
  def MIN : Binary<smin>;
  def MAX : Binary<smax>;
  def MINU : Binary<umin>;
  def MAXU : Binary<umax>;
  def SEXT_B : Computes<(ins GPR:$a), (sext_inreg A, i8)>;
  def SEXT_H : Computes<(ins GPR:$a), (sext_inreg A, i16)>;
}
let Predicates = Zbb64 in {
  def CLZW : Unary<riscv_clzw>;
  def CTZW : Unary<riscv_ctzw>;
  def CPOPW : Computes<(ins GPR:$a), (ctpop (i64 (zexti32 (i64 GPR:$a))))>;
}

// Joining the low halves of two registers.
class Joins<SDPatternOperator join, ComplexPattern low, ValueType type, int half>
    : Pat<(type (join (low A), (shl B, (type half)))), (!cast<Instruction>(!if(!eq(!mul(half, 2), type.Size), "PACK", "PACKW")) GPR:$a, GPR:$b)>;
foreach name = ["PACK", "PACKW"] in def ""#name : Binary;
def PACKH : Computes<(ins GPR:$a, GPR:$b), (or (zexti8 A), (shl (zexti8 B), (XLenVT 8)))>, Requires<[HasStdExtZbkb]>;
def : Joins<or, zexti16, i32, 16>, Requires<[HasStdExtZbkb, IsRV32]>;
def : Joins<or, zexti32, i64, 32>, Requires<[HasStdExtZbkb, IsRV64]>;
def : Joins<LowWordOf<or>, zexti16, i64, 16>, Requires<[HasStdExtZbkb, IsRV64]>;

// These have an encoding for each width of register.
multiclass ByWidth<Predicate mode, ValueType width, Instruction pack> {
  defvar whole = OfWidth<width, A>.Tree;
  def REV8_#NAME : Computes<(ins GPR:$a), (bswap whole)>, Requires<[HasStdExtZbbOrZbkb, mode]>;
  def ZEXT_H_#NAME : Unary;
  defvar widened = [(and whole, 0xffff), OfWidth<width, (zext (i16 GPR:$a))>.Tree];
  foreach extended = !listconcat(widened, !if(!eq(width, i64), [(i32 (zext (i16 GPR:$a)))], [])) in {
    def : Pat<extended, (!cast<Instruction>("ZEXT_H_"#NAME) GPR:$a)>, Requires<[HasStdExtZbb, mode]>;
    def : Pat<extended, (pack GPR:$a, OfWidth<width, Zero>.Tree)>, Requires<[HasStdExtZbkb, NoStdExtZbb, mode]>;
  }
}
defm RV32 : ByWidth<IsRV32, i32, PACK>;
defm RV64 : ByWidth<IsRV64, i64, PACKW>;
foreach type = [i32, i64] in def : Pat<(type (sext (i16 GPR:$a))), (SEXT_H GPR:$a)>, Requires<[HasStdExtZbb]>;

defvar Place = (XLenVT (shiftMaskXLen B));
let Predicates = [HasStdExtZbs] in {
  def BSET : Computes<(ins GPR:$a, GPR:$b), (or (shl 1, Place), A)>;
  def BINV : Computes<(ins GPR:$a, GPR:$b), (xor (shl 1, Place), A)>;
  def BCLR : Computes<(ins GPR:$a, GPR:$b), (and (not (shl 1, Place)), A)>;
  def BEXT : Computes<(ins GPR:$a, GPR:$b), (and (srl A, Place), 1)>;
  def BEXTI : Computes<(ins GPR:$a, uimmlog2xlen:$n), (and (srl A, uimmlog2xlen:$n), 1)>;
  foreach name = ["BSETI", "BINVI", "BCLRI"] in def ""#name : WithImmediate<null_frag, uimmlog2xlen>;
  def : Pat<(and (rotl -2, B), A), (BCLR GPR:$a, GPR:$b)>;
  def : Pat<(XLenVT (shl 1, Place)), (BSET Zero, GPR:$b)>;
  def : Pat<(XLenVT (not (shl -1, Place))), (ADDI (XLenVT (BSET Zero, GPR:$b)), -1)>;
}
