// Package optplay is an optimizer for LLVM IR, made to be understood. It has no code of its own: read
// a module with ir/parse, run a pipeline from package pipeline over it, and write it with ir/print.
package optplay
