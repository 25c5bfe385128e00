; Calls, variable arguments, the stack, exceptions and inline assembly.
%pair = type { i64, double }
%big = type { [9 x i64] }
declare void @sink(...)
declare void @take(ptr)
declare i32 @many(i8 signext, i16 zeroext, i1, i32, i64, i64, i64, i64, i64, i8, i128, float, double, half, fp128)
declare %pair @make()
declare void @by_value(ptr byval(%big))
declare void @returns_big(ptr sret(%big))
declare i32 @personality(...)
declare extern_weak void @weak()

define i32 @arguments(i8 %a, i16 %b, i128 %c, half %h, fp128 %q) {
  %r = call i32 @many(i8 signext %a, i16 zeroext %b, i1 true, i32 1, i64 2, i64 3, i64 4, i64 5, i64 6, i8 7, i128 %c, float 1.0, double 2.5, half %h, fp128 %q)
  ret i32 %r
}
define i64 @on_stack(i64, i64, i64, i64, i64, i64, i64, i64, i8 signext %a, i16 zeroext %b, i1 zeroext %c, i32 %d) {
  %x = sext i8 %a to i64
  %y = zext i16 %b to i64
  %z = sext i32 %d to i64
  %s = add i64 %x, %y
  %r = select i1 %c, i64 %s, i64 %z
  ret i64 %r
}
define double @aggregate() {
  %p = call %pair @make()
  %i = extractvalue %pair %p, 0
  %d = extractvalue %pair %p, 1
  %f = sitofp i64 %i to double
  %r = fadd double %d, %f
  ret double %r
}
define void @copies(ptr %p) {
  call void @by_value(ptr byval(%big) %p)
  ret void
}
define i64 @hidden_result() {
  %s = alloca %big
  call void @returns_big(ptr sret(%big) %s)
  %p = getelementptr %big, ptr %s, i32 0, i32 0, i32 7
  %v = load i64, ptr %p
  ret i64 %v
}
define void @indirect(ptr %f, i32 %a) {
  call void %f(i32 %a)
  tail call void %f(i32 1)
  ret void
}
define void @calls_weak() {
  %there = icmp ne ptr @weak, null
  br i1 %there, label %yes, label %no
yes:
  call void @weak()
  ret void
no:
  ret void
}
define void @passes_variadic(double %d, i8 %b) {
  call void (...) @sink(i32 1, double %d, i8 %b, i64 -1, ptr null)
  ret void
}
define i32 @variadic(i32 %n, ...) {
  %list = alloca [32 x i8], align 8
  %copy = alloca [32 x i8], align 8
  call void @llvm.va_start(ptr %list)
  call void @llvm.va_copy(ptr %copy, ptr %list)
  call void @take(ptr %copy)
  call void @llvm.va_end(ptr %list)
  ret i32 %n
}
define double @next_argument(ptr %list) {
  %i = va_arg ptr %list, i32
  %d = va_arg ptr %list, double
  %f = sitofp i32 %i to double
  %r = fmul double %d, %f
  ret double %r
}
define void @dynamic_stack(i32 %n) {
  %saved = call ptr @llvm.stacksave()
  %p = alloca i32, i32 %n, align 64
  call void @take(ptr %p)
  call void @llvm.stackrestore(ptr %saved)
  ret void
}
define void @probed_stack(i64 %n) "probe-stack"="inline-asm" {
  %p = alloca i8, i64 %n, align 32
  call void @take(ptr %p)
  ret void
}
define void @protected() sspreq {
  %p = alloca [64 x i8]
  call void @llvm.lifetime.start(i64 64, ptr %p)
  call void @take(ptr %p)
  call void @llvm.lifetime.end(i64 64, ptr %p)
  ret void
}
define i32 @catches(ptr %p) personality ptr @personality {
  invoke void @take(ptr %p) to label %fine unwind label %pad
fine:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @weak
  %id = extractvalue { ptr, i32 } %e, 1
  %want = call i32 @llvm.eh.typeid.for(ptr @weak)
  %same = icmp eq i32 %id, %want
  br i1 %same, label %fine, label %again
again:
  resume { ptr, i32 } %e
}
define i32 @assembly(i32 %a, ptr %p) {
  %r = call i32 asm sideeffect "# $0 $1 $2", "=r,r,i,~{memory}"(i32 %a, i32 4)
  %t = call i32 asm "# $0", "=&r,0"(i32 %r)
  call void asm sideeffect "# $0", "*m"(ptr elementtype(i32) %p)
  ret i32 %t
}
define ptr @frames() {
  %a = call ptr @llvm.returnaddress(i32 0)
  %b = call ptr @llvm.frameaddress(i32 2)
  %c = call ptr @llvm.returnaddress(i32 1)
  call void (...) @sink(ptr %a, ptr %b)
  ret ptr %c
}
define ptr @return_slot() {
  %a = call ptr @llvm.addressofreturnaddress()
  ret ptr %a
}
define swifttailcc ptr @async_context(ptr swiftasync %c) "frame-pointer"="all" {
  %a = call ptr @llvm.swift.async.context.addr()
  ret ptr %a
}
define void @traps(i32 %a) {
  call void @llvm.debugtrap()
  call void @llvm.ubsantrap(i8 12)
  call void @llvm.trap()
  unreachable
}
define i64 @stack_pointer() {
  %r = call i64 @llvm.read_register.i64(metadata !0)
  call void @llvm.write_register.i64(metadata !0, i64 %r)
  ret i64 %r
}
define void @forwards(ptr %f, ...) {
  musttail call void (ptr, ...) %f(ptr %f, ...)
  ret void
}
define void @fake_use(i32 %a, i8 %b, <4 x i32> %v) {
  call void (...) @llvm.fake.use(i32 %a)
  call void (...) @llvm.fake.use(i8 %b)
  ret void
}
define float @tail_libcall(float %a, float %b) {
  %r = frem float %a, %b
  ret float %r
}
define float @no_tail_libcall(float %a, float %b) "disable-tail-calls"="true" {
  %r = frem float %a, %b
  ret float %r
}
define double @guarded_libcall(double %a) "branch-target-enforcement" "sign-return-address"="all" {
  %r = call double @llvm.sin(double %a)
  ret double %r
}
define fastcc signext i32 @extended_libcall(i32 %a, i32 %b) {
  %r = sdiv i32 %a, %b
  ret i32 %r
}
define preserve_mostcc double @preserving_libcall(double %a) {
  %r = call double @llvm.cos(double %a)
  ret double %r
}
define double @shadow_libcall(double %a) shadowcallstack {
  %r = call double @llvm.cos(double %a)
  %s = fadd double %r, %a
  ret double %s
}
!0 = !{!"sp"}
