// The generic opcodes, grouped by their operands.

multiclass GenericOpcodes<list<string> names, dag results, dag operands> {
  let OutOperandList = results, InOperandList = operands in
  foreach name = names in def NAME#name : GenericInstruction;
}
multiclass GenericValues<list<string> names, dag operands> : GenericOpcodes<names, (outs type0:$dst), operands>;
multiclass GenericActions<list<string> names, dag operands> : GenericOpcodes<names, (outs), operands>;
multiclass GenericUnary<list<string> names> : GenericValues<names, (ins type0:$a)>;
multiclass GenericBinary<list<string> names> : GenericValues<names, (ins type0:$a, type0:$b)>;
multiclass GenericTernary<list<string> names> : GenericValues<names, (ins type0:$a, type0:$b, type0:$c)>;
multiclass GenericConversions<list<string> names> : GenericValues<names, (ins type1:$a)>;
// The second operand has a type of its own, as the amount of a shift does.
multiclass GenericMixed<list<string> names> : GenericValues<names, (ins type0:$a, type1:$b)>;
multiclass GenericWithFlag<list<string> names, dag operands>
    : GenericOpcodes<names, (outs type0:$dst, type1:$flag), operands>;

// Leaves.
defm G_ : GenericValues<["IMPLICIT_DEF"], (ins)>;
defm G_ : GenericValues<["PHI"], (ins variable_ops)>;
defm G_ : GenericValues<["CONSTANT", "FCONSTANT", "GLOBAL_VALUE", "CONSTANT_POOL", "BLOCK_ADDR", "JUMP_TABLE",
                         "VSCALE", "STEP_VECTOR"], (ins unknown:$value)>;
defm G_ : GenericOpcodes<["FRAME_INDEX"], (outs ptype0:$dst), (ins unknown:$slot)>;
defm G_ : GenericValues<["PTRAUTH_GLOBAL_VALUE"], (ins unknown:$global, i32imm:$key, type1:$address, i64imm:$salt)>;

// Integers and pointers.
defm G_ : GenericUnary<["ABS", "BITREVERSE", "BSWAP", "FREEZE", "CONSTANT_FOLD_BARRIER"]>;
defm G_ : GenericBinary<["SUB", "SDIV", "UDIV", "SREM", "UREM", "SSUBSAT", "USUBSAT"]>;
defm G_ : GenericMixed<["SHL", "LSHR", "ASHR", "ROTL", "ROTR", "SSHLSAT", "USHLSAT"]>;
defm G_ : GenericConversions<["ANYEXT", "SEXT", "ZEXT", "TRUNC", "TRUNC_SSAT_S", "TRUNC_SSAT_U", "TRUNC_USAT_U",
                              "BITCAST", "INTTOPTR", "PTRTOINT", "ADDRSPACE_CAST",
                              "CTLZ", "CTLZ_ZERO_UNDEF", "CTTZ", "CTTZ_ZERO_UNDEF", "CTPOP"]>;
defm G_ : GenericValues<["SEXT_INREG", "ASSERT_SEXT", "ASSERT_ZEXT", "ASSERT_ALIGN"], (ins type0:$a, untyped_imm_0:$n)>;
defm G_ : GenericValues<["FSHL", "FSHR"], (ins type0:$high, type0:$low, type1:$amount)>;
defm G_ : GenericValues<["SBFX", "UBFX"], (ins type0:$a, type1:$from, type1:$width)>;
defm G_ : GenericOpcodes<["SDIVREM", "UDIVREM"], (outs type0:$quotient, type0:$rest), (ins type0:$a, type0:$b)>;
defm G_ : GenericOpcodes<["PTR_ADD", "PTRMASK"], (outs ptype0:$dst), (ins ptype0:$a, type1:$b)>;
defm G_ : GenericWithFlag<["SSUBO", "USUBO"], (ins type0:$a, type0:$b)>;
defm G_ : GenericWithFlag<["SADDE", "UADDE", "SSUBE", "USUBE"], (ins type0:$a, type0:$b, type1:$carry)>;
defvar FixedPointOperands = (ins type0:$a, type0:$b, untyped_imm_0:$scale);
defm G_ : GenericValues<["SDIVFIX", "UDIVFIX", "SDIVFIXSAT", "UDIVFIXSAT"], FixedPointOperands>;
let isCommutable = true in {
  defm G_ : GenericBinary<["ADD", "MUL", "AND", "OR", "XOR", "SMULH", "UMULH", "SADDSAT", "UADDSAT",
                           "SMIN", "SMAX", "UMIN", "UMAX", "ABDS", "ABDU"]>;
  defm G_ : GenericWithFlag<["SADDO", "UADDO", "SMULO", "UMULO"], (ins type0:$a, type0:$b)>;
  defm G_ : GenericValues<["SMULFIX", "UMULFIX", "SMULFIXSAT", "UMULFIXSAT"], FixedPointOperands>;
}

