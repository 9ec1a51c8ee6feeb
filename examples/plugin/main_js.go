package main

import "github.com/optplay/optplay/playground/bridge"

func main() { bridge.Serve(table()) }
