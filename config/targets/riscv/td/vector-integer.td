// Integer arithmetic on scalable vectors.

defvar VectorArithmetic = [
  Operation<"ADD", add>, Operation<"SUB", sub>, Operation<"MUL", mul>, Operation<"MULH", mulhs>, Operation<"MULHU", mulhu>,
  Operation<"AND", and>, Operation<"OR", or>, Operation<"XOR", xor>,
  Operation<"SLL", shl>, Operation<"SRL", srl>, Operation<"SRA", sra>,
  Operation<"MIN", smin>, Operation<"MAX", smax>, Operation<"MINU", umin>, Operation<"MAXU", umax>];
defvar VectorSaturating = [Operation<"SADD", saddsat>, Operation<"SADDU", uaddsat>, Operation<"SSUB", ssubsat>, Operation<"SSUBU", usubsat>];
// These have an opcode for each size of element.
defvar VectorDivision = [Operation<"DIV", sdiv>, Operation<"DIVU", udiv>, Operation<"REM", srem>, Operation<"REMU", urem>];
defvar Extensions = [Operation<"SEXT", sext>, Operation<"ZEXT", zanyext>];

foreach group = Groups in {
  defvar two = (ins group.Regs:$a, group.Regs:$b);
  foreach op = VectorArithmetic in def PseudoV#op.Name#_VV#group.Suffix : Lanewise<group.Regs, two>;
  let Defs = [VXSAT] in foreach op = VectorSaturating in def PseudoV#op.Name#_VV#group.Suffix : Lanewise<group.Regs, two>;
  foreach name = ["MADD", "NMSUB"] in def PseudoV#name#_VV#group.Suffix : Lanewise<group.Regs, two>;
  foreach name = ["EQ", "NE", "LT", "LTU", "LE", "LEU"] in def PseudoVMS#name#_VV#group.Suffix : Compares<group>;
  foreach factor = !filter(each, [2, 4, 8], !ge(group.Bits, !mul(each, 8))) in
  foreach op = Extensions in
    def PseudoV#op.Name#_VF#factor#group.Suffix : Lanewise<group.Regs, (ins Group<!div(group.Bits, factor)>.Regs:$a), false>;
}

foreach vector = IntegerVectors in {
  defvar two = (ins vector.Regs:$a, vector.Regs:$b);
  foreach op = !listconcat(VectorArithmetic, VectorSaturating) in {
    defvar name = op.Name # "_VV" # vector.Suffix;
    // Only the whole V extension has the high half of a product of doublewords.
    if !and(!eq(vector.ElementBits, 64), !eq(!substr(op.Name, 0, 4), "MULH")) then
      let Predicates = [HasStdExtV] in def : OnAllLanes<vector, (op.Node vector.A, vector.B), name, two>;
    else
      def : OnAllLanes<vector, (op.Node vector.A, vector.B), name, two>;
  }
  foreach op = VectorDivision in {
    def PseudoV#op.Name#_VV#vector.Sized : Lanewise<vector.Regs, two>;
    def : OnAllLanes<vector, (op.Node vector.A, vector.B), op.Name#"_VV"#vector.Sized, two>;
  }
  let Predicates = vector.Needs in
  foreach op = [Operation<"MADD", add>, Operation<"NMSUB", sub>] in
    def : Pat<(op.Node vector.B, (UsedOnce<mul> vector.A, vector.C)),
              (Named<"PseudoV"#op.Name#"_VV"#vector.Suffix>.Op vector.C, vector.A, vector.B, AllLanes, vector.Width, TailAgnostic)>;

  defm : VectorCompare<vector, "SEQ", SETEQ>, VectorCompare<vector, "SNE", SETNE>;
  defm : VectorCompare<vector, "SLT", SETLT, SETGT>, VectorCompare<vector, "SLTU", SETULT, SETUGT>;
  defm : VectorCompare<vector, "SLE", SETLE, SETGE>, VectorCompare<vector, "SLEU", SETULE, SETUGE>;

  foreach factor = !filter(each, [2, 4, 8], !ge(vector.ElementBits, !mul(each, 8))) in {
    defvar narrow = VectorOf<vector.Lanes, "i", !div(vector.ElementBits, factor)>.Shape;
    foreach op = Extensions in
      def : OnAllLanes<vector, (op.Node narrow.A), op.Name#"_VF"#factor#vector.Suffix, (ins narrow.Regs:$a)>;
  }
}
