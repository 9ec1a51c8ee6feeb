package bridge

// With yield, the only code that touches JavaScript. The other end is web/engine/program.ts.

import (
	"syscall/js"

	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/driver"
)

// Serve answers the page's requests with the passes of a table. It never returns.
func Serve(table pipeline.Table) {
	// WebAssembly never gives memory back, and with one thread, collecting stops the work.
	driver.Pace{SpareBytes: 64 << 20, GrowthPercent: 60}.Keep()

	host := js.Global().Get("optplayHost")
	s := newServer(table, func(message []byte) { host.Call("send", string(message)) })
	host.Call("listen", js.FuncOf(func(_ js.Value, args []js.Value) any {
		s.receive(args[0].String())
		return nil
	}))
	select {}
}
