// Atomic and exclusive accesses.

let IsAtomic = true in {
  class OrderedLoad<SDPatternOperator op, bit acquires> : PatFrag<(ops node:$at), (op node:$at)> {
    let IsAtomicOrderingAcquireOrStronger = acquires;
  }
  class AcquireOnly<SDPatternOperator op> : PatFrag<(ops node:$at), (op node:$at)> { let IsAtomicOrderingAcquire = true; }
  class OrderedStore<SDPatternOperator op, bit releases> : PatFrag<(ops node:$value, node:$at), (op node:$value, node:$at)> {
    let IsAtomicOrderingReleaseOrStronger = releases;
  }
}

// An intrinsic whose memory operand has this size.
class OfSize<dag parameters, Intrinsic op, int size> : PatFrag<parameters, !setdagop(parameters, op), [{ return false; }]> {
  let GISelPredicateCode = "return isLoadStoreOfNumBytes(MI, " # !div(size, 8) # ");";
}

// Each ordering, and its letters in an opcode.
defvar Orderings = [["monotonic", ""], ["acquire", "A"], ["release", "L"], ["acq_rel", "AL"], ["seq_cst", "AL"]];
defvar OrderLetters = ["", "A", "L", "AL"];
defvar Updates = [["swap", "SWP"], ["load_add", "LDADD"], ["load_or", "LDSET"], ["load_xor", "LDEOR"],
                  ["load_min", "LDSMIN"], ["load_max", "LDSMAX"], ["load_umin", "LDUMIN"], ["load_umax", "LDUMAX"]];
defvar Base = (ins GPR64sp:$base);

