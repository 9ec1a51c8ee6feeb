// Package ipo holds the small interprocedural passes: those that look at more than one function. Each larger one
// is a folder in it.
package ipo
