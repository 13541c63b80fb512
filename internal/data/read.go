package data

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
)

// Read streams the rows of a file, which may be compressed with gzip, or of a
// folder with a subfolder per class. Each iteration opens the path anew, and
// ends after the first error.
func Read(path string, o Options) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		f, err := os.Open(path)
		if err != nil {
			yield(Row{}, err)
			return
		}
		defer func() { _ = f.Close() }()
		if info, err := f.Stat(); err == nil && info.IsDir() {
			readFolder(path, o)(yield)
			return
		}
		ReadFrom(f, path, o)(yield)
	}
}

// ReadFrom streams the rows of r, which is called name in rows and messages.
// It yields each row as soon as it has arrived, so r may be a pipe or a terminal.
func ReadFrom(r io.Reader, name string, o Options) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		b := binder{Options: o}
		for rec, err := range readRecords(r, name, &b.Options) {
			row := Row{Fields: rec.fields, File: name, Line: rec.line}
			if err == nil {
				err = b.fill(&row, rec.header)
			}
			if err != nil {
				yield(Row{}, fmt.Errorf("%s: %w", row.Where(), err))
				return
			}
			if !rec.header && !yield(row, nil) {
				return
			}
		}
	}
}

// readRecords picks the reader for r. The reader of a table without a header
// notes in o which columns hold the text and the label.
func readRecords(r io.Reader, name string, o *Options) records {
	in, err := newInput(r)
	if err != nil {
		return failure(err)
	}
	format, err := declaredFormat(in, name, o.Format)
	if err != nil {
		return failure(err)
	}
	switch format {
	case formatParquet:
		return in.withFile(readParquet)
	case formatXLSX:
		return in.withFile(func(f *io.SectionReader) records { return readWorkbook(f, o) })
	}
	lines, err := newLineReader(in, o.Encoding)
	if err != nil {
		return failure(err)
	}
	// Training and evaluation answer only at the end, so they can wait for a full sample.
	return readText(lines, lines.sample(in.file != nil || o.NeedLabel), format, o)
}

const bufferSize = 64 << 10

// An input is a stream of bytes, already decompressed.
type input struct {
	*bufio.Reader
	// file is set where the source is a regular file, which never makes a reader wait.
	file       *io.SectionReader
	compressed bool
}

func newInput(r io.Reader) (*input, error) {
	in := &input{Reader: bufio.NewReaderSize(r, bufferSize)}
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			in.file = io.NewSectionReader(f, 0, info.Size())
		}
	}
	if _, err := in.Peek(1); errors.Is(err, io.EOF) {
		in.Reset(io.MultiReader()) // A terminal would be asked for its end again.
	} else if err != nil {
		return nil, err
	}
	if in.startsWith("\x1f\x8b") {
		unzipped, err := gzip.NewReader(in.Reader)
		if err != nil {
			return nil, fmt.Errorf("damaged gzip file: %w", err)
		}
		in.Reader, in.compressed = bufio.NewReaderSize(unzipped, bufferSize), true
	}
	return in, nil
}

// startsWith waits for no more bytes than it takes to tell.
func (in *input) startsWith(magic string) bool {
	for n := 1; n <= len(magic); n++ {
		if head, _ := in.Peek(n); string(head) != magic[:n] {
			return false
		}
	}
	return true
}

// withFile runs a reader that needs random access, on a temporary copy where
// the input is a stream.
func (in *input) withFile(read func(*io.SectionReader) records) records {
	if in.file != nil && !in.compressed {
		return read(in.file)
	}
	return func(yield func(record, error) bool) {
		f, err := os.CreateTemp("", "sentizoo-input-*")
		if err != nil {
			yield(record{}, err)
			return
		}
		defer func() { _, _ = f.Close(), os.Remove(f.Name()) }()
		size, err := io.Copy(f, in.Reader)
		if err != nil {
			yield(record{}, err)
			return
		}
		read(io.NewSectionReader(f, 0, size))(yield)
	}
}
