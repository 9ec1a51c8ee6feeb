//go:build !js

package bridge

// yield has nothing to do natively, where other goroutines run anyway.
func yield() {}
