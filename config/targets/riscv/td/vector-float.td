// Floating-point arithmetic on scalable vectors.

defvar Rounding = (ins vec_rm:$rounding);

foreach group = !tail(Groups) in {
  foreach name = ["EQ", "NE", "LT", "LE"] in def PseudoVMF#name#_VV#group.Suffix : Compares<group>, Raises;
  foreach sign = ["", "U"] in def PseudoVFCVT_RTZ_X#sign#_F_V#group.Suffix : Lanewise<group.Regs, (ins group.Regs:$a)>, Raises;
}

foreach vector = FloatVectors in {
  defvar regs = vector.Regs;
  defvar one = (ins regs:$a);
  defvar two = (ins regs:$a, regs:$b);
  defvar binary = "_VV" # vector.Sized;
  defvar unary = "_V" # vector.Sized;
  defvar integers = VectorOf<vector.Lanes, "i", vector.ElementBits>.Shape;

  foreach op = FloatArithmetic in {
    def PseudoV#op.Name#binary : Lanewise<regs, !con(two, Rounding)>, Raises;
    def : OnAllLanes<vector, (op.Node vector.A, vector.B), op.Name#binary, !con(two, (ins Dynamic))>;
  }
  foreach op = FloatExtremes in {
    def PseudoV#op.Name#binary : Lanewise<regs, two>, Raises;
    def : OnAllLanes<vector, (op.Node vector.A, vector.B), op.Name#binary, two>;
  }
  foreach name = FusedNames in {
    def PseudoV#name#binary : Lanewise<regs, !con(two, Rounding)>, Raises;
    let Predicates = vector.Needs in
    def : Pat<Fused<name, vector.A, vector.C, vector.B>.Tree,
              (Named<"PseudoV"#name#binary>.Op regs:$c, regs:$a, regs:$b, Dynamic, AllLanes, vector.Width, TailAgnostic)>;
  }
  def PseudoVFSQRT#unary : Lanewise<regs, !con(one, Rounding)>, Raises;
  def : OnAllLanes<vector, (any_fsqrt vector.A), "FSQRT"#unary, (ins regs:$a, Dynamic)>;

  foreach sign = ["", "N", "X"] in def PseudoVFSGNJ#sign#binary : Lanewise<regs, two>;
  def : OnAllLanes<vector, (fcopysign vector.A, vector.B), "FSGNJ"#binary, two>;
  def : OnAllLanes<vector, (fcopysign vector.A, (fneg vector.B)), "FSGNJN"#binary, two>;
  def : OnAllLanes<vector, (fneg vector.A), "FSGNJN"#binary, (ins regs:$a, regs:$a)>;
  def : OnAllLanes<vector, (fabs vector.A), "FSGNJX"#binary, (ins regs:$a, regs:$a)>;

  defm : VectorCompare<vector, "FEQ", SETOEQ>, VectorCompare<vector, "FNE", SETUNE>;
  defm : VectorCompare<vector, "FLT", SETOLT>, VectorCompare<vector, "FLE", SETOLE>;

  foreach sign = ["", "U"] in {
    defvar isSigned = !eq(sign, "");
    def PseudoVFCVT_F_X#sign#unary : Lanewise<regs, !con(one, Rounding)>, Raises;
    def : OnAllLanes<vector, (Either<isSigned, sint_to_fp, uint_to_fp>.Op integers.A), "FCVT_F_X"#sign#unary, (ins regs:$a, Dynamic)>;
    def : OnAllLanes<integers, (Either<isSigned, fp_to_sint, fp_to_uint>.Op vector.A), "FCVT_RTZ_X"#sign#"_F_V"#vector.Suffix, one, vector>;
  }
}
