package repair

// Syntax from after LLVM 22, since reports are filed against LLVM's main branch. What LLVM 22 can say is
// rewritten, and what only promises or hints something is dropped. The rest is refused.

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
)

func (d *document) backdate() {
	d.rewrite("Wrote denormal_fpenv as LLVM 22 does, as \"denormal-fp-math\".", withDenormalStrings)
	for _, name := range []string{"dead_on_return", "flatten", "nooutline", "prefalign"} {
		spelling := name
		if name == "dead_on_return" {
			spelling += "(N)" // without a size it would promise more
		}
		d.rewrite("Dropped "+spelling+", which is newer than LLVM 22. The code means the same without it.", func(text string) string {
			return withoutNewerAttribute(text, name)
		})
	}
	d.rewrite("Wrote floating-point constants as LLVM 22 does, as the bits of the nearest value.", withOlderFloats)
}

func withoutNewerAttribute(text, name string) string {
	if !strings.Contains(text, name) {
		return text
	}
	ts := tokenize(text)
	var edits []edit
	for i := 1; i < len(ts); i++ {
		hasContent := ts.at(i+1) == "("
		if ts.at(i) != name || (name == "dead_on_return" && !hasContent) {
			continue
		}
		last := i
		if hasContent {
			last = ts.pastGroup(i+1) - 1
		}
		edits = append(edits, edit{ts[i-1].To(), ts[last].To(), ""})
	}
	text = edited(text, edits)
	if ts = tokenize(text); edits != nil && ts.at(0) == "attributes" && ts.at(4) == "}" {
		return "" // an empty group is an error, and a missing one is not
	}
	return text
}

var denormalModes = map[string]string{"ieee": "ieee", "preservesign": "preserve-sign", "positivezero": "positive-zero", "dynamic": "dynamic"}

// withDenormalStrings rewrites "denormal_fpenv(OUTPUT|INPUT, float: OUTPUT|INPUT)", where one mode may stand for both.
func withDenormalStrings(text string) string {
	before, rest, found := strings.Cut(text, " denormal_fpenv(")
	content, after, closed := strings.Cut(rest, ")")
	if !found || !closed || strings.Contains(before, ";") {
		return text
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(content, " ", ""), ",") {
		key := "denormal-fp-math"
		if modes, isFloat := strings.CutPrefix(part, "float:"); isFloat {
			key, part = key+"-f32", modes
		}
		output, input, differ := strings.Cut(part, "|")
		if !differ {
			input = output
		}
		if denormalModes[output] == "" || denormalModes[input] == "" {
			return text
		}
		before += ` "` + key + `"="` + denormalModes[output] + "," + denormalModes[input] + `"`
	}
	return before + after
}

var floatFormats = map[string]apfloat.Format{
	"half": apfloat.Half, "bfloat": apfloat.BFloat, "float": apfloat.Single, "double": apfloat.Double,
	"x86_fp80": apfloat.X87, "fp128": apfloat.Quad, "ppc_fp128": apfloat.PPCDoubleDouble,
}

// withOlderFloats takes each literal to be of the last floating-point type before it on the line.
func withOlderFloats(text string) string {
	var edits []edit
	var format apfloat.Format
	hasFormat, done := false, 0
	for _, t := range tokenize(text) {
		if named, isType := floatFormats[t.Text]; isType {
			format, hasFormat = named, true
		}
		if !hasFormat || t.From < done || !strings.ContainsAny(t.Text[:1], "+-f0123456789") {
			continue
		}
		done = wordEnd(text, t.From, " \t,)]}>;")
		if strings.Contains(text[t.From:done], "nan(") {
			done = min(done+1, len(text))
		}
		if value, isNewer := newerFloat(text[t.From:done], format); isNewer {
			edits = append(edits, edit{t.From, done, olderFloat(value)})
		}
	}
	return edited(text, edits)
}

// newerFloat reads +inf, -qnan, +snan(0x1), f0x3F800000, 0x1.8p3, and a decimal that LLVM 22 refuses for its type.
func newerFloat(literal string, format apfloat.Format) (value apfloat.Float, ok bool) {
	if digits, isBits := strings.CutPrefix(literal, "f0x"); isBits {
		bits, isHex := new(big.Int).SetString(digits, 16)
		if !isHex || len(digits)*4 != format.Bits() {
			return value, false
		}
		return apfloat.FromBits(format, apint.FromBig(format.Bits(), bits)), true
	}
	sign := apfloat.Zero(format, literal[0] == '-')
	switch name, payload, _ := strings.Cut(strings.TrimLeft(literal, "+-"), "("); name {
	case "inf":
		return apfloat.Inf(format, sign.IsNegative()), true
	case "qnan":
		return apfloat.NaN(format).CopySign(sign), true
	case "nan", "snan":
		n, err := strconv.ParseUint(strings.TrimSuffix(payload, ")"), 0, min(format.Precision()-2, 64))
		base := apfloat.NaN(format)
		if name == "snan" {
			base = apfloat.Inf(format, false)
		}
		value = apfloat.FromBits(format, base.Bits().Or(apint.New(format.Bits(), n)))
		return value.CopySign(sign), err == nil && value.IsNaN()
	}
	number, err := strconv.ParseFloat(literal, 64)
	if err != nil || !strings.ContainsAny(literal, ".pP") {
		return value, false
	}
	value, isExact := apfloat.FromFloat64(apfloat.Double, number).Convert(format)
	if format.Bits() > 64 { // the literal may have more digits than a double
		precise, isNumber := new(big.Float).SetPrec(uint(format.Precision())).SetString(literal)
		return value, isNumber && precise.Cmp(big.NewFloat(number)) == 0
	}
	return value, value.IsFinite() && (!isExact || strings.ContainsAny(literal, "pP"))
}

func olderFloat(value apfloat.Float) string {
	bits := value.Bits()
	low := bits.ZExt(128).Trunc(64).Uint64()
	high := bits.ZExt(128).LShr(64).Trunc(64).Uint64()
	switch value.Format() {
	case apfloat.Half:
		return fmt.Sprintf("0xH%04X", low)
	case apfloat.BFloat:
		return fmt.Sprintf("0xR%04X", low)
	case apfloat.X87:
		return fmt.Sprintf("0xK%04X%016X", high, low)
	case apfloat.Quad:
		return fmt.Sprintf("0xL%016X%016X", low, high)
	case apfloat.PPCDoubleDouble:
		return fmt.Sprintf("0xM%016X%016X", low, high)
	case apfloat.Single: // written as the double of the same value
		wide, _ := value.Convert(apfloat.Double)
		if low = wide.Bits().Uint64(); value.IsSignaling() {
			low &^= 1 << 51 // which converting has set
		}
	}
	return fmt.Sprintf("0x%016X", low)
}

// mayBeNewer is true of a word that the parser stopped at, and that LLVM 22 knows in no place.
func mayBeNewer(word string) bool {
	_, isOpcode := opcodeNamed(word)
	isKeyword := isOpcode || isTypeWord(word) || among(word, "define", "declare", "to", "x", "true", "false", "null", "undef", "poison")
	for kind := range ir.AttrString {
		isKeyword = isKeyword || kind.String() == word
	}
	return len(word) > 1 && 'a' <= word[0] && word[0] <= 'z' && !isKeyword
}
