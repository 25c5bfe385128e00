s/SUBSWrr %a, %b/SUBSWrr %b, %a/
s/%extended:gpr64 = .*/%extended:gpr64 = COPY $x0/
s/%byte:gpr32 = LDRBBui/%byte:gpr32 = LDRWui/
s/STRWui %kept, %low, 0.*/&\n    STURWi %kept, %low, 200/
s/STRHHui %half/STRWui %half/
s/TBNZW %condition/TBZW %condition/
/BRK 1/d
s/%late:gpr32 = .*/%late:gpr32 = COPY %early/
s/ADDXri %stack.0, 0/ADDXri %stack.0, 4/
s/$w0 = COPY %spin/INLINEASM \&"b .", 1\n    &/
