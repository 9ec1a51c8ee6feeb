package bridge

import "syscall/js"

// matcher uses the browser's regular expressions, which keeps Go's out of the download. It panics on a bad pattern.
func matcher(pattern string) func(string) bool {
	compiled := js.Global().Get("RegExp").New(pattern, "m")
	return func(text string) bool { return compiled.Call("test", text).Bool() }
}
