// `defm GPR : BankOf<…>` defines `GPRRegBank`, which MIR calls `gpr`.
// It is not in the prelude, so that the built-in descriptions also read with LLVM's Target.td.
multiclass BankOf<list<RegisterClass> covered> { def RegBank : RegisterBank<NAME, covered>; }
