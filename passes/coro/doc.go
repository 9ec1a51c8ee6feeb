// Package coro lowers coroutines of the switched-resume form, which is what clang makes of C++20's.
//
// A front end writes a coroutine as one function, in which llvm.coro.suspend seems to return three times: at once, when
// the coroutine is resumed, and when it is destroyed. Package early prepares that function, and other passes optimize it like
// any other. Package split cuts it at its suspend points. After inlining, [Elide] moves frames from the heap to the caller's
// stack, and [Cleanup] lowers the intrinsics that were kept for its sake.
package coro
