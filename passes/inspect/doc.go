// Package inspect holds the passes that print what an analysis knows, in LLVM's formats.
package inspect
