// Package loop holds the small passes that transform loops. Each larger one is a folder in it.
package loop
