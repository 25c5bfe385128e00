// Integer arithmetic in general registers. AddedComplexity ranks a form above those that fold less.

class ByWidth<string name, Shape shape> { Operand Is = !cast<Operand>(name#shape.Bits); }

multiclass AddSub<SDPatternOperator op, bit setsFlags> {
  let Defs = !if(setsFlags, [NZCV], []<Register>) in
  foreach shape = General in {
    defvar result = Shape<shape.Type, !if(setsFlags, shape.Regs, shape.OrStack), "">;
    defvar base = (shape.Type shape.OrStack:$a);
    defvar constant = ByWidth<"addsub_shifted_imm", shape>.Is;
    defvar shifted = ByWidth<"arith_shifted_reg", shape>.Is;
    defvar extended = ByWidth<"arith_extended_reg", shape>.Is;
    def shape.Suffix#rr : Binary<shape, op>;
    def shape.Suffix#rs : Computes<shape, (ins shape.Regs:$a, shifted:$b), (op shape.A, shifted:$b)>;
    let AddedComplexity = 1 in
    def shape.Suffix#rx : Computes<result, (ins shape.OrStack:$a, extended:$b), (op base, extended:$b)>;
    let AddedComplexity = !if(setsFlags, 0, 6) in
    def shape.Suffix#ri : Computes<result, (ins shape.OrStack:$a, constant:$b), (op base, constant:$b)>;
  }
  let Defs = !if(setsFlags, [NZCV], []<Register>) in
  def Xrx64 : Inst<(outs !if(setsFlags, GPR64, GPR64sp):$d), (ins GPR64sp:$a, GPR64:$b, i32imm:$extend)>;
}
// A subtraction sets the flags, so that a later compare can merge with it.
defm ADD : AddSub<add, false>;
defm SUB : AddSub<null_frag, false>;
defm ADDS : AddSub<null_frag, true>;
defm SUBS : AddSub<sub, true>;

let AddedComplexity = 1 in
foreach shape = General in {
  defvar negated = ByWidth<"neg_addsub_shifted_imm", shape>.Is;
  def : Pat<(add shape.A, negated:$b), (Named<"SUBS"#shape.Suffix#"ri">.Op shape.Regs:$a, negated:$b)>;
  def : Pat<(sub shape.A, negated:$b), (Named<"ADD"#shape.Suffix#"ri">.Op shape.Regs:$a, negated:$b)>;
}

let Uses = [NZCV] in
foreach name = ["ADC", "SBC"] in
foreach shape = General in {
  def ""#name#shape.Suffix#r : Binary<shape>;
  let Defs = [NZCV] in def ""#name#S#shape.Suffix#r : Binary<shape>;
}

multiclass LogicalRegister<SDPatternOperator op, int rank = 0> {
  foreach shape = General in {
    defvar shifted = ByWidth<"logical_shifted_reg", shape>.Is;
    let AddedComplexity = rank in def shape.Suffix#rr : Binary<shape, op>;
    def shape.Suffix#rs : Computes<shape, (ins shape.Regs:$a, shifted:$b), (op shape.A, shifted:$b)>;
  }
}
multiclass Logical<SDPatternOperator op, bit setsFlags = false> : LogicalRegister<op> {
  let AddedComplexity = 6 in
  foreach shape = General in {
    defvar mask = ByWidth<"logical_imm", shape>.Is;
    def shape.Suffix#ri : Computes<Shape<shape.Type, !if(setsFlags, shape.Regs, shape.OrStack), "">,
                                   (ins shape.Regs:$a, mask:$b), (op shape.A, mask:$b)>;
  }
}
class WithInverse<SDNode op, SDPatternOperator invert = not> : PatFrag<(ops node:$a, node:$b), (op node:$a, (invert node:$b))>;
defm AND : Logical<and>;
defm ORR : Logical<or>;
defm EOR : Logical<xor>;
// Ahead of an AND with an immediate, which would leave the inversion to another instruction.
defm BIC : LogicalRegister<WithInverse<and>, rank = 3>;
defm ORN : LogicalRegister<WithInverse<or>>;
defm EON : LogicalRegister<PatFrag<(ops node:$a, node:$b), (not (xor node:$a, node:$b))>>;
let Defs = [NZCV] in {
  defm ANDS : Logical<null_frag, true>;
  defm BICS : LogicalRegister<null_frag>;
}
foreach shape = General in def : Pat<(not shape.A), (Named<"ORN"#shape.Suffix#"rr">.Op shape.Zero, shape.Regs:$a)>;
let AddedComplexity = 6 in
def : Pat<(and GPR64:$a, 0xffffffff), (ZeroExtended (ORRWrr WZR, (Low32 GPR64:$a)))>;

// Constants.
foreach shape = General in {
  defvar parts = (ins i32imm:$value, i32imm:$shift);
  foreach name = ["MOVZ", "MOVN"] in def ""#name#shape.Suffix#i : Computes<shape, parts>;
  let Constraints = "$d = $a" in def MOVK#shape.Suffix#i : Computes<shape, !con((ins shape.Regs:$a), parts)>;
  def MOVi#shape.Bits#imm : Computes<shape, (ins !cast<Operand>(shape.Type#"imm"):$value), (shape.Type imm:$value)>;
}
// At -O0 one wide move is as good, and the fast register allocator prefers it.
let RecomputePerFunction = true in
def IsOptimizing : Predicate<[{
  !MF->getFunction().hasOptNone() || MF->getProperties().hasFailedISel() || !MF->getProperties().hasLegalized()
}]>;
let Predicates = [IsOptimizing] in
def : Pat<(i64 i64imm_32bit:$value), (ZeroExtended (MOVi32imm (trunc_imm imm:$value)))>;

// Multiplication and division.
foreach shape = General in {
  defvar three = (ins shape.Regs:$a, shape.Regs:$b, shape.Regs:$c);
  def MADD#shape.Suffix#rrr : Computes<shape, three>;
  def MSUB#shape.Suffix#rrr : Computes<shape, three>;
  let AddedComplexity = 5 in {
    def : Pat<(mul shape.A, shape.B), (Named<"MADD"#shape.Suffix#"rrr">.Op shape.Regs:$a, shape.Regs:$b, shape.Zero)>;
    foreach negated = [(ineg (mul shape.A, shape.B)), (mul (ineg shape.A), shape.B)] in
      def : Pat<negated, (Named<"MSUB"#shape.Suffix#"rrr">.Op shape.Regs:$a, shape.Regs:$b, shape.Zero)>;
  }
  def SDIV#shape.Suffix#r : Binary<shape, AnyOfTwo<sdiv, int_aarch64_sdiv>>;
  def UDIV#shape.Suffix#r : Binary<shape, AnyOfTwo<udiv, int_aarch64_udiv>>;
}
def SMULHrr : Binary<Doubleword, mulhs>;
def UMULHrr : Binary<Doubleword, mulhu>;

// Products of two words, added to or taken from a doubleword.
multiclass LongProduct<dag product, dag a, dag b, Instruction plus, Instruction minus> {
  def : Pat<(i64 product), (plus a, b, XZR)>;
  def : Pat<(i64 (ineg product)), (minus a, b, XZR)>;
  def : Pat<(add product, GPR64:$c), (plus a, b, GPR64:$c)>;
  def : Pat<(sub GPR64:$c, product), (minus a, b, GPR64:$c)>;
}
foreach name = ["SMADD", "SMSUB", "UMADD", "UMSUB"] in def ""#name#Lrrr : Computes<Doubleword, (ins GPR32:$a, GPR32:$b, GPR64:$c)>;
multiclass LongMultiply<SDNode extend, ImmLeaf fits, PatFrag extendInPlace> {
  defvar plus = !cast<Instruction>(NAME#"MADDLrrr");
  defvar minus = !cast<Instruction>(NAME#"MSUBLrrr");
  defvar constant = (MOVi32imm (trunc_imm imm:$b));
  let AddedComplexity = 5 in {
    defm : LongProduct<(mul (extend Word.A), (extend Word.B)), Word.A, Word.B, plus, minus>;
    defm : LongProduct<(mul (extend Word.A), fits:$b), Word.A, constant, plus, minus>;
    def : Pat<(mul (extendInPlace GPR64:$a), (extendInPlace GPR64:$b)), (plus (Low32 GPR64:$a), (Low32 GPR64:$b), XZR)>;
    def : Pat<(mul (extendInPlace GPR64:$a), (extend Word.B)), (plus (Low32 GPR64:$a), GPR32:$b, XZR)>;
  }
}
def sext_in_place : PatFrag<(ops node:$a), (sext_inreg node:$a, i32)>;
defm S : LongMultiply<sext, s64imm_32bit, sext_in_place>;
defm U : LongMultiply<zext, i64imm_32bit, PatFrag<(ops node:$a), (and node:$a, 0xffffffff)>>;
let GISelLeafPredicateCode = [{ return VT && VT->maskedValueIsZero(Reg, APInt::getHighBitsSet(64, 32)); }] in
def top32Zero : PatLeaf<(i64 GPR64:$src), [{ return false; }]>;
let AddedComplexity = 5 in {
  defm : LongProduct<(mul (sext_in_place GPR64:$a), s64imm_32bit:$b), (Low32 GPR64:$a), (MOVi32imm (trunc_imm imm:$b)),
                     SMADDLrrr, SMSUBLrrr>;
  defm : LongProduct<(mul top32Zero:$a, top32Zero:$b), (Low32 GPR64:$a), (Low32 GPR64:$b), UMADDLrrr, UMSUBLrrr>;
  defm : LongProduct<(mul top32Zero:$a, (zext Word.B)), (Low32 GPR64:$a), Word.B, UMADDLrrr, UMSUBLrrr>;
}

// Shifts by a register. Only the low bits of the amount count, so its extension is dropped.
multiclass Shift<SDNode op> {
  def Wr : Binary<Word>;
  def Xr : Binary<Doubleword, op>;
  defvar narrow = !cast<Instruction>(NAME#"Wr");
  def : Pat<(op Word.A, Doubleword.B), (narrow GPR32:$a, (Low32 GPR64:$b))>;
  foreach extend = [zext, sext, anyext] in def : Pat<(op Word.A, (i64 (extend Word.B))), (narrow GPR32:$a, GPR32:$b)>;
  foreach extend = [zext, sext] in
    def : Pat<(op Doubleword.A, (i64 (extend Word.B))), (!cast<Instruction>(NAME#"Xr") GPR64:$a, (SUBREG_TO_REG (i32 0), GPR32:$b, sub_32))>;
}
defm LSLV : Shift<shl>;
defm LSRV : Shift<srl>;
defm ASRV : Shift<sra>;
defm RORV : Shift<rotr>;

// Bit fields: shifts by a constant, and sign extension.
foreach shape = General in {
  defvar amount = Below<shape.Bits>.Imm;
  defvar extent = (ins shape.Regs:$b, i64imm:$rotate, i64imm:$top);
  defvar top = !sub(shape.Bits, 1);
  def SBFM#shape.Suffix#ri : Computes<shape, extent>;
  def UBFM#shape.Suffix#ri : Computes<shape, extent>;
  let Constraints = "$d = $a" in def BFM#shape.Suffix#ri : Computes<shape, !con((ins shape.Regs:$a), extent)>;
  def EXTR#shape.Suffix#rri : Computes<shape, (ins shape.Regs:$a, shape.Regs:$b, amount:$n), (fshr shape.A, shape.B, amount:$n)>;

  defvar signed = Named<"SBFM"#shape.Suffix#"ri">.Op;
  def : Pat<(srl shape.A, amount:$n), (Named<"UBFM"#shape.Suffix#"ri">.Op shape.Regs:$a, amount:$n, top)>;
  def : Pat<(rotr shape.A, amount:$n), (Named<"EXTR"#shape.Suffix#"rri">.Op shape.Regs:$a, shape.Regs:$a, amount:$n)>;
  let AddedComplexity = 10 in def : Pat<(sra shape.A, amount:$n), (signed shape.Regs:$a, amount:$n, top)>;
  foreach from = !filter(type, [i1, i8, i16, i32], !lt(type.Size, shape.Bits)) in {
    def : Pat<(sext_inreg shape.A, from), (signed shape.Regs:$a, 0, !sub(from.Size, 1))>;
    if !and(!gt(from.Size, 1), !lt(from.Size, 32)) then {
      defvar inside = Below<from.Size>.Imm;
      let AddedComplexity = 20 in
      def : Pat<(sra (sext_inreg shape.A, from), inside:$n), (signed shape.Regs:$a, inside:$n, !sub(from.Size, 1))>;
    }
  }
}
let AddedComplexity = 20 in
def : Pat<(i64 (sra (sext Word.A), imm0_31:$n)), (SBFMXri (AnyExtended GPR32:$a), imm0_31:$n, 31)>;
def : Pat<(i64 (sext Word.A)), (SBFMXri (AnyExtended GPR32:$a), 0, 31)>;
def : Pat<(i64 (anyext Word.A)), (AnyExtended GPR32:$a)>;
def : Pat<(i32 (trunc GPR64sp:$a)), (Low32 GPR64sp:$a)>;

// Counting and reversing.
foreach shape = General in {
  defvar width = shape.Suffix;
  def CLZ#width#r : Unary<shape, shape, ctlz>;
  def RBIT#width#r : Unary<shape, shape, bitreverse>;
  def REV#width#r : Unary<shape, shape, bswap>;
  def REV16#width#r : Unary<shape, shape, A64rev16>;
  def CLS#width#r : Computes<shape, (ins shape.Regs:$a),
                             (ctlz (or (shl (xor (sra shape.A, (i64 !sub(shape.Bits, 1))), shape.A), (i64 1)), 1))>;
  let Predicates = [HasNoCSSC] in
  def : Pat<(shape.Type (cttz shape.A)), (Named<"CLZ"#width#"r">.Op (Named<"RBIT"#width#"r">.Op shape.Regs:$a))>;

  let Predicates = [HasCSSC] in {
    def ABS#width#r : Unary<shape, shape, abs>;
    def CNT#width#r : Unary<shape, shape, ctpop>;
    def CTZ#width#r : Unary<shape, shape, cttz>;
    foreach op = [smin, smax, umin, umax] in {
      defvar name = !toupper(!cast<string>(op));
      defvar byte = !if(!eq(!substr(name, 0, 1), "S"), Within<shape.Type, -128, 127>, Within<shape.Type, 0, 255>);
      def ""#name#width#rr : Binary<shape, op>;
      def ""#name#width#ri : Computes<shape, (ins shape.Regs:$a, byte:$b), (op shape.A, byte:$b)>;
    }
  }
}
def REV32Xr : Computes<Doubleword, (ins GPR64:$a), (rotr (bswap GPR64:$a), (i64 32))>;
def : Pat<(rotr (bswap GPR32:$a), (i64 16)), (REV16Wr GPR32:$a)>;
def : Pat<(bswap (rotr GPR32:$a, (i64 16))), (REV16Wr GPR32:$a)>;
def : Pat<(bswap (rotr GPR64:$a, (i64 32))), (REV32Xr GPR64:$a)>;
let GISelLeafPredicateCode = [{ return VT && VT->maskedValueIsZero(Reg, APInt::getHighBitsSet(32, 16)); }] in
def top16Zero : PatLeaf<(i32 GPR32:$src), [{ return false; }]>;
def : Pat<(srl (bswap top16Zero:$a), (i64 16)), (REV16Wr GPR32:$a)>;

let Predicates = [HasCRC] in
foreach polynomial = ["", "c"] in
foreach size = ["b", "h", "w", "x"] in {
  defvar data = !if(!eq(size, "x"), Doubleword, Word);
  def CRC32#!toupper(polynomial#size)#rr
      : Computes<Word, (ins GPR32:$a, data.Regs:$b), (!cast<Intrinsic>("int_aarch64_crc32"#polynomial#size) Word.A, data.B)>;
}

// Hooks select these from compares and selects.
let Uses = [NZCV] in
foreach shape = General in {
  foreach name = ["CSEL", "CSINC", "CSINV", "CSNEG"] in
    def ""#name#shape.Suffix#r : Computes<shape, (ins shape.Regs:$a, shape.Regs:$b, i32imm:$condition)>;
  let Defs = [NZCV] in
  foreach name = ["CCMP", "CCMN"] in {
    def ""#name#shape.Suffix#r : Inst<(outs), (ins shape.Regs:$a, shape.Regs:$b, i32imm:$flags, i32imm:$condition)>;
    def ""#name#shape.Suffix#i : Inst<(outs), (ins shape.Regs:$a, i32imm:$b, i32imm:$flags, i32imm:$condition)>;
  }
}
