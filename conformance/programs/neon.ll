; Intrinsics of AArch64, and vector code as a vectorizer writes it.
define <4 x i32> @structures(ptr %p, ptr %q) {
  %s = call { <4 x i32>, <4 x i32>, <4 x i32> } @llvm.aarch64.neon.ld3(ptr %p)
  %a = extractvalue { <4 x i32>, <4 x i32>, <4 x i32> } %s, 0
  %b = extractvalue { <4 x i32>, <4 x i32>, <4 x i32> } %s, 2
  call void @llvm.aarch64.neon.st2lane(<4 x i32> %a, <4 x i32> %b, i64 1, ptr %q)
  ret <4 x i32> %b
}
define <1 x i64> @single_lanes(ptr %p, <1 x i64> %v) {
  %s = call { <1 x i64>, <1 x i64> } @llvm.aarch64.neon.ld2lane(<1 x i64> %v, <1 x i64> %v, i64 0, ptr %p)
  %a = extractvalue { <1 x i64>, <1 x i64> } %s, 1
  call void @llvm.aarch64.neon.st3(<1 x i64> %a, <1 x i64> %v, <1 x i64> %a, ptr %p)
  ret <1 x i64> %a
}
define <2 x ptr> @pointer_lanes(ptr %p, <2 x i64> %i) {
  %s = call { <2 x ptr>, <2 x ptr> } @llvm.aarch64.neon.ld2r(ptr %p)
  %a = extractvalue { <2 x ptr>, <2 x ptr> } %s, 1
  %r = getelementptr i32, <2 x ptr> %a, <2 x i64> %i
  %c = icmp eq <2 x ptr> %r, zeroinitializer
  %x = select <2 x i1> %c, <2 x ptr> %a, <2 x ptr> %r
  ret <2 x ptr> %x
}
define <8 x i8> @tables(<16 x i8> %a, <16 x i8> %b, <8 x i8> %i) {
  %x = call <8 x i8> @llvm.aarch64.neon.tbl2(<16 x i8> %a, <16 x i8> %b, <8 x i8> %i)
  %y = call <8 x i8> @llvm.aarch64.neon.tbx1(<8 x i8> %x, <16 x i8> %a, <8 x i8> %i)
  ret <8 x i8> %y
}
define i32 @across(<16 x i8> %a, <4 x i16> %b, <4 x float> %f) {
  %x = call i32 @llvm.aarch64.neon.uaddlv(<16 x i8> %a)
  %y = call i32 @llvm.aarch64.neon.smaxv(<4 x i16> %b)
  %r = add i32 %x, %y
  ret i32 %r
}
define i32 @rounds(<4 x float> %f) {
  %s = call float @llvm.aarch64.neon.faddv(<4 x float> %f)
  %r = call i32 @llvm.aarch64.neon.fcvtns(float %s)
  ret i32 %r
}
define <8 x i8> @narrows(<8 x i16> %a, <8 x i8> %b) {
  %x = call <8 x i8> @llvm.aarch64.neon.sqxtn(<8 x i16> %a)
  %y = call <8 x i8> @llvm.aarch64.neon.urhadd(<8 x i8> %x, <8 x i8> %b)
  ret <8 x i8> %y
}
define <8 x i8> @narrowing_shift(<8 x i16> %a) {
  %x = call <8 x i8> @llvm.aarch64.neon.sqrshrun(<8 x i16> %a, i32 3)
  ret <8 x i8> %x
}
define i32 @scalar_saturation(i32 %a, i32 %b) {
  %x = call i32 @llvm.aarch64.neon.sqadd(i32 %a, i32 %b)
  ret i32 %x
}
define <16 x i8> @polynomial(i64 %a, i64 %b) "target-features"="+aes" {
  %x = call <16 x i8> @llvm.aarch64.neon.pmull64(i64 %a, i64 %b)
  ret <16 x i8> %x
}
define i32 @exclusive(ptr %p) {
  %v = call i64 @llvm.aarch64.ldaxr(ptr elementtype(i16) %p)
  %r = call i32 @llvm.aarch64.stlxr(i64 %v, ptr elementtype(i8) %p)
  call void @llvm.aarch64.clrex()
  call void @llvm.aarch64.hint(i32 1)
  call void @llvm.aarch64.dmb(i32 11)
  ret i32 %r
}
define i64 @signs(i64 %p, i64 %a) "target-features"="+pauth" {
  %d = call i64 @llvm.ptrauth.blend(i64 %a, i64 77)
  %s = call i64 @llvm.ptrauth.sign(i64 %p, i32 2, i64 %d)
  %t = call i64 @llvm.ptrauth.resign(i64 %s, i32 2, i64 %d, i32 0, i64 5)
  %u = call i64 @llvm.ptrauth.auth(i64 %t, i32 0, i64 %a)
  ret i64 %u
}
define i32 @dot(ptr %p, ptr %q) "target-features"="+dotprod" {
  %a = load <16 x i8>, ptr %p
  %b = load <16 x i8>, ptr %q
  %x = sext <16 x i8> %a to <16 x i32>
  %y = sext <16 x i8> %b to <16 x i32>
  %m = mul nsw <16 x i32> %x, %y
  %r = call i32 @llvm.vector.reduce.add(<16 x i32> %m)
  ret i32 %r
}
define <8 x i8> @average(<8 x i8> %a, <8 x i8> %b) {
  %x = zext <8 x i8> %a to <8 x i16>
  %y = zext <8 x i8> %b to <8 x i16>
  %s = add <8 x i16> %x, %y
  %t = add <8 x i16> %s, splat (i16 1)
  %h = lshr <8 x i16> %t, splat (i16 1)
  %r = trunc <8 x i16> %h to <8 x i8>
  ret <8 x i8> %r
}
define <4 x i16> @clamped(<4 x i32> %a) {
  %x = call <4 x i32> @llvm.smin(<4 x i32> %a, <4 x i32> splat (i32 32767))
  %y = call <4 x i32> @llvm.smax(<4 x i32> %x, <4 x i32> splat (i32 -32768))
  %r = trunc <4 x i32> %y to <4 x i16>
  ret <4 x i16> %r
}
define i1 @any_lane(<16 x i8> %a, i8 %b) {
  %i = insertelement <16 x i8> poison, i8 %b, i64 0
  %s = shufflevector <16 x i8> %i, <16 x i8> poison, <16 x i32> zeroinitializer
  %c = icmp eq <16 x i8> %a, %s
  %m = bitcast <16 x i1> %c to i16
  %r = icmp ne i16 %m, 0
  ret i1 %r
}
define void @interleaved(ptr %p, ptr %q) {
  %w = load <8 x float>, ptr %p
  %even = shufflevector <8 x float> %w, <8 x float> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %odd = shufflevector <8 x float> %w, <8 x float> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %m = call <4 x float> @llvm.fmuladd(<4 x float> %even, <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>, <4 x float> %odd)
  %mixed = shufflevector <4 x float> %m, <4 x float> %odd, <4 x i32> <i32 3, i32 4, i32 0, i32 6>
  store <4 x float> %mixed, ptr %q, !nontemporal !0
  ret void
}
define ptr @stepping(ptr %p, <2 x double> %v) {
  %x = load double, ptr %p
  %w = insertelement <2 x double> %v, double %x, i64 1
  %next = getelementptr i8, ptr %p, i64 16
  store <2 x double> %w, ptr %next
  ret ptr %next
}
define void @blocks(ptr %p, ptr %q, i64 %n, i8 %v) "target-features"="+mops" {
  call void @llvm.memmove(ptr %p, ptr %q, i64 %n, i1 false)
  call void @llvm.memset(ptr %p, i8 %v, i64 %n, i1 false)
  ret void
}
define i128 @wide_atomics(ptr %p) "target-features"="+lse,+lse2,+rcpc3,+lse128" {
  %v = load atomic i128, ptr %p acquire, align 16
  store atomic i128 %v, ptr %p release, align 16
  %c = cmpxchg ptr %p, i128 %v, i128 1 seq_cst seq_cst
  %r = extractvalue { i128, i1 } %c, 0
  ret i128 %r
}
define i32 @release_consistent(ptr %p) "target-features"="+rcpc,+rcpc-immo,+outline-atomics" {
  %at = getelementptr i8, ptr %p, i64 -4
  %v = load atomic i32, ptr %at acquire, align 4
  store atomic i32 %v, ptr %at release, align 4
  %r = atomicrmw and ptr %p, i32 %v acquire
  ret i32 %r
}
define i64 @short_forms(i64 %a, i32 %b) "target-features"="+cssc" {
  %x = call i64 @llvm.ctpop(i64 %a)
  %y = call i64 @llvm.abs(i64 %x, i1 false)
  %z = call i64 @llvm.umin(i64 %y, i64 100)
  %r = call i64 @llvm.cttz(i64 %z, i1 false)
  ret i64 %r
}
define i32 @no_vector_unit(i32 %a, ptr %p) noimplicitfloat {
  %r = call i32 @llvm.ctpop(i32 %a)
  call void @llvm.memset(ptr %p, i8 0, i64 64, i1 false)
  ret i32 %r
}
define float @soft(float %a, i32 %b) "target-features"="-fp-armv8,-neon" {
  %x = sitofp i32 %b to float
  %r = fadd float %a, %x
  ret float %r
}
define float @strict(float %a) strictfp {
  %r = call float @llvm.experimental.constrained.fadd(float %a, float %a, metadata !"round.dynamic", metadata !"fpexcept.strict")
  ret float %r
}
!0 = !{i32 1}