foreach size = [8, 16, 32, 64] in {
  defvar shape = !if(!eq(size, 64), Doubleword, Word);
  defvar access = GeneralAccess<size>.Name;
  defvar letter = !substr(access, 0, 1);
  defvar regs = shape.Regs;
  defvar write = !cast<SDPatternOperator>("atomic_store_"#size);

  let mayLoad = true in {
    def LDAPR#letter : Inst<(outs regs:$d), Base>;
    let hasSideEffects = true in def LDAR#letter : Inst<(outs regs:$d), Base>;
  }
  let mayStore = true, hasSideEffects = true in def STLR#letter : Inst<(outs), (ins regs:$a, GPR64sp:$base)>;

  defvar near = !cast<Addressing>("Unscaled"#size);
  defvar wordless = !if(!eq(size, 32), "", letter);
  let mayLoad = true in def LDAPUR#wordless#i : Inst<(outs regs:$d), near.Operands>;
  let mayStore = true in def STLUR#letter#i : Inst<(outs), !con((ins regs:$a), near.Operands)>;
  let Predicates = [HasRCPC_IMMO], AddedComplexity = near.Rank in
  def : Pat<(OrderedStore<write, true> shape.A, near.Match), !setdagop(!con((ins regs:$a), near.Operands), Named<"STLUR"#letter#"i">.Op)>;

  foreach kind = !if(!lt(size, 32), ["aext", "zext"], ["nonext"]) in {
    defvar read = !cast<SDPatternOperator>("atomic_load_"#kind#"_"#size);
    defm : Loads<OrderedLoad<read, false>, shape.Type, access, size>;
    let Predicates = [HasRCPC_IMMO, UseLDAPUR], AddedComplexity = near.Rank in
    def : Pat<(shape.Type (AcquireOnly<read> near.Match)), !setdagop(near.Operands, Named<"LDAPUR"#wordless#"i">.Op)>;
    let Predicates = [HasRCPC], AddedComplexity = 1 in
    def : Pat<(shape.Type (AcquireOnly<read> GPR64sp:$base)), (Named<"LDAPR"#letter>.Op GPR64sp:$base)>;
    def : Pat<(shape.Type (OrderedLoad<read, true> GPR64sp:$base)), (Named<"LDAR"#letter>.Op GPR64sp:$base)>;
  }
  defm : Stores<OrderedStore<write, false>, shape.A, access, size>;
  def : Pat<(OrderedStore<write, true> shape.A, GPR64sp:$base), (Named<"STLR"#letter>.Op shape.A, GPR64sp:$base)>;

  let mayLoad = true, mayStore = true, hasSideEffects = true in {
    foreach order = OrderLetters in {
      def CAS#order#letter : Inst<(outs regs:$d), (ins regs:$c, regs:$a, GPR64sp:$base)>, Accumulates;
      foreach name = !listconcat(!foreach(update, Updates, update[1]), ["LDCLR"]) in
        let hasSideEffects = !ne(name, "SWP") in def ""#name#order#letter : Inst<(outs regs:$d), (ins regs:$a, GPR64sp:$base)>;
    }
    let Constraints = "@earlyclobber $d,@earlyclobber $status", hasSideEffects = false in
    def CMP_SWAP_#size : Inst<(outs regs:$d, GPR32:$status), (ins GPR64:$base, regs:$c, regs:$a)>;
    foreach name = ["LDXR", "LDAXR"] in def ""#name#letter : Inst<(outs regs:$d), Base>;
    let Constraints = "@earlyclobber $status" in
    foreach name = ["STXR", "STLXR"] in def ""#name#letter : Inst<(outs GPR32:$status), (ins regs:$a, GPR64sp:$base)>;
  }

  let Predicates = [HasLSE] in
  foreach ordering = Orderings in {
    defvar tail = "_i" # size # "_" # ordering[0];
    defvar suffix = ordering[1] # letter;
    def : Pat<(!cast<SDPatternOperator>("atomic_cmp_swap"#tail) GPR64sp:$base, shape.C, shape.A),
              (Named<"CAS"#suffix>.Op shape.C, shape.A, GPR64sp:$base)>;
    foreach update = Updates in
      def : Pat<(!cast<SDPatternOperator>("atomic_"#update[0]#tail) GPR64sp:$base, shape.A), (Named<update[1]#suffix>.Op shape.A, GPR64sp:$base)>;
    // The operand is negated or inverted first.
    foreach update = [["sub", "LDADD", "SUB"], ["and", "LDCLR", "ORN"]] in
      def : Pat<(!cast<SDPatternOperator>("atomic_load_"#update[0]#tail) GPR64sp:$base, shape.A),
                (Named<update[1]#suffix>.Op (Named<update[2]#shape.Suffix#"rr">.Op shape.Zero, shape.A), GPR64sp:$base)>;
  }
  let Predicates = [HasNoLSE] in
  def : Pat<(!cast<SDPatternOperator>("atomic_cmp_swap_i"#size) GPR64:$base, shape.C, shape.A),
            (Named<"CMP_SWAP_"#size>.Op GPR64:$base, shape.C, shape.A)>;

  // The intrinsics work on doublewords, whatever the size in memory.
  defvar mask = !sub(!shl(1, size), 1);
  foreach name = ["ldxr", "ldaxr"] in {
    defvar read = (OfSize<(ops node:$at), !cast<Intrinsic>("int_aarch64_"#name), size> GPR64sp:$base);
    defvar loaded = (Named<!toupper(name)#letter>.Op GPR64sp:$base);
    if !eq(size, 64) then
      def : Pat<read, loaded>;
    else
      foreach tree = [read, (and read, mask)] in def : Pat<tree, (ZeroExtended loaded)>;
  }
  foreach name = ["stxr", "stlxr"] in {
    defvar write = OfSize<(ops node:$value, node:$at), !cast<Intrinsic>("int_aarch64_"#name), size>;
    defvar opcode = Named<!toupper(name)#letter>.Op;
    if !eq(size, 64) then {
      def : Pat<(write GPR64:$a, GPR64sp:$base), (opcode GPR64:$a, GPR64sp:$base)>;
    } else {
      foreach value = [Doubleword.A, (and Doubleword.A, mask)] in
        def : Pat<(write value, GPR64sp:$base), (opcode (Low32 GPR64:$a), GPR64sp:$base)>;
      def : Pat<(write (zext !if(!eq(size, 32), Word.A, (and Word.A, mask))), GPR64sp:$base), (opcode GPR32:$a, GPR64sp:$base)>;
    }
  }
}

// Pairs of doublewords.
let mayLoad = true in def LDIAPPX : Inst<(outs GPR64:$d, GPR64:$e), Base>;
let mayStore = true in def STILPX : Inst<(outs), (ins GPR64:$a, GPR64:$b, GPR64sp:$base)>;
let mayLoad = true, mayStore = true, hasSideEffects = true in {
  foreach name = ["LDXPX", "LDAXPX"] in def ""#name : Inst<(outs GPR64:$d, GPR64:$e), Base>;
  let Constraints = "@earlyclobber $status" in
  foreach name = ["stxp", "stlxp"] in
    let Pattern = [(set GPR32:$status, (!cast<Intrinsic>("int_aarch64_"#name) GPR64:$a, GPR64:$b, GPR64sp:$base))] in
    def !toupper(name)#X : Inst<(outs GPR32:$status), (ins GPR64:$a, GPR64:$b, GPR64sp:$base)>;
  foreach order = OrderLetters in
    def CASP#order#X : Inst<(outs XSeqPairsClass:$d), (ins XSeqPairsClass:$c, XSeqPairsClass:$a, GPR64sp:$base)>, Accumulates;
  let Constraints = "@earlyclobber $d,@earlyclobber $e,@earlyclobber $status" in
  foreach order = ["", "_ACQUIRE", "_RELEASE", "_MONOTONIC"] in
    def CMP_SWAP_128#order : Inst<(outs GPR64common:$d, GPR64common:$e, GPR32common:$status),
                                  (ins GPR64:$base, GPR64:$oldLow, GPR64:$oldHigh, GPR64:$newLow, GPR64:$newHigh)>;
}

