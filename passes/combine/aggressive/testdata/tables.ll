; RUN: optplay -passes=aggressive-instcombine
; Loads from constant tables that count zeros, or that hold one value wherever the index can reach.

@places = constant [16 x i8] [i8 0, i8 1, i8 11, i8 2, i8 14, i8 12, i8 8, i8 3, i8 15, i8 10, i8 13, i8 7, i8 9, i8 6, i8 5, i8 4]
@muddled = constant [16 x i8] [i8 0, i8 1, i8 11, i8 14, i8 2, i8 12, i8 8, i8 3, i8 15, i8 10, i8 13, i8 7, i8 9, i8 6, i8 5, i8 4]
@pairs = constant [3 x { i8, i8 }] [{ i8, i8 } { i8 1, i8 7 }, { i8, i8 } { i8 2, i8 7 }, { i8, i8 } { i8 3, i8 7 }]

define i8 @zeros(i16 noundef %x) {
  %minus = sub i16 0, %x
  %lowest = and i16 %x, %minus
  %spread = mul i16 %lowest, 3941
  %top = lshr i16 %spread, 12
  %index = zext i16 %top to i64
  %entry = getelementptr inbounds i8, ptr @places, i64 %index
  %r = load i8, ptr %entry
  ret i8 %r
}

; DIFFERS: opt makes zero poison in the call, which an undef %x can be after passing the test.
define i8 @may_be_undef(i16 %x) {
  %minus = sub i16 0, %x
  %lowest = and i16 %x, %minus
  %spread = mul i16 %lowest, 3941
  %top = lshr i16 %spread, 12
  %index = zext i16 %top to i64
  %entry = getelementptr inbounds i8, ptr @places, i64 %index
  %r = load i8, ptr %entry
  ret i8 %r
}

define i8 @wrong_table(i16 noundef %x) {
  %minus = sub i16 0, %x
  %lowest = and i16 %x, %minus
  %spread = mul i16 %lowest, 3941
  %top = lshr i16 %spread, 12
  %index = zext i16 %top to i64
  %entry = getelementptr inbounds i8, ptr @muddled, i64 %index
  %r = load i8, ptr %entry
  ret i8 %r
}

define i8 @same_in_each(i64 %i) {
  %field = getelementptr inbounds { i8, i8 }, ptr @pairs, i64 %i, i32 1
  %r = load i8, ptr %field
  ret i8 %r
}

define i8 @differs(i64 %i) {
  %field = getelementptr inbounds { i8, i8 }, ptr @pairs, i64 %i, i32 0
  %r = load i8, ptr %field
  ret i8 %r
}
