package bridge

// With yield, the only code that touches JavaScript. The other end is web/engine/program.ts.

import (
	"runtime/debug"
	"syscall/js"

	"github.com/optplay/optplay/pipeline"
)

// Serve answers the page's requests with the passes of a table. It never returns.
func Serve(table pipeline.Table) {
	// With one thread, collecting stops the work, and most of what a run allocates lives to its end.
	debug.SetGCPercent(300)
	debug.SetMemoryLimit(1536 << 20) // four times a large trace would not fit in the 4 GiB of WebAssembly

	host := js.Global().Get("optplayHost")
	s := newServer(table, func(message []byte) { host.Call("send", string(message)) })
	host.Call("listen", js.FuncOf(func(_ js.Value, args []js.Value) any {
		s.receive([]byte(args[0].String()))
		return nil
	}))
	select {}
}
