// Package link writes an experiment into the fragment of a URL, and reads it back.
//
// The fragment is "#v1=" and then a JSON object, compressed with zlib, in URL-safe Base64. The
// checksum that ends a zlib stream tells a whole link from a cut one. docs/links.md has the format.
package link

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Experiment is what a link holds. A reader ignores fields that it does not know, so more may be added.
type Experiment struct {
	IR     string `json:"ir"`
	Passes string `json:"passes"`
	Step   Step   `json:"step,omitzero"`    // the selected one; the zero value is the whole pipeline
	View   string `json:"view,omitempty"`   // such as "module" or "diff"
	Look   string `json:"look,omitempty"`   // the reader's other choices, such as "search=gvn&sideBySide=true"
	Engine string `json:"engine,omitempty"` // the version that made the link

	Source Source `json:"source,omitzero"`  // what IR was compiled from
	Lesson string `json:"lesson,omitempty"` // the Markdown of one that is open beside the experiment, and is not built in

	Unrepaired bool `json:"unrepaired,omitempty"` // whether both texts are read as opt reads them, as after an undone repair

	Off           string `json:"off,omitempty"` // the steps that are switched off, such as "gvn#1 instcombine#3"
	ShowAnalyses  bool   `json:"showAnalyses,omitempty"`
	CheckAnalyses bool   `json:"checkAnalyses,omitempty"`
	CheckEach     bool   `json:"checkEach,omitempty"`

	Rules   string `json:"rules,omitempty"`   // the user's own peephole rules
	Compare bool   `json:"compare,omitempty"` // whether Passes is compared with a second pipeline
	With    string `json:"with,omitempty"`    // that pipeline
	WithOff string `json:"withOff,omitempty"` // and its steps that are switched off

	WithStep Step   `json:"withStep,omitzero"`
	WithView string `json:"withView,omitempty"`
	WithLook string `json:"withLook,omitempty"`

	WithPasted bool   `json:"withPasted,omitempty"` // whether the second side is WithOutput, in place of that pipeline
	WithOutput string `json:"withOutput,omitempty"` // a module that opt printed
}

// ProofView is the View that shows the verdict on each pair of functions.
const ProofView = "proof"

// Step picks a step of a run by what it is, since its index changes whenever a pass is added.
type Step struct {
	Name string `json:"name,omitempty"`
	Unit string `json:"unit,omitempty"`
	Nth  int    `json:"nth,omitempty"` // how many earlier steps have this name and unit
}

// MaxBytes bounds an experiment's JSON, so that a short link cannot inflate to fill memory.
const MaxBytes = 16 << 20

// The reasons why a link is refused.
var (
	ErrNone      = errors.New("the link holds no experiment")
	ErrTruncated = errors.New("the link is cut short")
	ErrMangled   = errors.New("the link is damaged")
	ErrTooLarge  = errors.New("the experiment is larger than the 16 MiB that a link may hold")
	ErrNewer     = errors.New("the link is in a newer format than this version of optplay reads")
)

// Encode gives the fragment for an experiment, "#" included.
func Encode(e Experiment) (string, error) {
	isInvalid := func(text string) bool { return !utf8.ValidString(text) }
	if slices.ContainsFunc([]string{e.IR, e.Passes, e.Rules, e.With, e.WithOutput, e.Source.Text, e.Source.Flags, e.Lesson}, isInvalid) {
		return "", errors.New("a link holds only UTF-8 text")
	}
	var plain, packed bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(e); err != nil {
		return "", err
	}
	if plain.Len() > MaxBytes {
		return "", ErrTooLarge
	}
	packer := zlib.NewWriter(&packed)
	_, err := plain.WriteTo(packer)
	if err = errors.Join(err, packer.Close()); err != nil {
		return "", err
	}
	return "#v1=" + base64.RawURLEncoding.EncodeToString(packed.Bytes()), nil
}

// Decode reads a whole URL, or only its fragment from the "#" on. It also reads "#ir=…&passes=…"
// and "#source=…&language=c&passes=…".
func Decode(address string) (Experiment, error) {
	_, fragment, _ := strings.Cut(strings.TrimSpace(address), "#")
	fields := map[string]string{}
	newer := false
	for field := range strings.SplitSeq(unescapeSeparators(fragment), "&") {
		name, value, hasValue := cutField(field)
		fields[name] = value
		newer = newer || hasValue && namesFormat(name)
	}
	_, hasIR := fields["ir"]
	_, hasPasses := fields["passes"]
	_, hasSource := fields["source"]
	plain := Experiment{IR: unescape(fields["ir"]), Passes: unescape(fields["passes"])}
	switch payload, isPacked := fields["v1"]; {
	case isPacked:
		return unpack(payload)
	case hasSource:
		plain.Source = sourceIn(fields)
		return plain, nil
	case hasIR || hasPasses:
		return plain, nil
	case newer:
		return Experiment{}, ErrNewer
	}
	return Experiment{}, ErrNone
}

// unescapeSeparators undoes the work of a program that escaped a whole "ir=…&passes=…".
func unescapeSeparators(fragment string) string {
	lower := strings.ToLower(fragment)
	isEscaped := func(name string) bool { return strings.Contains(lower, "%26"+name+"%3d") }
	hasEscapedField := slices.ContainsFunc([]string{"passes", "ir", "source", "language"}, isEscaped)
	if hasEscapedField && !strings.ContainsAny(fragment, "=&") {
		return unescape(fragment)
	}
	return fragment
}

// cutField takes "%3D" for the "=" after a name, since chat and mail programs escape it.
func cutField(field string) (name, value string, hasValue bool) {
	end := strings.IndexAny(field, "=%")
	if end < 0 {
		return field, "", false
	}
	for _, sign := range []string{"=", "%3D", "%3d"} {
		if value, hasValue = strings.CutPrefix(field[end:], sign); hasValue {
			return field[:end], value, true
		}
	}
	return field, "", false
}

func namesFormat(name string) bool {
	digits, ok := strings.CutPrefix(name, "v")
	version, err := strconv.Atoi(digits)
	return ok && err == nil && version > 1
}

func unpack(payload string) (e Experiment, err error) {
	// Mail wraps a long link, and chat takes the punctuation after one for a part of it.
	payload = strings.TrimRight(strings.Join(strings.Fields(unescape(payload)), ""), "=.,;:!?)]>'\"…")
	if len(payload)%4 == 1 {
		payload = payload[:len(payload)-1] // less than a byte, which only a cut leaves
	}
	packed, err := base64.RawURLEncoding.DecodeString(payload)
	if err != nil {
		return e, ErrMangled
	}
	plain, err := inflate(packed)
	switch {
	case len(plain) > MaxBytes:
		return e, ErrTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		return e, ErrTruncated
	case err != nil || json.Unmarshal(plain, &e) != nil:
		return Experiment{}, ErrMangled
	}
	return e, nil
}

// inflate stops one byte past the limit.
func inflate(packed []byte) ([]byte, error) {
	reader, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(reader, MaxBytes+1))
}

// unescape reads a field as a browser does, where a '%' that starts no escape stands for itself.
func unescape(field string) string {
	var text strings.Builder
	for i, part := range strings.Split(strings.ReplaceAll(field, "+", " "), "%") {
		if i > 0 {
			if b, err := strconv.ParseUint(part[:min(len(part), 2)], 16, 8); err == nil && len(part) >= 2 {
				text.WriteByte(byte(b))
				part = part[2:]
			} else {
				text.WriteByte('%')
			}
		}
		text.WriteString(part)
	}
	return text.String()
}
