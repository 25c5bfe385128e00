; Symbols, constant pools, stack objects, calls and loops, under each kind of relocation.
; DEFINE: %{target} =
; DEFINE: %{check} = llc %{target} -global-isel -disable-lsr -stop-before=instruction-select %s -o %t.mir \
; DEFINE:   && llc %{target} -run-pass=instruction-select %t.mir -o %t.out.mir \
; DEFINE:   && %equiv %t.mir %t.out.mir | FileCheck %s

; REDEFINE: %{target} = -mtriple=aarch64
; RUN: %{check}
; REDEFINE: %{target} = -mtriple=aarch64 -relocation-model=pic
; RUN: %{check}
; REDEFINE: %{target} = -mtriple=aarch64 -code-model=large
; RUN: %{check}
; REDEFINE: %{target} = -mtriple=aarch64 -code-model=tiny
; RUN: %{check}
; REDEFINE: %{target} = -mtriple=arm64-apple-ios
; RUN: %{check}
; REDEFINE: %{target} = -mtriple=riscv64 -mattr=+m,+f,+c
; RUN: %{check}
; REDEFINE: %{target} = -mtriple=riscv32 -mattr=+m,+f -relocation-model=pic
; RUN: %{check}
; REDEFINE: %{target} = -mtriple=riscv64 -mattr=+m,+f -code-model=medium
; RUN: %{check}

@near = dso_local global [8 x i32] zeroinitializer
@far = external global i32
declare i32 @callee(ptr, i32)

; CHECK: SAME: globals: run on 256 inputs
define i32 @globals(i32 %a) {
  %old = load i32, ptr getelementptr (i32, ptr @near, i32 3)
  store i32 %a, ptr @far
  ret i32 %old
}

; CHECK: SAME: address: run on
define ptr @address() {
  ret ptr getelementptr (i32, ptr @near, i32 5)
}

; CHECK: SAME: pooled: run on 256 inputs
define float @pooled(float %a) {
  %b = fmul float %a, 0x3FF3C0CA20000000
  ret float %b
}

; CHECK: SAME: escapes: run on 256 inputs
define i32 @escapes(i32 %a) {
  %slot = alloca i32
  store i32 %a, ptr %slot
  %result = call i32 @callee(ptr %slot, i32 7)
  %new = load i32, ptr %slot
  %sum = add i32 %result, %new
  ret i32 %sum
}

; CHECK: SAME: loop: run on 256 inputs
define i32 @loop(ptr %start, i32 %n) {
entry:
  %count = and i32 %n, 7
  br label %next
next:
  %i = phi i32 [ 0, %entry ], [ %j, %next ]
  %sum = phi i32 [ 0, %entry ], [ %more, %next ]
  %address = getelementptr i32, ptr %start, i32 %i
  %value = load i32, ptr %address
  %more = add i32 %sum, %value
  %j = add i32 %i, 1
  %again = icmp ult i32 %j, %count
  br i1 %again, label %next, label %done
done:
  ret i32 %more
}
