package data

import (
	"bufio"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

const byteOrderMark = "\ufeff"

// decode returns in as UTF-8, and a check that each piece of the result is sound.
func decode(in *input, name string) (*bufio.Reader, func(string) error, error) {
	if name == "" {
		name = "utf-8"
	}
	if _, err := htmlindex.Get(name); err != nil {
		return nil, nil, fmt.Errorf("unknown --encoding %q: use a name such as windows-1252, gbk or shift_jis", name)
	}
	switch {
	case in.startsWith(byteOrderMark):
		name = "utf-8"
	case in.startsWith("\xff\xfe"):
		name = "utf-16le"
	case in.startsWith("\xfe\xff"):
		name = "utf-16be"
	}
	encoding, _ := htmlindex.Get(name)
	name, _ = htmlindex.Name(encoding)
	if name == "utf-8" {
		return in.Reader, checkUTF8, nil
	}
	check := func(s string) error {
		// Decoders put U+FFFD for what they cannot read. UTF-16 can also hold it in its own right.
		if !strings.HasPrefix(name, "utf-16") && strings.ContainsRune(s, utf8.RuneError) {
			return fmt.Errorf("the text is not valid %s: check --encoding", name)
		}
		return nil
	}
	return bufio.NewReaderSize(encoding.NewDecoder().Reader(in.Reader), bufferSize), check, nil
}

var errNotUTF8 = errors.New("the text is not valid UTF-8: name its encoding with --encoding, such as windows-1252, gbk or shift_jis")

func checkUTF8(s string) error {
	if !utf8.ValidString(s) {
		return errNotUTF8
	}
	return nil
}

// checkStart refuses the start of a text that holds NUL bytes, as UTF-16
// without a byte-order mark does, although it may pass for UTF-8. NULs that
// only pad the line are let through.
func checkStart(s string) error {
	if strings.Contains(strings.TrimRight(s, "\x00\r\n"), "\x00") {
		return errors.New("the text holds NUL bytes: it is binary, or needs --encoding utf-16le or utf-16be")
	}
	return nil
}
