package vectors

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
)

var space = []byte(" ")

// readText reads lines of a word and its numbers.
func (l *loader) readText() error {
	for {
		l.line++
		line, err := l.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			return fmt.Errorf("the line is longer than %d MiB: this is not a file of word vectors", maxLine>>20)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if line = bytes.TrimRight(line, " \t\r\n"); len(line) > 0 {
			if err := l.readLine(line); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
	}
}

func (l *loader) readLine(line []byte) error {
	if bytes.IndexByte(line, '\t') >= 0 {
		line = bytes.ReplaceAll(line, []byte("\t"), space)
	}
	if l.table.Dim == 0 {
		if l.table.Dim = countNumbers(line); l.table.Dim == 0 {
			return errors.New("the line is not a word followed by numbers")
		}
	}
	word, numbers, err := cutWord(line, l.table.Dim)
	if err != nil || !l.add(word) {
		return err
	}
	for field := range bytes.SplitSeq(numbers, space) {
		v, err := strconv.ParseFloat(string(field), 32)
		if err != nil || !isFinite(v) {
			return fmt.Errorf("%.40q in the vector of %q is not a finite number", field, word)
		}
		l.table.Values = append(l.table.Values, float32(v))
	}
	return nil
}

// cutWord separates the last dim fields from the word, which may have spaces
// in it. It counts the fields without looking at them.
func cutWord(line []byte, dim int) (word, numbers []byte, err error) {
	spaces := bytes.Count(line, space)
	if spaces < dim {
		return nil, nil, fmt.Errorf("the line has %d numbers, not %d", spaces, dim)
	}
	end := bytes.IndexByte(line, ' ')
	for range spaces - dim {
		start := end + 1
		end = start + bytes.IndexByte(line[start:], ' ')
		// "route 66" is a word, and "good 0.25" is a word with a number too many.
		if part := line[start:end]; bytes.ContainsRune(part, '.') && isNumber(part) {
			return nil, nil, fmt.Errorf("the line has more than %d numbers", dim)
		}
	}
	return line[:end], line[end+1:], nil
}

// countNumbers returns how many numbers end the line, its first field aside.
func countNumbers(line []byte) int {
	fields := bytes.Split(line, space)[1:]
	n := 0
	for n < len(fields) && isNumber(fields[len(fields)-1-n]) {
		n++
	}
	return n
}

func isNumber(field []byte) bool {
	_, err := strconv.ParseFloat(string(field), 64)
	return err == nil
}
