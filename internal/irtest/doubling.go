package irtest

import "fmt"

// Doubling returns a module whose @main holds 2^levels copies of a body, once all is inlined. The body may call @use(...).
func Doubling(levels int, body string) string {
	text := "declare void @use(...)\ndefine internal void @f0() alwaysinline {\n" + body + "\nret void\n}\n"
	for i := range levels {
		text += fmt.Sprintf("define internal void @f%d() alwaysinline {\ncall void @f%[2]d()\ncall void @f%[2]d()\nret void\n}\n", i+1, i)
	}
	return text + fmt.Sprintf("define void @main() {\ncall void @f%d()\nret void\n}\n", levels)
}
