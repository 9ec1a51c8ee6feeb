package bridge

import "syscall/js"

// turns has a value for each goroutine whose wait for the event loop is over.
var turns = make(chan struct{})

var giveTurn = js.FuncOf(func(js.Value, []js.Value) any {
	turns <- struct{}{}
	return nil
})

// yield returns to JavaScript's event loop, which Go does only when every goroutine waits.
func yield() {
	js.Global().Get("optplayHost").Call("later", giveTurn)
	<-turns
}
