package data

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

// The sample that a file's layout is judged by ends at either limit.
const (
	sampleLines = 200
	sampleBytes = 1 << 20
)

// A line is a line of text without its end.
type line struct {
	text   string
	end    string // "\n", "\r\n", "\r", or "" at the end of the file
	number int
}

// A lineReader reads checked lines of UTF-8, and can look ahead.
type lineReader struct {
	r       *bufio.Reader
	check   func(string) error
	newline byte
	ahead   []line // read from r, and not yet consumed
	count   int    // lines read from r
	err     error  // what follows the lines ahead
}

func newLineReader(in *input, encoding string) (*lineReader, error) {
	r, check, err := decode(in, encoding)
	if err != nil {
		return nil, err
	}
	lr := &lineReader{r: r, check: check, newline: '\n'}
	if _, lr.err = r.Peek(1); lr.err == nil {
		// Excel's "CSV (Macintosh)" ends lines with a carriage return alone.
		if head := lr.buffered(); !bytes.Contains(head, []byte("\n")) && bytes.Contains(head[:len(head)-1], []byte("\r")) {
			lr.newline = '\r'
		}
	}
	return lr, nil
}

// replay returns a reader of lines that were read before.
func replay(lines []line) *lineReader { return &lineReader{ahead: lines, err: io.EOF} }

func (lr *lineReader) buffered() []byte {
	b, _ := lr.r.Peek(lr.r.Buffered())
	return b
}

// sample returns the first lines without consuming them. Unless wait is set, it
// waits only for the first line that is not blank, and adds what came with it.
func (lr *lineReader) sample(wait bool) []line {
	for size, started := 0, false; len(lr.ahead) < sampleLines && size < sampleBytes; {
		if started && !wait && bytes.IndexByte(lr.buffered(), lr.newline) < 0 {
			break
		}
		l, ok := lr.peek(len(lr.ahead))
		if !ok {
			break
		}
		size += len(l.text)
		started = started || !isBlank(l.text)
	}
	return lr.ahead
}

// peek returns the line that is i lines ahead, without consuming it.
func (lr *lineReader) peek(i int) (line, bool) {
	for len(lr.ahead) <= i {
		l, ok := lr.read()
		if !ok {
			return line{}, false
		}
		lr.ahead = append(lr.ahead, l)
	}
	return lr.ahead[i], true
}

// skip consumes n lines that were peeked at.
func (lr *lineReader) skip(n int) { lr.ahead = lr.ahead[n:] }

// next consumes a line.
func (lr *lineReader) next() (line, bool) {
	if len(lr.ahead) == 0 {
		return lr.read()
	}
	l := lr.ahead[0]
	lr.skip(1)
	return l, true
}

// failure returns what ended the lines and on which line, or nil for the end of the file.
func (lr *lineReader) failure() (int, error) {
	if errors.Is(lr.err, io.EOF) {
		return 0, nil
	}
	return lr.count + 1, lr.err
}

func (lr *lineReader) read() (line, bool) {
	if lr.err != nil {
		return line{}, false
	}
	raw, err := lr.readRaw()
	if lr.err = err; raw == "" || err != nil && !errors.Is(err, io.EOF) {
		return line{}, false
	}
	if lr.count == 0 {
		raw = strings.TrimPrefix(raw, byteOrderMark)
		if err := checkStart(raw); err != nil {
			lr.err = err
			return line{}, false
		}
	}
	if err := lr.check(raw); err != nil {
		lr.err = err
		return line{}, false
	}
	lr.count++
	text := strings.TrimRight(raw, "\r\n")
	return line{text: text, end: raw[len(text):], number: lr.count}, true
}

// readRaw reads up to and including the next line end.
func (lr *lineReader) readRaw() (string, error) {
	var long []byte
	for {
		part, err := lr.r.ReadSlice(lr.newline)
		switch {
		case len(long)+len(part) > MaxRowSize+len("\r\n"):
			return "", ErrRowTooLong
		case errors.Is(err, bufio.ErrBufferFull):
			long = append(long, part...)
		case long == nil:
			return string(part), err
		default:
			return string(append(long, part...)), err
		}
	}
}
