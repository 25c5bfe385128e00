@g = global [2 x i32] [i32 1,
  i32 2]
define i64 @"a b"(ptr %0, { i32, i8 } %1, i32 %2) #0 {
  switch i32 %2, label %4 [
    i32 1, label %9 ; a comment
  ]
4:
  %5 = phi i64 [ 0, %3 ], [ %7, %4 ]
  %6 = load <2 x i32>, ptr %0, !tbaa !0
  %7 = bitcast <2 x i32> %6 to i64
  %8 = icmp slt i64 %7, %5
  br i1 %8, label %4, label %9
9:
  %10 = tail call i64 @llvm.bswap.i64(i64 1)
  store i64 %10, ptr @g
  ret i64 %10
}
attributes #0 = { nounwind "target-features"="+m" }
!0 = !{!"long"}
