defvar AnyVector = llvm_anyvector_ty;

let TargetPrefix = "aarch64" in {
  defm int_aarch64 : Intrinsics<["sdiv", "udiv"], [llvm_anyint_ty], [SameType, SameType]>;
  defm int_aarch64 : Intrinsics<["hint", "dmb", "dsb", "isb"], [], [llvm_i32_ty], []>;
  defm int_aarch64 : Intrinsics<["clrex"], [], [], []>;
  defm int_aarch64 : Intrinsics<["ldxr", "ldaxr"], [llvm_i64_ty], [llvm_anyptr_ty], []>;
  defm int_aarch64 : Intrinsics<["stxr", "stlxr"], [llvm_i32_ty], [llvm_i64_ty, llvm_anyptr_ty], []>;
  defm int_aarch64 : Intrinsics<["ldxp", "ldaxp"], [llvm_i64_ty, llvm_i64_ty], [llvm_ptr_ty], []>;
  defm int_aarch64 : Intrinsics<["stxp", "stlxp"], [llvm_i32_ty], [llvm_i64_ty, llvm_i64_ty, llvm_ptr_ty], []>;
  defm int_aarch64 : Intrinsics<["prefetch"], [], !listconcat([llvm_ptr_ty], !listsplat(llvm_i32_ty, 4)),
      !listconcat([IntrInaccessibleMemOrArgMemOnly], !foreach(at, [1, 2, 3, 4], ImmArg<ArgIndex<at>>))>;
  defm int_aarch64 : Intrinsics<["mops_memset_tag"], [llvm_ptr_ty], [llvm_ptr_ty, llvm_i8_ty, llvm_i64_ty],
                                [IntrWriteMem, IntrArgMemOnly]>;
  defm int_aarch64 : Intrinsics<["crc32b", "crc32h", "crc32w", "crc32cb", "crc32ch", "crc32cw"],
                                [llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty]>;
  defm int_aarch64 : Intrinsics<["crc32x", "crc32cx"], [llvm_i32_ty], [llvm_i32_ty, llvm_i64_ty]>;

  defm int_aarch64_crypto : Intrinsics<["aese", "aesd"], [llvm_v16i8_ty], [llvm_v16i8_ty, llvm_v16i8_ty]>;
  defm int_aarch64_crypto : Intrinsics<["aesmc", "aesimc"], [llvm_v16i8_ty], [llvm_v16i8_ty]>;
  defm int_aarch64_crypto : Intrinsics<["sha1h"], [llvm_i32_ty], [llvm_i32_ty]>;

  defm int_aarch64_neon : Intrinsics<["abs", "sqabs", "sqneg"], [llvm_anyint_ty], [SameType]>;
  defm int_aarch64_neon : Intrinsics<["cls"], [AnyVector], [SameType]>;
  defm int_aarch64_neon : Intrinsics<["sqadd", "uqadd", "sqsub", "uqsub", "sshl", "ushl", "srshl", "urshl",
                                      "sqshl", "uqshl", "sqdmulh", "sqrdmulh"], [llvm_anyint_ty], [SameType, SameType]>;
  defm int_aarch64_neon : Intrinsics<["smin", "smax", "umin", "umax", "sabd", "uabd", "addp", "faddp",
                                      "sminp", "smaxp", "uminp", "umaxp"],
                                     [AnyVector], [SameType, SameType]>;
  defm int_aarch64_neon : Intrinsics<["fmin", "fmax", "fminnm", "fmaxnm", "fmulx", "frecps", "frsqrts"],
                                     [llvm_anyfloat_ty], [SameType, SameType]>;
  defm int_aarch64_neon : Intrinsics<["frecpe", "frsqrte"], [llvm_anyfloat_ty], [SameType]>;
  defm int_aarch64_neon : Intrinsics<["smull", "umull"], [AnyVector], [LLVMTruncatedType<0>, LLVMTruncatedType<0>]>;
  defm int_aarch64_neon : Intrinsics<["saddlp", "uaddlp"], [AnyVector], [AnyVector]>;
  defm int_aarch64_neon : Intrinsics<["sdot", "udot"], [AnyVector], [SameType, AnyVector, LLVMMatchType<1>]>;
  defm int_aarch64_neon : Intrinsics<["saddv", "uaddv", "saddlv", "uaddlv", "sminv", "smaxv", "uminv", "umaxv"],
                                     [llvm_anyint_ty], [AnyVector]>;
  defm int_aarch64_neon : Intrinsics<["vcvtfxs2fp", "vcvtfxu2fp"], [llvm_anyfloat_ty], [llvm_anyint_ty, llvm_i32_ty]>;

  foreach count = 1...4 in {
    defvar tables = !listconcat(!listsplat(llvm_v16i8_ty, count), [SameType]);
    defm int_aarch64_neon : Intrinsics<["tbl"#count], [AnyVector], tables>;
    defm int_aarch64_neon : Intrinsics<["tbx"#count], [AnyVector], !listconcat([SameType], tables)>;
  }

  foreach count = 2...4 in {
    defvar vectors = !listconcat([AnyVector], !listsplat(SameType, !sub(count, 1)));
    defvar lane = [llvm_i64_ty, llvm_anyptr_ty];
    defvar reads = [IntrReadMem, IntrArgMemOnly];
    defm int_aarch64_neon : Intrinsics<["ld"#count, "ld"#count#"r", "ld1x"#count], vectors, [llvm_anyptr_ty], reads>;
    defm int_aarch64_neon : Intrinsics<["ld"#count#"lane"], vectors, !listconcat(!listsplat(SameType, count), lane), reads>;
    defm int_aarch64_neon : Intrinsics<["st"#count, "st1x"#count], [], !listconcat(vectors, [llvm_anyptr_ty]), [IntrArgMemOnly]>;
    defm int_aarch64_neon : Intrinsics<["st"#count#"lane"], [], !listconcat(vectors, lane), [IntrArgMemOnly]>;
  }
}
