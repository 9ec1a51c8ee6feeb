// Package shared holds edits that two of the built-in passes need, and that are too particular for package edit to export.
package shared
