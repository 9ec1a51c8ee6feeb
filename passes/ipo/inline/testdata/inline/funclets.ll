; RUN: optplay -passes=inline
target triple = "x86_64-pc-windows-msvc"

declare i32 @__CxxFrameHandler3(...)
declare void @work()
declare void @release(i32)

define internal void @plain() {
  call void @work()
  ret void
}

define internal void @guarded() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %done unwind label %clean
clean:
  %pad = cleanuppad within none []
  call void @release(i32 1) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
done:
  ret void
}

; The call in the cleanup stays a call: its funclet already unwinds to %dispatch.
define void @catching() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %done unwind label %clean
clean:
  %pad = cleanuppad within none []
  call void @release(i32 2) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %caught = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @release(i32 3) [ "funclet"(token %caught) ]
  catchret from %caught to label %done
done:
  ret void
}

; What left the callees now goes to %clean, whose phi learns of each new way there.
define void @invokes() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @guarded() to label %next unwind label %clean
next:
  invoke void @catching() to label %done unwind label %clean
clean:
  %stage = phi i32 [ 10, %entry ], [ 20, %next ]
  %pad = cleanuppad within none []
  call void @release(i32 %stage) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
done:
  ret void
}

; Calls and pads join the caller's funclet. Nothing may catch inside a cleanup, so @catching stays.
define void @in_cleanup() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @work() to label %done unwind label %clean
clean:
  %pad = cleanuppad within none []
  call void @plain() [ "funclet"(token %pad) ]
  call void @guarded() [ "funclet"(token %pad) ]
  call void @catching() [ "funclet"(token %pad) ]
  cleanupret from %pad unwind label %last
last:
  %outer = cleanuppad within none []
  cleanupret from %outer unwind to caller
done:
  ret void
}
