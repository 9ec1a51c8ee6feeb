; RUN: optplay -passes=function-attrs
declare void @fill(ptr initializes((0, 4)))
declare i32 @personality(...)

; DIFFERS: opt says that this initializes %p, though it returns without writing if @fill throws.
define void @tries(ptr %p) personality ptr @personality {
  invoke void @fill(ptr %p) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

; DIFFERS: opt says that this initializes %p, though it reads first if @fill throws.
define void @cleans_up(ptr %p, ptr %log) personality ptr @personality {
  invoke void @fill(ptr %p) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  %old = load i32, ptr %p
  store i32 %old, ptr %log
  resume { ptr, i32 } %e
done:
  ret void
}
