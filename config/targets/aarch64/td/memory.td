// Loads and stores.

// One way to give an address. The opcode is `LDR` or `LDUR` (by `Infix`), the access, and `Suffix`.
class Addressing<string infix, string suffix, ComplexPattern matcher, dag parts, int rank> {
  string Infix = infix;
  string Suffix = suffix;
  dag Operands = parts;
  dag Match = !setdagop(parts, matcher);
  int Rank = rank;
}

let MIOperandInfo = (ops i32imm:$isSigned, i32imm:$isScaled) in def index_extend : Operand<i32>;

foreach size = [8, 16, 32, 64, 128] in {
  defm am_indexed#size : Matcher<iPTR, 2, "selectAddrModeIndexed<"#size#">", s64>;
  defm am_unscaled#size : Matcher<iPTR, 2, "selectAddrModeUnscaled"#size, s64>;
  defvar offset = (ins GPR64sp:$base, i64imm:$offset);
  def Scaled#size : Addressing<"R", "ui", !cast<ComplexPattern>("am_indexed"#size), offset, 10>;
  def Unscaled#size : Addressing<"UR", "i", !cast<ComplexPattern>("am_unscaled"#size), offset, 5>;
  foreach index = General in {
    defvar name = "ro_" # index.Suffix # "indexed" # size;
    defm ""#name : Matcher<iPTR, 4, "selectAddrMode"#index.Suffix#"RO<"#size#">", s64>;
    def Indexed#index.Suffix#size : Addressing<"R", "ro"#index.Suffix, !cast<ComplexPattern>(name),
                                               (ins GPR64sp:$base, index.Regs:$index, index_extend:$extend), 10>;
  }
}
class Addressings<int size> {
  list<Addressing> All = !foreach(kind, ["IndexedW", "IndexedX", "Scaled", "Unscaled"], !cast<Addressing>(kind#size));
}

defvar WritesBack = "$next = $base,@earlyclobber $next";

multiclass LoadOpcodes<string access, RegisterClass registers, int size> {
  let mayLoad = true in {
    foreach mode = Addressings<size>.All in def NAME#mode.Infix#access#mode.Suffix : Inst<(outs registers:$d), mode.Operands>;
    let Constraints = WritesBack in
    foreach when = ["pre", "post"] in
      def R#access#when : Inst<(outs GPR64sp:$next, registers:$d), (ins GPR64sp:$base, i64imm:$offset)>;
  }
}

multiclass Access<string access, RegisterClass registers, int size, DAGOperand orZero = registers> {
  defm LD : LoadOpcodes<access, registers, size>;
  let mayStore = true in {
    foreach mode = Addressings<size>.All in
      def ST#mode.Infix#access#mode.Suffix
          : Inst<(outs), !con((ins !if(!eq(!size(mode.Operands), 2), orZero, registers):$a), mode.Operands)>;
    let Constraints = WritesBack in
    foreach when = ["pre", "post"] in
      def STR#access#when : Inst<(outs GPR64sp:$next), (ins registers:$a, GPR64sp:$base, i64imm:$offset)>;
  }
  if !ge(size, 32) then {
    let mayLoad = true in def LDR#access#l : Inst<(outs registers:$d), (ins symbol:$at)>;
    foreach form = ["i", "pre", "post"] in {
      defvar next = !if(!eq(form, "i"), (outs), (outs GPR64sp:$next));
      defvar address = (ins GPR64sp:$base, i32imm:$offset);
      let Constraints = !if(!eq(form, "i"), "", WritesBack) in {
        let mayLoad = true in def LDP#access#form : Inst<!con(next, (outs registers:$d, registers:$e)), address>;
        let mayStore = true in def STP#access#form : Inst<next, !con((ins orZero:$a, orZero:$b), address)>;
      }
    }
  }
}

defm "" : Access<"BB", GPR32, 8, GPR32z>, Access<"HH", GPR32, 16, GPR32z>;
defm "" : Access<"W", GPR32, 32, GPR32z>, Access<"X", GPR64, 64, GPR64z>;
foreach size = [8, 16, 32, 64, 128] in
  defm "" : Access<!toupper(SizeLetter<size>.Letter), !cast<RegisterClass>("FPR"#size), size>;
foreach shape = General in
  defm LD : LoadOpcodes<"SB"#shape.Suffix, shape.Regs, 8>, LoadOpcodes<"SH"#shape.Suffix, shape.Regs, 16>;
defm LD : LoadOpcodes<"SW", GPR64, 32>;

multiclass Loads<SDPatternOperator op, ValueType type, string access, int size, bit widens = false> {
  foreach mode = Addressings<size>.All in {
    defvar loaded = !setdagop(mode.Operands, Named<"LD"#mode.Infix#access#mode.Suffix>.Op);
    let AddedComplexity = mode.Rank in def : Pat<(type (op mode.Match)), !if(widens, (ZeroExtended loaded), loaded)>;
  }
}

// `stored` is what the instruction is given for `value`.
multiclass Stores<SDPatternOperator op, dag value, string access, int size, dag stored = value, list<Predicate> needs = [],
                  int bonus = 0> {
  foreach mode = Addressings<size>.All in {
    defvar opcode = Named<"ST"#mode.Infix#access#mode.Suffix>.Op;
    defvar isSlow = !and(!eq(size, 128), !gt(!size(mode.Operands), 2));
    let AddedComplexity = !add(mode.Rank, bonus), Predicates = !listconcat(needs, !if(isSlow, [UseSTRQro], [])) in
    def : Pat<(op value, mode.Match), !con((opcode stored), !setdagop(mode.Operands, opcode))>;
  }
}

// A constant zero is stored from the zero register, but not at a register offset.
multiclass GeneralStores<SDPatternOperator op, GeneralShape shape, string access, int size> {
  foreach mode = Addressings<size>.All in {
    defvar opcode = Named<"ST"#mode.Infix#access#mode.Suffix>.Op;
    defvar source = !if(!eq(!size(mode.Operands), 2), !cast<DAGOperand>(shape.Regs#"z"), shape.Regs);
    let AddedComplexity = mode.Rank in
    def : Pat<(op (shape.Type source:$a), mode.Match), !con((opcode source:$a), !setdagop(mode.Operands, opcode))>;
  }
}

class GeneralAccess<int size> {
  string Name = !cond(!eq(size, 8) : "BB", !eq(size, 16) : "HH", !eq(size, 32) : "W", true : "X");
}

foreach shape = General in {
  defm : Loads<load, shape.Type, shape.Suffix, shape.Bits>, GeneralStores<store, shape, shape.Suffix, shape.Bits>;
  foreach size = !filter(each, [8, 16, 32], !lt(each, shape.Bits)) in {
    defvar access = GeneralAccess<size>.Name;
    defvar signed = !if(!eq(size, 32), "SW", "S" # !substr(access, 1) # shape.Suffix);
    defvar narrowing = !cast<SDPatternOperator>("truncstorei"#size);
    defm : Loads<!cast<SDPatternOperator>("sextloadi"#size), shape.Type, signed, size>;
    foreach kind = ["zext", "ext"] in
      defm : Loads<!cast<SDPatternOperator>(kind#"loadi"#size), shape.Type, access, size, !eq(shape, Doubleword)>;
    if !eq(shape, Word) then
      defm : GeneralStores<narrowing, Word, access, size>;
    else
      defm : Stores<narrowing, Doubleword.A, access, size, (Low32 GPR64:$a)>;
  }
}

def Scalar_i8 : SIMDShape<i8, i8, "B">;
foreach shape = !listconcat([Scalar_i8, Scalar_f128], Floats, IntegerVectors) in {
  defvar access = !toupper(SizeLetter<shape.Bits>.Letter);
  // On a big-endian target, only the lane-wise instructions keep the lanes in order.
  defvar needs = !if(!gt(shape.Lanes, 1), [IsLE], [HasFPARMv8]);
  let Predicates = needs in defm : Loads<load, shape.Type, access, shape.Bits>;
  defm : Stores<store, shape.A, access, shape.Bits, shape.A, needs>;
}

// Lists of one to four vectors.
foreach count = 1...4 in {
  defvar number = ["One", "Two", "Three", "Four"][!sub(count, 1)];
  defvar longs = [FPR128, QQ, QQQ, QQQQ][!sub(count, 1)];
  defvar address = (ins GPR64sp:$base);
  foreach shape = WithOneLane in {
    defvar vectors = !if(!eq(shape.Bits, 128), longs, [FPR64, DD, DDD, DDDD][!sub(count, 1)]);
    defvar lanes = "v" # shape.Lanes # shape.Letter;
    let mayLoad = true in def LD#count#R#lanes : Inst<(outs vectors:$d), address>;
    foreach interleaved = !if(!or(!eq(count, 1), !eq(shape.Lanes, 1)), [1], [1, count]) in {
      let mayLoad = true in def LD#interleaved#number#lanes : Inst<(outs vectors:$d), address>;
      let mayStore = true in def ST#interleaved#number#lanes : Inst<(outs), !con((ins vectors:$a), address)>;
    }
  }
  foreach size = [8, 16, 32, 64] in {
    defvar oneLane = !con((ins longs:$c, i64imm:$lane), address);
    let mayLoad = true in def LD#count#i#size : Inst<(outs longs:$d), oneLane>, Accumulates;
    let mayStore = true in def ST#count#i#size : Inst<(outs), oneLane>;
  }
}

// These rank last, so they serve only on a big-endian target, or to store from the general bank.
foreach shape = IntegerVectors in {
  defvar lanes = "v" # shape.Lanes # shape.Letter;
  def : Pat<(shape.Type (load GPR64sp:$base)), (Named<"LD1One"#lanes>.Op GPR64sp:$base)>;
  def : Pat<(store shape.Type:$a, GPR64sp:$base), (Named<"ST1One"#lanes>.Op shape.Type:$a, GPR64sp:$base)>;
}

// An unsigned integer that is converted to a wider float is loaded straight into a floating-point register.
foreach float = [Scalar_f32, Scalar_f64] in
foreach size = !filter(each, [8, 16, 32], !lt(each, float.Bits)) in
foreach mode = Addressings<size>.All in {
  defvar read = !cast<SDPatternOperator>(!if(!eq(size, 32), "load", "zextloadi"#size));
  defvar loaded = !setdagop(mode.Operands, Named<"LD"#mode.Infix#!toupper(SizeLetter<size>.Letter)#mode.Suffix>.Op);
  let AddedComplexity = mode.Rank, Predicates = [HasNEON] in
  def : Pat<(float.Type (uint_to_fp (i32 (read mode.Match)))),
            (Named<"UCVTFv1i"#float.Bits>.Op InLowPart<float.Type, (!cast<ValueType>("i"#size) loaded), LowPart<size>.Index>.Tree)>;
}

// Some processors extend a loaded integer in a vector register on its way to a float, by at most two doublings.
class Doubled<int size, dag value, ValueType result, SubRegIndex part> {
  dag Tree = (result (EXTRACT_SUBREG (Named<"SSHLLv"#!div(64, size)#"i"#size#"_shift">.Op value, 0), part));
}
foreach float = [Scalar_f32, Scalar_f64] in
foreach size = [!div(float.Bits, 4), !div(float.Bits, 2)] in
foreach mode = Addressings<size>.All in {
  defvar half = !div(float.Bits, 2);
  defvar read = !cast<SDPatternOperator>(!if(!eq(size, 32), "load", "sextloadi"#size));
  defvar loaded = !setdagop(mode.Operands, Named<"LD"#mode.Infix#!toupper(SizeLetter<size>.Letter)#mode.Suffix>.Op);
  defvar low = InLowPart<f64, (!cast<ValueType>("i"#size) loaded), LowPart<size>.Index>.Tree;
  defvar halfway = !if(!eq(size, half), low, Doubled<size, low, f64, dsub>.Tree);
  let AddedComplexity = mode.Rank, Predicates = [HasNEON, LoadsToConvert] in
  def : Pat<(float.Type (sint_to_fp (i32 (read mode.Match)))),
            (Named<"SCVTFv1i"#float.Bits>.Op Doubled<half, halfway, float.Type, LowPart<float.Bits>.Index>.Tree)>;
}

let hasSideEffects = true in {
  foreach mode = Addressings<64>.All in
    let Pattern = [(A64prefetch timm:$kind, mode.Match)], AddedComplexity = mode.Rank in
    def PRF#!if(!eq(mode.Infix, "UR"), "UM", "M")#mode.Suffix : Inst<(outs), !con((ins i32imm:$kind), mode.Operands)>;

  // The copy and set instructions of MOPS. They write back each pointer and the size.
  let mayStore = true, Defs = [NZCV] in {
    let mayLoad = true, Constraints = "$to = $d, $from = $e, $size = $f" in
    foreach name = ["Copy", "Move"] in
      def MOPSMemory#name#Pseudo
          : Inst<(outs GPR64common:$d, GPR64common:$e, GPR64:$f), (ins GPR64common:$to, GPR64common:$from, GPR64:$size)>;
    foreach name = ["Set", "SetTagging"] in
      let Constraints = "$to = $d, $size = $f" # !if(!eq(name, "Set"), ",@earlyclobber $f", "") in
      def MOPSMemory#name#Pseudo : Inst<(outs GPR64common:$d, GPR64:$f), (ins GPR64common:$to, GPR64:$size, GPR64:$byte)>;
  }
}
