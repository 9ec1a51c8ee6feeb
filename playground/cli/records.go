package cli

// The recorded outputs of a page's examples: a txtar archive beside the page.

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/optplay/optplay/playground/cli/internal/embeds"
)

const (
	recordsSuffix  = ".optplay"
	recordsHeading = "The outputs of the examples in the page beside this file. `optplay check -update` rewrites it.\n"
)

type records []txtar.File

// recordName depends only on what an example holds, so moving it in its page changes nothing.
func recordName(example embeds.Example) string {
	if example.ShowsProof {
		example.Passes = "(proof)" // which no pipeline is
	}
	texts := example.Passes + "\x00" + example.IR
	if example.Source != "" {
		texts += "\x00" + example.Source
	}
	sum := sha256.Sum256([]byte(texts))
	return strings.Join(strings.Fields(fmt.Sprintf("%x %.60s", sum[:6], example.Passes)), " ")
}

// readRecords gives nil for a page that has never been recorded.
func readRecords(page string) (records, error) {
	_, text, err := readInput(page+recordsSuffix, nil)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	archive := txtar.Parse([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return append(records{}, archive.Files...), err
}

func (r records) find(example embeds.Example) (output string, ok bool) {
	name := recordName(example)
	for _, record := range r {
		if record.Name == name {
			return string(record.Data), true
		}
	}
	return "", false
}

func (r *records) add(example embeds.Example, output string) {
	if _, ok := r.find(example); !ok {
		*r = append(*r, txtar.File{Name: recordName(example), Data: []byte(output)})
	}
}

// write leaves no file beside a page that has no examples.
func (r records) write(page string) error {
	if len(r) > 0 {
		return writeOutput(page+recordsSuffix, string(txtar.Format(&txtar.Archive{Comment: []byte(recordsHeading), Files: r})), nil)
	}
	if err := os.Remove(page + recordsSuffix); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
