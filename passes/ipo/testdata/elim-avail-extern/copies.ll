; RUN: optplay -passes=elim-avail-extern

@copied = available_externally constant i32 7
@own = constant i32 8

define available_externally i32 @copy() {
  ret i32 1
}

define linkonce_odr i32 @shared() {
  %one = call i32 @copy()
  ret i32 %one
}
