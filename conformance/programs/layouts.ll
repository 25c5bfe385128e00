; Functions that each change what llc prints around a body. The check `update` puts RUN lines above them.

@counter = dso_local global i32 0
declare void @callee(i32)
declare i32 @personality(...)

define i32 @plain(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  ret i32 %sum
}

define dso_local i32 @local(i32 %a) nounwind {
entry:
  %old = load i32, ptr @counter
  %new = xor i32 %old, %a
  store i32 %new, ptr @counter
  ret i32 %new
}

define internal void @internal() nounwind {

  ; A comment before the code.
  call void @callee(i32 1)
  ret void
}

define linkonce_odr i32 @"_with$dollar"(i32 %a) {
  ret i32 %a
}

define i32 @with.dot(i32 %a) {
  ret i32 7
}

define void @empty() {
  unreachable
}

define void @loops(i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  call void @callee(i32 %j)
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j.next, %i
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %n
  br i1 %again, label %outer, label %single
single:
  %k = phi i32 [ 0, %latch ], [ %k.next, %single ]
  store volatile i32 %k, ptr @counter
  %k.next = add i32 %k, 3
  %done = icmp ugt i32 %k.next, %n
  br i1 %done, label %exit, label %single
exit:
  ret void
}

define void @table(i32 %a) {
entry:
  switch i32 %a, label %exit [ i32 0, label %zero
                               i32 1, label %one
                               i32 2, label %two
                               i32 3, label %three
                               i32 4, label %four ]
zero:
  call void @callee(i32 10)
  br label %exit
one:
  store volatile i32 11, ptr @counter
  br label %exit
two:
  call void @internal()
  br label %exit
three:
  call void @loops(i32 13)
  br label %exit
four:
  call void @empty()
  br label %exit
exit:
  ret void
}

define void @inline_assembly() {
  call void asm sideeffect "", ""()
  ret void
}

define void @stress_test(i32 %a) {
  call void @callee(i32 %a)
  call void @callee(i32 %a)
  ret void
}

define void @constants(ptr %p) {
  %v = load <4 x i32>, ptr %p
  %s = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  %r = add <4 x i32> %s, <i32 1, i32 22, i32 333, i32 4444>
  call void @callee(i32 0)
  store <4 x i32> %r, ptr %p
  ret void
}
