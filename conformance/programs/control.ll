; Switches, loops, symbols and debug information.
@near = dso_local global [100 x i32] zeroinitializer, align 16
@far = external global i64
@hidden = external hidden global i16
@maybe = extern_weak global i32
@text = private unnamed_addr constant [6 x i8] c"hello\00"
@bytes = internal global { i8, i8, double } zeroinitializer, align 1
@general = external thread_local global i32
@local = internal thread_local(localexec) global i32 0
@initial = external thread_local(initialexec) global i32
@other_name = alias i32, ptr @near
declare void @effect(i32)

define i32 @dense(i32 %a) {
  switch i32 %a, label %other [ i32 1, label %one i32 2, label %two i32 3, label %three i32 4, label %four i32 5, label %one i32 6, label %five i32 8, label %two ]
one:
  ret i32 10
two:
  call void @effect(i32 2)
  br label %three
three:
  ret i32 %a
four:
  call void @effect(i32 4)
  ret i32 -1
five:
  ret i32 70000
other:
  ret i32 0
}
define i32 @hardened(i8 %a) "aarch64-jump-table-hardening" {
  switch i8 %a, label %other [ i8 1, label %one i8 2, label %two i8 3, label %three i8 4, label %four i8 5, label %one i8 6, label %three ]
one:
  ret i32 10
two:
  ret i32 12
three:
  ret i32 7
four:
  ret i32 -1
other:
  unreachable
}
define i1 @bit_tests(i64 %a) {
  switch i64 %a, label %no [ i64 9, label %yes i64 10, label %yes i64 13, label %yes i64 32, label %yes i64 44, label %yes i64 100000, label %yes ]
yes:
  ret i1 true
no:
  ret i1 false
}
define i32 @computed(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@computed, %a), ptr blockaddress(@computed, %b)
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @signed_goto(i1 %c) "ptrauth-indirect-gotos" {
  %to = select i1 %c, ptr blockaddress(@signed_goto, %a), ptr blockaddress(@signed_goto, %b)
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 1
b:
  ret i32 2
}
define float @loop(ptr %p, i32 %n) optsize {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi float [ 0.0, %entry ], [ %more, %body ]
  %seen = phi i1 [ false, %entry ], [ %now, %body ]
  %at = getelementptr inbounds float, ptr %p, i32 %i
  %v = load float, ptr %at
  %more = call float @llvm.fmuladd(float %v, float 0x3FB99999A0000000, float %sum)
  %odd = fcmp ueq float %v, 1.0
  %now = or i1 %seen, %odd
  %next = add nuw nsw i32 %i, 1
  %done = icmp sge i32 %next, %n
  br i1 %done, label %exit, label %body, !prof !20
exit:
  %r = select i1 %now, float %more, float 1.5
  ret float %r
}
define void @speculation(i64 %a, i32 %b) speculative_load_hardening {
  %bit = and i64 %a, 8
  %c = icmp eq i64 %bit, 0
  br i1 %c, label %yes, label %no
yes:
  call void @effect(i32 1)
  %d = trunc i32 %b to i1
  br i1 %d, label %yes, label %no
no:
  ret void
}
define i64 @globals(i64 %i) {
  %a = load i32, ptr getelementptr ([100 x i32], ptr @near, i64 0, i64 7)
  %p = getelementptr [100 x i32], ptr @near, i64 0, i64 %i
  store i32 %a, ptr %p
  store i16 0, ptr @hidden
  store i32 3, ptr @maybe
  store i32 4, ptr @other_name
  store ptr @text, ptr @far
  store double 1.0, ptr getelementptr (i8, ptr @bytes, i64 8)
  %r = load volatile i64, ptr @far
  ret i64 %r
}
define ptr @function_address() minsize {
  ret ptr @effect
}
define i32 @thread_general() {
  %p = call ptr @llvm.threadlocal.address(ptr @general)
  %v = load i32, ptr %p
  ret i32 %v
}
define void @thread_local() {
  store i32 1, ptr @local
  store i32 1, ptr @initial
  ret void
}
define ptr @thread_pointer() {
  %p = call ptr @llvm.thread.pointer()
  ret ptr %p
}
define double @constants(ptr %p) {
  store volatile i64 1311768467463790320, ptr %p
  store volatile i64 -4294967297, ptr %p
  store volatile i128 36893488147419103233, ptr %p
  store volatile fp128 0xL00000000000000004000921FB54442D1, ptr %p
  store volatile half 0xH3555, ptr %p
  store volatile float -0.0, ptr %p
  ret double 0x400921FB54442D18
}
define double @small_constants(double %a) minsize {
  %r = fmul double %a, 0x400921FB54442D18
  ret double %r
}
define i8 @described(i8 %a, i128 %w, ptr %p) !dbg !4 {
  %slot = alloca i8
    #dbg_declare(ptr %slot, !7, !DIExpression(), !9)
    #dbg_value(i8 %a, !8, !DIExpression(), !9)
  %b = add i8 %a, 3, !dbg !9
    #dbg_value(i8 %b, !8, !DIExpression(), !10)
  store volatile i8 %b, ptr %slot, !dbg !10
  %x = mul i128 %w, %w, !dbg !10
    #dbg_value(i128 %x, !8, !DIExpression(), !10)
  %t = trunc i128 %x to i8, !dbg !11
    #dbg_value(i8 %t, !8, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !11)
    #dbg_value(!DIArgList(i8 %t, i8 %b), !8, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !11)
    #dbg_label(!12, !11)
  %at = getelementptr i8, ptr %p, i64 5, !dbg !9
    #dbg_value(ptr %at, !8, !DIExpression(), !9)
  %v = load i8, ptr %at, !dbg !10, !range !21, !tbaa !22
  %z = zext i8 %v to i32, !dbg !10
    #dbg_value(i32 %z, !8, !DIExpression(), !9)
    #dbg_value(float 1.0, !8, !DIExpression(), !9)
  call void @effect(i32 %z), !dbg !9
  %c = icmp ult i8 %t, %v, !dbg !11
    #dbg_value(i1 %c, !8, !DIExpression(), !11)
  %r = select i1 %c, i8 %t, i8 9, !dbg !9
  ret i8 %r, !dbg !11
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, isOptimized: true)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "described", file: !1, line: 1, type: !5, unit: !0, spFlags: DISPFlagDefinition)
!5 = !DISubroutineType(types: !{})
!6 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed)
!7 = !DILocalVariable(name: "slot", scope: !4, type: !6)
!8 = !DILocalVariable(name: "v", scope: !4, type: !6)
!9 = !DILocation(line: 2, column: 1, scope: !4)
!10 = !DILocation(line: 3, column: 2, scope: !4)
!11 = !DILocation(line: 4, column: 3, scope: !4)
!12 = !DILabel(scope: !4, name: "here", file: !1, line: 4)
!20 = !{!"branch_weights", i32 1, i32 99}
!21 = !{i8 0, i8 10}
!22 = !{!23, !23, i64 0}
!23 = !{!"char", !24}
!24 = !{!"root"}
