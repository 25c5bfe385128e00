// Integer arithmetic on vectors.

class Neon<string name> { Intrinsic Op = !cast<Intrinsic>("int_aarch64_neon_"#name); }
class Accumulates { string Constraints = "$d = $c"; }
defvar WithOneLane = !listconcat(IntegerVectors, [Vector_v1i64]);

multiclass VectorUnary<SDPatternOperator op, list<SIMDShape> shapes = WithOneLane> {
  foreach shape = shapes in def shape.Suffix : Unary<shape, shape, op>;
}
multiclass VectorBinary<SDPatternOperator op, list<SIMDShape> shapes = WithOneLane> {
  foreach shape = shapes in def shape.Suffix : Binary<shape, op>;
}

// These have opcodes for bytes only, which serve every shape.
multiclass Bitwise<SDPatternOperator op> : VectorBinary<op, ByteVectors> {
  foreach shape = !listremove(WithOneLane, ByteVectors) in
    def : Pat<(op shape.A, shape.B), (!cast<Instruction>(NAME#shape.Bytes) shape.A, shape.B)>;
}

// A sum, or an `or` that is marked disjoint.
def add_and_or_is_add : PatFrags<(ops node:$a, node:$b), [(add node:$a, node:$b), (or node:$a, node:$b)], [{ return false; }]> {
  let GISelPredicateCode = [{ return MI.getOpcode() == TargetOpcode::G_ADD || MI.getFlag(MachineInstr::Disjoint); }];
}

// `op` on each pair of neighbours in two vectors.
class Pairwise<SDNode op, SIMDShape shape>
    : PatFrag<(ops node:$a, node:$b), (op (Either<!eq(shape.Lanes, 2), A64zip1, A64uzp1>.Op node:$a, node:$b),
                                          (Either<!eq(shape.Lanes, 2), A64zip2, A64uzp2>.Op node:$a, node:$b))>;

class Compares<CondCode condition> : PatFrag<(ops node:$a, node:$b), (setcc node:$a, node:$b, condition)>;
multiclass VectorCompare<CondCode condition, CondCode swapped> : VectorBinary<Compares<condition>> {
  if !ne(condition, swapped) then
  foreach shape = IntegerVectors in
    def : Pat<(shape.Type (setcc shape.A, shape.B, swapped)), (!cast<Instruction>(NAME#shape.Suffix) shape.B, shape.A)>;
}
multiclass CompareWithZero<CondCode condition, CondCode swapped> {
  foreach shape = IntegerVectors in {
    def shape.Suffix#rz : Computes<shape, (ins shape.Regs:$a), (setcc shape.A, immAllZerosV, condition)>;
    def : Pat<(shape.Type (setcc immAllZerosV, shape.A, swapped)), (!cast<Instruction>(NAME#shape.Suffix#"rz") shape.A)>;
  }
}

let Predicates = [HasNEON] in {
  defm ADD : VectorBinary<add>;
  defm SUB : VectorBinary<sub>;
  defm MUL : VectorBinary<mul, VectorsUpTo32>;
  defm SQADD : VectorBinary<saddsat>;
  defm UQADD : VectorBinary<uaddsat>;
  defm SQSUB : VectorBinary<ssubsat>;
  defm UQSUB : VectorBinary<usubsat>;
  foreach name = ["sqadd", "uqadd", "sqsub", "uqsub"] in {
    def !toupper(name)#v1i32 : Binary<Shape<i32, FPR32, "">, Neon<name>.Op>;
    def : Pat<(i64 (Neon<name>.Op (i64 FPR64:$a), (i64 FPR64:$b))), (Named<!toupper(name)#"v1i64">.Op FPR64:$a, FPR64:$b)>;
  }
  // LLVM counts these as floating-point instructions.
  let Uses = [FPCR], mayRaiseFPException = true in
  foreach name = ["sqdmulh", "sqrdmulh"] in
    defm !toupper(name) : VectorBinary<Neon<name>.Op, !listremove(VectorsUpTo32, ByteVectors)>;
  foreach op = [smin, smax, umin, umax] in defm !toupper(!cast<string>(op)) : VectorBinary<op, VectorsUpTo32>;
  foreach name = ["sshl", "ushl", "srshl", "urshl", "sqshl", "uqshl"] in defm !toupper(name) : VectorBinary<Neon<name>.Op>;
  foreach name = ["sabd", "uabd", "sminp", "smaxp", "uminp", "umaxp"] in
    defm !toupper(name) : VectorBinary<Neon<name>.Op, VectorsUpTo32>;
  defm ADDP : VectorBinary<int_aarch64_neon_addp, IntegerVectors>;
  foreach name = ["zip1", "zip2", "uzp1", "uzp2", "trn1", "trn2"] in
    defm !toupper(name) : VectorBinary<!cast<SDNode>("A64"#name), IntegerVectors>;

  defm NEG : VectorUnary<PatFrag<(ops node:$a), (sub immAllZerosV, node:$a)>>;
  defm ABS : VectorUnary<abs>;
  defm SQABS : VectorUnary<int_aarch64_neon_sqabs>;
  defm SQNEG : VectorUnary<int_aarch64_neon_sqneg>;
  defm CLZ : VectorUnary<ctlz, VectorsUpTo32>;
  defm CLS : VectorUnary<int_aarch64_neon_cls, VectorsUpTo32>;
  defm CNT : VectorUnary<ctpop, ByteVectors>;
  defm RBIT : VectorUnary<bitreverse, ByteVectors>;

  defm AND : Bitwise<and>;
  defm ORR : Bitwise<or>;
  defm EOR : Bitwise<xor>;
  defm BIC : Bitwise<WithInverse<and, vnot>>;
  defm ORN : Bitwise<WithInverse<or, vnot>>;
  defm NOT : VectorUnary<null_frag, ByteVectors>;
  foreach shape = ByteVectors in def BSP#shape.Suffix : Computes<shape, (ins shape.Regs:$a, shape.Regs:$b, shape.Regs:$c)>;
  foreach shape = WithOneLane in {
    def : Pat<(vnot shape.A), (Named<"NOT"#shape.Bytes>.Op shape.A)>;
    foreach choice = [(A64bsp shape.A, shape.B, shape.C), (or (and shape.A, shape.B), (and (vnot shape.A), shape.C))] in
      def : Pat<choice, (Named<"BSP"#shape.Bytes>.Op shape.A, shape.B, shape.C)>;
  }

  defm CMEQ : VectorCompare<SETEQ, SETEQ>, CompareWithZero<SETEQ, SETEQ>;
  defm CMGT : VectorCompare<SETGT, SETLT>, CompareWithZero<SETGT, SETLT>;
  defm CMGE : VectorCompare<SETGE, SETLE>, CompareWithZero<SETGE, SETLE>;
  defm CMLT : CompareWithZero<SETLT, SETGT>;
  defm CMLE : CompareWithZero<SETLE, SETGE>;
  defm CMHI : VectorCompare<SETUGT, SETULT>;
  defm CMHS : VectorCompare<SETUGE, SETULE>;
  defm CMTST : VectorBinary<PatFrag<(ops node:$a, node:$b), (vnot (seteq (and node:$a, node:$b), immAllZerosV))>, IntegerVectors>;

  foreach shape = IntegerVectors in {
    defvar right = !cast<Within>("RightShift"#shape.ElementBits);
    def : Pat<(shape.Type (setgt shape.A, immAllOnesV)), (Named<"CMGE"#shape.Suffix#"rz">.Op shape.A)>;
    def : Pat<(shape.Type (vnot (seteq shape.A, immAllZerosV))), (Named<"CMTST"#shape.Suffix>.Op shape.A, shape.A)>;
    def : Pat<(A64vashr shape.A, (i32 !sub(shape.ElementBits, 1))), (Named<"CMLT"#shape.Suffix#"rz">.Op shape.A)>;

    def : Pat<(Pairwise<add, shape> shape.A, shape.B), (Named<"ADDP"#shape.Suffix>.Op shape.A, shape.B)>;

    def SHL#shape.Suffix#_shift : Computes<shape, (ins shape.Regs:$a, i32imm:$n)>;
    foreach op = [Operation<"S", A64vashr>, Operation<"U", A64vlshr>] in {
      def ""#op.Name#SHR#shape.Suffix#_shift : Computes<shape, (ins shape.Regs:$a, right:$n), (op.Node shape.A, right:$n)>;
      def ""#op.Name#SRA#shape.Suffix#_shift
          : Computes<shape, (ins shape.Regs:$c, shape.Regs:$a, right:$n), (add_and_or_is_add shape.C, (op.Node shape.A, right:$n))>, Accumulates;
    }
  }

  def SHLd : Computes<Vector_v1i64, (ins FPR64:$a, i32imm:$n)>;
  foreach op = [Operation<"S", A64vashr>, Operation<"U", A64vlshr>] in
    def ""#op.Name#SHRd : Computes<Vector_v1i64, (ins FPR64:$a, RightShift64:$n), (op.Node Vector_v1i64.A, RightShift64:$n)>;

  // Between a short vector, or the upper half of a long one, and elements of twice the size.
  foreach short = ShortVectors in {
    defvar size = short.ElementBits;
    defvar wide = VectorOf<short.Lanes, "i", !mul(size, 2)>.Shape;
    defvar long = VectorOf<!mul(short.Lanes, 2), "i", size>.Shape;
    defvar high = !cast<ComplexPattern>("extract_high_"#size);
    defvar left = !cast<Within>("LeftShift"#size);
    defvar right = !cast<Within>("RightShift"#size);
    defvar inLow = InLowPart<long.Type, short.C, dsub>.Tree;

    foreach sign = ["S", "U"] in {
      defvar extend = !if(!eq(sign, "S"), sext, zanyext);
      defvar multiply = !if(!eq(sign, "S"), A64smull, A64umull);
      foreach source = [short, long] in {
        defvar both = source.Suffix # "_" # wide.Suffix;
        defvar a = !if(!eq(source, short), short.A, (short.Type (high long.A)));
        defvar b = !if(!eq(source, short), short.B, (short.Type (high long.B)));
        defvar two = (ins source.Regs:$a, source.Regs:$b);
        def ""#sign#SHLL#source.Suffix#_shift : Computes<wide, (ins source.Regs:$a, i32imm:$n)>;
        def : Pat<(wide.Type (extend a)), (Named<sign#"SHLL"#source.Suffix#"_shift">.Op source.Regs:$a, (i32 0))>;
        def : Pat<(shl (wide.Type (Either<!eq(sign, "S"), sext, zext>.Op a)), (wide.Type (A64dup left:$n))),
                  (Named<sign#"SHLL"#source.Suffix#"_shift">.Op source.Regs:$a, left:$n)>;
        def ""#sign#MULL#both : Computes<wide, two, (multiply a, b)>;
        foreach op = [Operation<"ADD", add>, Operation<"SUB", sub>] in {
          def ""#sign#op.Name#L#both : Computes<wide, two, (op.Node (extend a), (extend b))>;
          def ""#sign#op.Name#W#both : Computes<wide, (ins FPR128:$a, source.Regs:$b), (op.Node wide.A, (extend b))>;
          def ""#sign#ML#!substr(op.Name, 0, 1)#L#both
              : Computes<wide, !con((ins FPR128:$c), two), (op.Node wide.C, (multiply a, b))>, Accumulates;
        }
      }
      defvar products = sign # "MULL";
      def : Pat<(Either<!eq(sign, "S"), mulhs, mulhu>.Op long.A, long.B),
                (Named<"UZP2"#long.Suffix>.Op
                    (Named<products#short.Suffix#"_"#wide.Suffix>.Op (short.Type (EXTRACT_SUBREG FPR128:$a, dsub)),
                                                                      (short.Type (EXTRACT_SUBREG FPR128:$b, dsub))),
                    (Named<products#long.Suffix#"_"#wide.Suffix>.Op FPR128:$a, FPR128:$b))>;
    }
    def UABDL#short.Suffix#_#wide.Suffix : Computes<wide, (ins FPR64:$a, FPR64:$b), (abs (sub (zext short.A), (zext short.B)))>;

    def XTN#short.Suffix : Unary<short, wide, trunc>;
    def XTN#long.Suffix : Computes<long, (ins FPR128:$c, FPR128:$a)>, Accumulates;
    def : Pat<(long.Type (concat_vectors short.C, (trunc wide.A))), (Named<"XTN"#long.Suffix>.Op inLow, FPR128:$a)>;
    def : Pat<(long.Type (concat_vectors (short.Type (trunc wide.A)), (trunc wide.B))),
              (Named<"UZP1"#long.Suffix>.Op FPR128:$a, FPR128:$b)>;
    if !lt(size, 32) then {
      defvar half = VectorOf<!div(short.Lanes, 2), "i", !mul(size, 2)>.Shape;
      def : Pat<(short.Type (trunc (concat_vectors half.A, half.B))), (Named<"UZP1"#short.Suffix>.Op FPR64:$a, FPR64:$b)>;
    }
    def SHRN#short.Suffix#_shift : Computes<short, (ins FPR128:$a, right:$n), (trunc (AnyOfTwo<A64vashr, A64vlshr> wide.A, right:$n))>;
    def SHRN#long.Suffix#_shift : Computes<long, (ins FPR128:$c, FPR128:$a, right:$n)>, Accumulates;
    def : Pat<(long.Type (concat_vectors short.C, (trunc (AnyOfTwo<A64vashr, A64vlshr> wide.A, right:$n)))),
              (Named<"SHRN"#long.Suffix#"_shift">.Op inLow, FPR128:$a, right:$n)>;
    foreach op = [Operation<"ADD", add>, Operation<"SUB", sub>] in {
      defvar narrowed = (short.Type (trunc (A64vlshr (op.Node wide.A, wide.B), (i32 size))));
      defvar name = op.Name # "HN" # wide.Suffix # "_";
      def ""#name#short.Suffix : Computes<short, (ins FPR128:$a, FPR128:$b), narrowed>;
      def ""#name#long.Suffix : Computes<long, (ins FPR128:$c, FPR128:$a, FPR128:$b)>, Accumulates;
      def : Pat<(long.Type (concat_vectors short.C, narrowed)),
                (Named<name#long.Suffix>.Op (SUBREG_TO_REG (i32 0), short.C, dsub), FPR128:$a, FPR128:$b)>;
    }
  }

  // Sums of neighbours, and reductions to one scalar.
  foreach shape = VectorsUpTo32 in {
    defvar size = shape.ElementBits;
    defvar doubled = !mul(size, 2);
    defvar paired = VectorOf<!div(shape.Lanes, 2), "i", doubled>.Shape;
    defvar both = shape.Suffix # "_" # paired.Suffix;
    defvar scalar = Shape<shape.Element, shape.ElementRegs, "">;
    foreach sign = ["s", "u"] in {
      defvar prefix = !toupper(sign);
      defvar pairs = !cast<SDNode>("A64"#sign#"addlp");
      defvar across = (!cast<SDNode>("A64"#sign#"addlv") shape.A);
      defvar holder = !if(!eq(size, 32), v2i64, v4i32);
      def ""#prefix#ADDLP#both : Unary<paired, shape, pairs>;
      def ""#prefix#ADALP#both : Computes<paired, (ins paired.Regs:$c, shape.Regs:$a), (add paired.C, (pairs shape.A))>, Accumulates;
      if !gt(shape.Lanes, 2) then {
        defvar total = Shape<paired.Element, paired.ElementRegs, "">;
        def ""#prefix#ADDLV#shape.Suffix#v : Computes<total, (ins shape.Regs:$a), (vecreduce_add (paired.Type (pairs shape.A)))>;
        def : Pat<(holder across),
                  (SUBREG_TO_REG (i64 0), (total.Type (Named<prefix#"ADDLV"#shape.Suffix#"v">.Op shape.A)), LowPart<doubled>.Index)>;
      } else {
        def : Pat<(holder across), InLowPart<v2i64, (Named<prefix#"ADDLP"#both>.Op shape.A), dsub>.Tree>;
      }
    }
    foreach name = ["add", "smin", "smax", "umin", "umax"] in {
      defvar reduce = !cast<SDNode>("vecreduce_"#name);
      defvar intrinsics = !if(!eq(name, "add"), ["saddv", "uaddv"], [name#"v"]);
      if !gt(shape.Lanes, 2) then {
        def !toupper(name)#V#shape.Suffix#v : Unary<scalar, shape, reduce>;
        foreach each = intrinsics in
          def : Pat<(shape.Element (Neon<each>.Op shape.A)), (Named<!toupper(name)#"V"#shape.Suffix#"v">.Op shape.A)>;
      } else {
        defvar pair = (i32 (EXTRACT_SUBREG (Named<!toupper(name)#"Pv2i32">.Op shape.A, shape.A), ssub));
        def : Pat<(i32 (reduce shape.A)), pair>;
        foreach each = intrinsics in def : Pat<(i32 (Neon<each>.Op shape.A)), pair>;
      }
    }
  }
  def ADDPv2i64p : Unary<Shape<i64, FPR64, "">, Vector_v2i64, vecreduce_add>;
  foreach name = ["saddv", "uaddv"] in def : Pat<(i64 (Neon<name>.Op Vector_v2i64.A)), (ADDPv2i64p FPR128:$a)>;
  def : Pat<(i64 (add (vector_extract Vector_v2i64.A, (i64 0)), (vector_extract Vector_v2i64.A, (i64 1)))), (ADDPv2i64p FPR128:$a)>;
}

foreach name = ["EOR3", "BCAX"] in def ""#name : Computes<Vector_v16i8, (ins FPR128:$a, FPR128:$b, FPR128:$c)>;
let Predicates = [HasSHA3] in
foreach shape = LongVectors in {
  def : Pat<(xor (xor shape.A, shape.B), shape.C), (EOR3 shape.A, shape.B, shape.C)>;
  def : Pat<(xor shape.A, (and shape.B, (vnot shape.C))), (BCAX shape.A, shape.B, shape.C)>;
}

let Predicates = [HasDotProd] in
foreach bytes = ByteVectors in
foreach sign = ["s", "u"] in {
  defvar sums = VectorOf<!div(bytes.Lanes, 4), "i", 32>.Shape;
  def !toupper(sign)#DOT#bytes.Suffix
      : Computes<sums, (ins sums.Regs:$c, bytes.Regs:$a, bytes.Regs:$b), (!cast<SDNode>("A64"#sign#"dot") sums.C, bytes.A, bytes.B)>,
        Accumulates;
}

// A round of AES and its mixing step fuse if the second overwrites the first's result.
foreach step = [["aese", "aesmc"], ["aesd", "aesimc"]] in {
  defvar round = !cast<Intrinsic>("int_aarch64_crypto_"#step[0]);
  defvar mix = !cast<Intrinsic>("int_aarch64_crypto_"#step[1]);
  defvar block = Vector_v16i8;
  let Predicates = [HasAES] in {
    def !toupper(step[0])#rr : Computes<block, (ins FPR128:$c, FPR128:$a), (round block.C, block.A)>, Accumulates;
    def !toupper(step[1])#rr : Unary<block, block, mix>;
  }
  def !toupper(step[1])#rrTied : Computes<block, (ins FPR128:$c)>, Accumulates;
  let Predicates = [HasFuseAES] in
  def : Pat<(mix (round block.A, block.B)), (Named<!toupper(step[1])#"rrTied">.Op (Named<!toupper(step[0])#"rr">.Op block.A, block.B))>;
}
def SHA1Hrr : Inst<(outs FPR32:$d), (ins FPR32:$a)>;