// Comparisons.
defm G_ : GenericValues<["ICMP", "FCMP"], (ins unknown:$predicate, type1:$a, type1:$b)>;
defm G_ : GenericValues<["SCMP", "UCMP"], (ins type1:$a, type1:$b)>;
defm G_ : GenericValues<["IS_FPCLASS"], (ins type1:$a, unknown:$classes)>;
defm G_ : GenericValues<["SELECT"], (ins type1:$condition, type0:$a, type0:$b)>;

// Floating point.
defm G_F : GenericUnary<["NEG", "ABS", "SQRT", "CANONICALIZE", "CEIL", "FLOOR", "RINT", "NEARBYINT",
                         "EXP", "EXP2", "EXP10", "LOG", "LOG2", "LOG10",
                         "SIN", "COS", "TAN", "ASIN", "ACOS", "ATAN", "SINH", "COSH", "TANH"]>;
defm G_INTRINSIC_ : GenericUnary<["TRUNC", "ROUND", "ROUNDEVEN"]>;
defm G_F : GenericBinary<["SUB", "DIV", "REM", "POW", "ATAN2"]>;
let isCommutable = true in
defm G_F : GenericBinary<["ADD", "MUL", "MINNUM", "MAXNUM", "MINNUM_IEEE", "MAXNUM_IEEE",
                          "MINIMUM", "MAXIMUM", "MINIMUMNUM", "MAXIMUMNUM"]>;
defm G_F : GenericTernary<["MA", "MAD"]>;
defm G_F : GenericMixed<["COPYSIGN", "LDEXP", "POWI"]>;
defm G_ : GenericConversions<["FPEXT", "FPTRUNC", "FPTOSI", "FPTOUI", "FPTOSI_SAT", "FPTOUI_SAT", "SITOFP", "UITOFP",
                              "LROUND", "LLROUND", "INTRINSIC_LRINT", "INTRINSIC_LLRINT"]>;
defm G_ : GenericValues<["INTRINSIC_FPTRUNC_ROUND"], (ins type1:$a, i32imm:$mode)>;
defm G_ : GenericOpcodes<["FSINCOS"], (outs type0:$sine, type0:$cosine), (ins type0:$a)>;
defm G_ : GenericOpcodes<["FFREXP"], (outs type0:$fraction, type1:$exponent), (ins type0:$a)>;
let mayRaiseFPException = true, hasSideEffects = true in {
  defm G_STRICT_F : GenericUnary<["SQRT"]>;
  defm G_STRICT_F : GenericBinary<["SUB", "DIV", "REM"]>;
  let isCommutable = true in defm G_STRICT_F : GenericBinary<["ADD", "MUL"]>;
  defm G_STRICT_F : GenericTernary<["MA"]>;
  defm G_STRICT_F : GenericMixed<["LDEXP"]>;
}

// Parts and vectors.
defm G_ : GenericValues<["MERGE_VALUES", "BUILD_VECTOR", "BUILD_VECTOR_TRUNC", "CONCAT_VECTORS"],
                        (ins type1:$first, variable_ops)>;
defm G_ : GenericOpcodes<["UNMERGE_VALUES"], (outs type0:$first, variable_ops), (ins type1:$whole)>;
defm G_ : GenericValues<["EXTRACT", "EXTRACT_SUBVECTOR"], (ins type1:$whole, untyped_imm_0:$at)>;
defm G_ : GenericValues<["INSERT", "INSERT_SUBVECTOR"], (ins type0:$whole, type1:$part, untyped_imm_0:$at)>;
defm G_ : GenericValues<["EXTRACT_VECTOR_ELT"], (ins type1:$vector, type2:$lane)>;
defm G_ : GenericValues<["INSERT_VECTOR_ELT"], (ins type0:$vector, type1:$element, type2:$lane)>;
defm G_ : GenericValues<["SHUFFLE_VECTOR"], (ins type1:$a, type1:$b, unknown:$mask)>;
defm G_ : GenericValues<["VECTOR_COMPRESS"], (ins type0:$vector, type1:$mask, type0:$filler)>;
defm G_ : GenericConversions<["SPLAT_VECTOR"]>;
defm G_VECREDUCE_ : GenericConversions<["ADD", "MUL", "AND", "OR", "XOR", "SMIN", "SMAX", "UMIN", "UMAX",
                                        "FADD", "FMUL", "FMIN", "FMAX", "FMINIMUM", "FMAXIMUM"]>;
defm G_VECREDUCE_SEQ_ : GenericValues<["FADD", "FMUL"], (ins type1:$start, type2:$vector)>;

