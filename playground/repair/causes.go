package repair

// Naming the cause when a text cannot be repaired.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/diag"
)

// isBitcode knows the magic number, bare or wrapped, also after a decoder has replaced its invalid bytes.
func isBitcode(text string) bool {
	return hasAnyPrefix(text, "BC\xC0\xDE", "BC\uFFFD", "BCÀÞ", "\xDE\xC0\x17\x0B", "\uFFFD\uFFFD\x17\x0B")
}

func bitcodeFault() *diag.Error {
	return &diag.Error{Message: "this is LLVM bitcode, not the text of IR", Note: "turn it into text with: llvm-dis file.bc -o file.ll"}
}

// language is something that is pasted in the belief that it is IR, or that the playground compiles it.
type language struct {
	name     string
	code     string // its name in a link, if the page can compile it
	advice   string
	starts   []string // a line that starts with one of these is a sign of it
	contains []string
}

func (l language) complaint() string { return "this is " + l.name + ", not LLVM IR" }

// SourceLanguage gives "c" or "c++" if a fault says that the text is in that language, and otherwise nothing.
func SourceLanguage(fault *diag.Error) string {
	for _, language := range languages {
		if fault.Message == language.complaint() {
			return language.code
		}
	}
	return ""
}

const clangFlags = " -S -emit-llvm -O0 -Xclang -disable-O0-optnone -fno-discard-value-names "

// languages has the most distinctive first, since C++ has every sign of C.
var languages = []language{
	{
		name: "MLIR", advice: "lower it to the llvm dialect, then run: mlir-translate --mlir-to-llvmir file.mlir",
		starts:   []string{"func.func ", "func @", "llvm.func ", "module {", "module attributes ", `"builtin.module"`},
		contains: []string{"= arith.", "= llvm.", "= memref.", "= scf.", "= affine.", "tensor<"},
	},
	{
		name: "assembly", advice: "add -emit-llvm to the clang -S command, or give rustc --emit=llvm-ir",
		starts: []string{".text", ".globl", ".section", ".cfi_", ".p2align", ".intel_syntax", ".LBB", "mov ", "movl ", "movq ",
			"pushq ", "push r", "retq", "lea ", "leal ", "leaq ", "xor e", "ldr ", "stp ", "addi "},
		contains: []string{" eax, ", " rax, ", " %eax", " %rax", " w0, ", " x0, ", " a0, ", " r0, ", " xmm0, "},
	},
	{
		name: "Rust source", advice: "make IR from it with: rustc --emit=llvm-ir --crate-type=lib -C opt-level=3 -C no-prepopulate-passes file.rs",
		starts: []string{"fn ", "pub fn ", "pub unsafe fn ", "pub extern ", "pub struct ", "use std::", "use core::", "impl ", "#[", "#![", "let mut "},
	},
	{
		name: "C++ source", code: "c++", advice: "make IR from it with: clang++" + clangFlags + "file.cpp",
		starts: []string{"template<", "template <", "namespace ", "using namespace ", "public:", `extern "C"`, "constexpr ",
			"private:", "#include <iostream>", "#include <vector>", "#include <cstd", "#include <string>", "#include <algorithm>"},
		contains: []string{"std::"},
	},
	{
		name: "C source", code: "c", advice: "make IR from it with: clang" + clangFlags + "file.c",
		starts: []string{"#include", "#define ", "typedef ", "int ", "void ", "unsigned ", "static ", "long ", "float ", "double ",
			"char ", "bool ", "size_t ", "uint32_t ", "uint64_t ", "int32_t ", "int64_t ", "struct "},
		contains: []string{"return "},
	},
}

// foreignLanguage gives a fault if the text has no line that is surely IR, and has a sign of another language.
func (d *document) foreignLanguage() *diag.Error {
	if slices.ContainsFunc(d.lines, isSurelyIR) {
		return nil
	}
	var code []*line
	for _, l := range d.lines {
		if looksLikeCode(l.text) {
			code = append(code, &line{text: strings.Join(strings.Fields(l.text), " "), given: l.given, offset: l.offset})
		}
	}
	for _, language := range languages {
		for _, l := range code {
			has := func(sign string) bool { return strings.Contains(l.text, sign) }
			if hasAnyPrefix(l.text, language.starts...) || slices.ContainsFunc(language.contains, has) {
				return &diag.Error{Start: l.offset, End: l.offset + len(l.given), Message: language.complaint(), Note: language.advice}
			}
		}
	}
	return nil
}

func isSurelyIR(l *line) bool {
	ts := tokenize(l.text)
	_, computes := opcodeNamed(ts.at(2))
	if isName(ts.at(0), '%') && ts.at(1) == "=" {
		return computes || ts.at(2) == "type"
	}
	hasTypedOperand := ts.isInstruction() && len(ts) > 2 && ts.pastType(1) > 1
	return startsFunction(l) || hasTypedOperand || (ts.at(0) == "declare" && ts.firstGlobal() != "")
}

// looksLikeCode leaves out comments, and sentences such as "long story short".
func looksLikeCode(text string) bool {
	text = strings.TrimSpace(text)
	return !hasAnyPrefix(text, ";", "//") && (strings.ContainsAny(text, "(){;,=#%:") || hasAnyPrefix(text, ".", "retq"))
}

// isCut is true of a line that stands for others which were left out.
func isCut(text string) bool {
	text = strings.Trim(text, " \t[]<>()")
	return among(text, "snip", "omitted") || hasAnyPrefix(text, "...", "…") && !strings.Contains(text, ")")
}

// explain improves on the parser's message where pasting is the cause.
func (d *document) explain(fault *diag.Error) *diag.Error {
	l, column := d.lineAt(fault.Start)
	better := *fault
	isUnexpected := column > 0 && fault.Note == "" && strings.HasPrefix(fault.Message, "expected ")
	if isCut(l.text) || hasAnyPrefix(l.text[column:], "...", "…") {
		better.Message = "“...” stands for IR that was left out"
		better.Note = "what was cut cannot be guessed: paste all of it, or delete this and whatever depends on it"
	} else if name := d.undefinedTypeIn(l.text, fault.Message); name != "" {
		better.Message = "the type " + name + " is not defined, and its fields cannot be guessed"
		better.Note = "paste its line from the top of the module too: " + name + " = type { ... }"
	} else if word := strings.TrimSuffix(tokenize(l.text[column:]).at(0), ":"); isUnexpected && mayBeNewer(word) {
		better.Note = "if " + word + " is no slip, it is newer than LLVM 22, and to drop it might change what the code means"
	}
	return &better
}

// undefinedTypeIn gives a name on a line that a message about types is about, if nothing defines it.
func (d *document) undefinedTypeIn(text, message string) string {
	for _, t := range tokenize(text) {
		isAboutType := strings.Contains(message+" ", "type "+t.Text+" ") || strings.Contains(message, "and "+t.Text+" has none")
		if !isName(t.Text, '%') || !isAboutType {
			continue
		}
		defines := func(l *line) bool { return strings.HasPrefix(strings.TrimSpace(l.text), t.Text+" = type") }
		if !slices.ContainsFunc(d.lines, defines) {
			return t.Text
		}
		break
	}
	return ""
}
