package cli

// Reading the input and writing the result.

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readInput gives the text of a file, or of standard input for "-", and the name to call it by.
func readInput(path string, stdin io.Reader) (name, text string, err error) {
	var data []byte
	if name = path; path == "-" {
		name = "<stdin>"
		data, err = io.ReadAll(stdin)
	} else {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return "", "", err
	}
	if len(data) > 0 && data[0] >= 0xef { // it may start with a byte order mark
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return name, string(data), err
}

// save writes a file for a pass. As in opt, a failure does not stop the run.
func (c *command) save(path, text string) {
	fmt.Fprintf(c.stderr, "Writing '%s'...\n", path)
	if err := writeOutput(path, text, c.stdout); err != nil {
		c.warn(err.Error())
	}
}

// writeOutput writes to a file, or to standard output for "-". An existing file is replaced only
// once all of its successor is on disk.
func writeOutput(path, text string, stdout io.Writer) error {
	if path == "-" {
		_, err := io.WriteString(stdout, text)
		return err
	}
	old, err := os.Lstat(path)
	if err != nil || !old.Mode().IsRegular() { // renaming would replace a link or a device, not write to it
		return os.WriteFile(path, []byte(text), 0o666)
	}
	successor, err := os.CreateTemp(filepath.Dir(path), ".optplay-*")
	if err != nil {
		return err
	}
	defer os.Remove(successor.Name())
	_, err = successor.WriteString(text)
	if err = errors.Join(err, successor.Chmod(old.Mode()), successor.Close()); err != nil {
		return err
	}
	return os.Rename(successor.Name(), path)
}
