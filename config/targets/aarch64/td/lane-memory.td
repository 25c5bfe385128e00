// Loads and stores of one lane.

foreach shape = IntegerVectors in {
  defvar size = shape.ElementBits;
  defvar lanes = "v" # shape.Lanes # shape.Letter;
  defvar lane = Below<!div(128, size)>.Imm;
  defvar low = LowPart<size>.Index;
  defvar access = !toupper(shape.Letter);
  defvar isLong = !eq(shape.Bits, 128);
  defvar whole = !if(isLong, shape.C, (VectorOf<!div(128, size), "i", size>.Shape.Type (SUBREG_TO_REG (i32 0), shape.C, dsub)));
  defvar changed = (Named<"LD1i"#size>.Op whole, lane:$lane, GPR64sp:$base);

  // A small element may pass through a 32-bit scalar.
  foreach type = !if(!lt(size, 32), [shape.Element, i32], [shape.Element]) in {
    defvar isExact = !eq(type, shape.Element);
    defvar read = !cast<SDPatternOperator>(!if(isExact, "load", "extloadi"#size));
    defvar write = !cast<SDPatternOperator>(!if(isExact, "store", "truncstorei"#size));
    defvar loaded = (type (read GPR64sp:$base));

    def : Pat<(shape.Type (A64dup loaded)), (Named<"LD1R"#lanes>.Op GPR64sp:$base)>;
    def : Pat<(vector_insert shape.C, loaded, lane:$lane), !if(isLong, changed, (shape.Type (EXTRACT_SUBREG changed, dsub)))>;
    let AddedComplexity = 19 in
    def : Pat<(write (type (vector_extract shape.C, lane:$lane)), GPR64sp:$base), (Named<"ST1i"#size>.Op whole, lane:$lane, GPR64sp:$base)>;

    // Lane 0 is a scalar register, and a load of it clears the other lanes.
    if !and(!gt(size, 8), !or(isLong, isExact)) then
      defm : Stores<write, (type (vector_extract shape.A, (i64 0))), access, size, (shape.Element (EXTRACT_SUBREG shape.A, low)), [], 14>;
    foreach mode = Addressings<size>.All in
    foreach rest = [(shape.Type (undef)), (shape.Type immAllZerosV)] in
      let AddedComplexity = mode.Rank in
      def : Pat<(vector_insert rest, (type (read mode.Match)), (i64 0)),
                (SUBREG_TO_REG (i64 0), (shape.Element !setdagop(mode.Operands, Named<"LD"#mode.Infix#access#mode.Suffix>.Op)), low)>;
  }
}
