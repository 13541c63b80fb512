// Package vectors trains word vectors, and reads and writes their files: GloVe text, word2vec text
// and binary, and fastText .vec. It reads them compressed with gzip too.
package vectors

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
)

const (
	// maxLine is the size of the read buffer, and so of the longest line or record.
	maxLine = 1 << 20
	// maxDim keeps a damaged header from being believed.
	maxDim = 1 << 15
)

// Table holds word vectors. That of Words[i] is Values[i*Dim : (i+1)*Dim].
type Table struct {
	Words  []string
	Dim    int
	Values []float32
}

// Vector returns the vector of Words[i], which shares its memory with Values.
func (t *Table) Vector(i int) []float32 { return t.Values[i*t.Dim : (i+1)*t.Dim : (i+1)*t.Dim] }

// Read loads, in file order, the vectors of the words for which keep is true,
// or of all words if keep is nil. The numbers of other words are not parsed.
// The content decides the format. Bytes of a word that are not UTF-8, as where
// word2vec cut it mid-character, become U+FFFD.
func Read(path string, keep func(word string) bool) (*Table, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return readFrom(f, path, keep)
}

func readFrom(r io.Reader, name string, keep func(word string) bool) (*Table, error) {
	l := loader{keep: keep}
	if err := l.load(r); err != nil {
		return nil, fmt.Errorf("%s%s: %w", name, l.place(), err)
	}
	return &l.table, nil
}

// A loader fills a table from one file.
type loader struct {
	in    *bufio.Reader
	keep  func(string) bool
	table Table

	seen         int // vectors read, kept or not
	line, record int // where the reader is, in a text or a binary file
}

func (l *loader) place() string {
	switch {
	case l.record > 0:
		return ": record " + strconv.Itoa(l.record)
	case l.line > 0:
		return ":" + strconv.Itoa(l.line)
	}
	return ""
}

func (l *loader) load(r io.Reader) error {
	if err := l.open(r); err != nil {
		return err
	}
	count, hasHeader, err := l.readHeader()
	switch {
	case err != nil:
	case hasHeader && l.isBinary():
		err = l.readBinary()
	default:
		err = l.readText()
	}
	if err != nil {
		return err
	}
	l.line, l.record = 0, 0
	switch {
	case hasHeader && l.seen != count:
		return fmt.Errorf("the header promises %d vectors, and the file has %d", count, l.seen)
	case l.seen == 0:
		return errors.New("the file has no vectors")
	}
	return nil
}

// open looks at the first bytes, and undoes gzip.
func (l *loader) open(r io.Reader) error {
	l.in = bufio.NewReaderSize(r, maxLine)
	if l.startsWith("\x1f\x8b") {
		unzipped, err := gzip.NewReader(l.in)
		if err != nil {
			return fmt.Errorf("damaged gzip file: %w", err)
		}
		l.in = bufio.NewReaderSize(unzipped, maxLine)
	}
	switch {
	case l.startsWith("PK\x03\x04"):
		return errors.New("this is a zip archive: unpack it, and name the file inside")
	case l.startsWith("\xba\x16\x4f\x2f"):
		return errors.New("this is a fastText model: use the .vec file that goes with it")
	case l.startsWith("\ufeff"):
		_, err := l.in.Discard(len("\ufeff"))
		return err
	}
	return nil
}

func (l *loader) startsWith(magic string) bool {
	head, _ := l.in.Peek(len(magic))
	return string(head) == magic
}

// readHeader consumes a first line of the form "COUNT DIM", if there is one.
func (l *loader) readHeader() (count int, found bool, err error) {
	head, _ := l.in.Peek(64)
	first, _, whole := bytes.Cut(head, []byte("\n"))
	fields := strings.Fields(string(first))
	if !whole || len(fields) != 2 {
		return 0, false, nil
	}
	count, countErr := strconv.Atoi(fields[0])
	dim, dimErr := strconv.Atoi(fields[1])
	if found = countErr == nil && dimErr == nil; !found {
		return 0, false, nil
	}
	l.line, l.table.Dim = 1, dim
	if dim < 1 || dim > maxDim {
		return 0, true, fmt.Errorf("the header gives %d dimensions, outside 1 to %d", dim, maxDim)
	}
	_, err = l.in.Discard(len(first) + 1)
	return count, true, err
}

// add counts a word, and reports whether its numbers are wanted.
func (l *loader) add(raw []byte) bool {
	l.seen++
	word := strings.ToValidUTF8(string(raw), "\ufffd")
	if l.keep != nil && !l.keep(word) {
		return false
	}
	l.table.Words = append(l.table.Words, word)
	return true
}

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
