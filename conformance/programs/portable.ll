; What every release compiles for every target: calls, the stack, tables, constants, inline assembly and debug information.
@table = global [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 4
declare void @take(ptr)
declare i32 @compute(i32, double)
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.dbg.value(metadata, metadata, metadata)
declare i32 @llvm.ctlz.i32(i32, i1)

define i32 @shrink_wrapped(i32 %n, double %x) {
entry:
  %small = icmp slt i32 %n, 3
  br i1 %small, label %done, label %work
work:
  %scaled = fmul nnan double %x, 1.234567e+00
  %a = call i32 @compute(i32 %n, double %scaled)
  %b = add nsw i32 %a, %n
  br label %done
done:
  %r = phi i32 [ 0, %entry ], [ %b, %work ]
  ret i32 %r
}

define i32 @dispatch(i32 %n, ptr %p) {
entry:
  switch i32 %n, label %other [ i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d  i32 4, label %e ]
a:
  store volatile i32 1, ptr %p
  ret i32 7
b:
  %v = load i32, ptr getelementptr inbounds ([4 x i32], ptr @table, i32 0, i32 2), !range !10
  ret i32 %v
c:
  %w = atomicrmw add ptr %p, i32 %n seq_cst
  ret i32 %w
d:
  %q = getelementptr i32, ptr %p, i32 5
  %x = load i32, ptr %q, !invariant.load !11
  ret i32 %x
e:
  %z = call i32 @llvm.ctlz.i32(i32 %n, i1 true)
  ret i32 %z
other:
  ret i32 0
}

define void @on_the_stack(ptr nocapture readonly %from) {
  %buffer = alloca [200 x i8], align 8
  call void @llvm.memcpy.p0.p0.i32(ptr %buffer, ptr %from, i32 200, i1 false)
  call void @take(ptr %buffer)
  ret void
}

define void @lanes(ptr %p, i32 %i, float %f) {
  %v = load <4 x float>, ptr %p
  %w = fadd <4 x float> %v, <float 1.5, float 1.5, float 1.5, float 1.5>
  %x = insertelement <4 x float> %w, float %f, i32 1
  %y = shufflevector <4 x float> %x, <4 x float> %v, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  %z = fmul <4 x float> %y, <float 0x3FB99999A0000000, float 2.0, float 0x7FF0000000000000, float 4.0>
  store <4 x float> %z, ptr %p
  ret void
}

define i64 @widen(i32 %a, i32 %b) {
  %sum = add nuw i32 %a, %b
  %wide = zext i32 %sum to i64
  ret i64 %wide
}

define i32 @assembly(i32 %a, i32 %b) {
  %r = call i32 asm sideeffect "", "=&r,r,0,i,~{memory}"(i32 %a, i32 %b, i32 4)
  ret i32 %r
}

define i32 @described(i32 %a) !dbg !4 {
  %b = mul i32 %a, %a, !dbg !9
  call void @llvm.dbg.value(metadata i32 %b, metadata !7, metadata !DIExpression()), !dbg !9
  ret i32 %b, !dbg !9
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug)
!1 = !DIFile(filename: "portable.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "described", scope: !1, file: !1, line: 1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !11)
!7 = !DILocalVariable(name: "b", scope: !4, file: !1, line: 2, type: !8)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !DILocation(line: 2, column: 3, scope: !4)
!10 = !{i32 0, i32 10}
!11 = !{}
