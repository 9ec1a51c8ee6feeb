package link

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"slices"
	"testing"
	"unicode/utf8"
)

// FuzzDecode checks that a link is either refused for a stated reason, or can be shared again. Each text is also tried
// packed, since few mutations would get past the checksum.
func FuzzDecode(f *testing.F) {
	whole, err := Encode(Experiment{IR: "declare void @f()", Passes: "gvn", Step: Step{Name: "gvn", Nth: 1}})
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{whole, "#ir=%25x+y&passes=sroa", "#v2=x", `{"ir":"x","step":{"nth":2},"compare":true}`} {
		f.Add(seed)
	}
	refusals := []error{ErrNone, ErrTruncated, ErrMangled, ErrTooLarge, ErrNewer}
	f.Fuzz(func(t *testing.T, text string) {
		var packed bytes.Buffer
		packer, _ := zlib.NewWriterLevel(&packed, zlib.NoCompression)
		packer.Write([]byte(text))
		packer.Close()
		for _, address := range []string{text, "#v1=" + base64.RawURLEncoding.EncodeToString(packed.Bytes())} {
			e, err := Decode(address)
			if err != nil {
				if !slices.ContainsFunc(refusals, func(reason error) bool { return errors.Is(err, reason) }) {
					t.Fatalf("%q: %v", address, err)
				}
				continue
			}
			if !utf8.ValidString(e.IR) || !utf8.ValidString(e.Passes) {
				continue
			}
			fragment, err := Encode(e)
			if again, decodeErr := Decode(fragment); err != nil || decodeErr != nil || again != e {
				t.Fatalf("%+v came back as %+v: %v, %v", e, again, err, decodeErr)
			}
		}
	})
}