// Memory.
let mayLoad = true in {
  defm G_ : GenericValues<["LOAD", "SEXTLOAD", "ZEXTLOAD"], (ins ptype1:$address)>;
  defm G_INDEXED_ : GenericOpcodes<["LOAD", "SEXTLOAD", "ZEXTLOAD"], (outs type0:$dst, ptype1:$next),
                                   (ins ptype1:$base, type2:$step, unknown:$isPre)>;
}
let mayStore = true in {
  defm G_ : GenericActions<["STORE"], (ins type0:$value, ptype1:$address)>;
  defm G_INDEXED_ : GenericOpcodes<["STORE"], (outs ptype0:$next),
                                   (ins type1:$value, ptype0:$base, ptype2:$step, unknown:$isPre)>;
  defm G_ : GenericActions<["MEMSET"], (ins ptype0:$to, type1:$byte, type2:$size, untyped_imm_0:$isTail)>;
  defm G_ : GenericActions<["BZERO"], (ins ptype0:$to, type1:$size, untyped_imm_0:$isTail)>;
  defm G_ : GenericActions<["VASTART"], (ins type0:$list)>;
  let hasSideEffects = true in defm G_ : GenericActions<["TRAP"], (ins)>;
}
let mayLoad = true, mayStore = true in {
  defm G_ : GenericActions<["MEMCPY", "MEMMOVE"], (ins ptype0:$to, ptype1:$from, type2:$size, untyped_imm_0:$isTail)>;
  defm G_ : GenericActions<["MEMCPY_INLINE"], (ins ptype0:$to, ptype1:$from, type2:$size)>;
  defm G_ : GenericValues<["VAARG"], (ins type1:$list, unknown:$alignment)>;
  defm G_ATOMICRMW_ : GenericValues<["XCHG", "ADD", "SUB", "AND", "NAND", "OR", "XOR", "MIN", "MAX", "UMIN", "UMAX",
                                     "FADD", "FSUB", "FMIN", "FMAX", "FMINIMUM", "FMAXIMUM",
                                     "UINC_WRAP", "UDEC_WRAP", "USUB_COND", "USUB_SAT"],
                                    (ins ptype1:$address, type0:$value)>;
  defm G_ATOMIC_ : GenericValues<["CMPXCHG"], (ins ptype1:$address, type0:$old, type0:$new)>;
  defm G_ATOMIC_ : GenericWithFlag<["CMPXCHG_WITH_SUCCESS"], (ins type2:$address, type0:$old, type0:$new)>;
  let hasSideEffects = true in
  defm G_ : GenericActions<["PREFETCH"], (ins ptype0:$address, i32imm:$isWrite, i32imm:$locality, i32imm:$isData)>;
}

// The state of the machine.
let hasSideEffects = true in {
  defm G_ : GenericValues<["GET_FPENV", "GET_FPMODE", "GET_ROUNDING", "READCYCLECOUNTER", "READSTEADYCOUNTER"], (ins)>;
  defm G_ : GenericActions<["SET_FPENV", "SET_FPMODE"], (ins type0:$state)>;
  defm G_ : GenericActions<["RESET_FPENV", "RESET_FPMODE", "DEBUGTRAP"], (ins)>;
  defm G_ : GenericActions<["UBSANTRAP"], (ins i8imm:$kind)>;
  defm G_ : GenericActions<["FENCE"], (ins i32imm:$ordering, i32imm:$scope)>;
  defm G_ : GenericOpcodes<["DYN_STACKALLOC"], (outs ptype0:$dst), (ins type1:$size, i32imm:$alignment)>;
  defm G_ : GenericOpcodes<["STACKSAVE"], (outs ptype0:$dst), (ins)>;
  defm G_ : GenericActions<["STACKRESTORE"], (ins ptype0:$saved)>;
  let isConvergent = true in {
    defm G_ : GenericValues<["READ_REGISTER"], (ins unknown:$name)>;
    defm G_ : GenericActions<["WRITE_REGISTER"], (ins unknown:$name, type0:$value)>;
  }
}

foreach convergent = [0, 1] in
foreach effects = [0, 1] in
let isConvergent = convergent, mayLoad = effects, mayStore = effects, hasSideEffects = effects in
defm G_INTRINSIC : GenericActions<[!if(convergent, "_CONVERGENT", "") # !if(effects, "_W_SIDE_EFFECTS", "")],
                                  (ins unknown:$intrinsic, variable_ops)>;

// Control flow.
let isTerminator = true in {
  defm G_ : GenericActions<["INVOKE_REGION_START"], (ins)>;
  let isBranch = true in defm G_ : GenericActions<["BRCOND"], (ins type0:$condition, unknown:$target)>;
  let isBranch = true, isBarrier = true in {
    defm G_ : GenericActions<["BR"], (ins unknown:$target)>;
    let isIndirectBranch = true in {
      defm G_ : GenericActions<["BRINDIRECT"], (ins type0:$address)>;
      defm G_ : GenericActions<["BRJT"], (ins ptype0:$table, unknown:$id, type1:$index)>;
    }
  }
}
