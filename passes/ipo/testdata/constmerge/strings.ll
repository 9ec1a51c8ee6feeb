; RUN: optplay -passes=constmerge

@a = private unnamed_addr constant [3 x i8] c"hi\00"
@b = private unnamed_addr constant [3 x i8] c"hi\00", align 8
@one = internal constant i32 1
@another_one = internal constant i32 1
@all = global [4 x ptr] [ptr @a, ptr @b, ptr @one, ptr @another_one]
