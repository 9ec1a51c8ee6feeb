; RUN: optplay -passes=ipsccp

@mode = internal global i32 2
@cell = global i32 0

define internal i32 @scale(i32 %x, i32 %factor) {
  %product = mul i32 %x, %factor
  ret i32 %product
}

define internal noundef i32 @read_mode() {
  %mode = load i32, ptr @mode
  ret i32 %mode
}

; Once %p is @cell, the function no longer touches only its arguments' memory.
define internal void @clear(ptr %p) memory(argmem: write) {
  store i32 0, ptr %p
  ret void
}

define weak i32 @replaceable() {
  ret i32 1
}

define i32 @main(i32 %x) {
  store i32 2, ptr @mode
  call void @clear(ptr @cell)
  %factor = call i32 @read_mode()
  %unknown = call i32 @replaceable()
  %r = call i32 @scale(i32 %unknown, i32 %factor)
  ret i32 %r
}
