package vectors

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"unicode/utf8"
)

const floatSize = 4

// isBinary reports whether the records after a header hold raw floats.
func (l *loader) isBinary() bool {
	head, _ := l.in.Peek(maxLine)
	line, _, _ := bytes.Cut(head, []byte("\n"))
	if countNumbers(bytes.Join(bytes.Fields(line), space)) >= l.table.Dim {
		return false
	}
	// A damaged first line is still text. Raw floats do not pass for it for long.
	_, rest, _ := bytes.Cut(head[:min(len(head), 4096)], space)
	isControl := func(b byte) bool { return b < ' ' && b != '\t' && b != '\r' && b != '\n' }
	return slices.ContainsFunc(rest, isControl) || !utf8.Valid(rest[:min(len(rest), floatSize*l.table.Dim)])
}

// readBinary reads word2vec's records: a word, a space, little-endian floats,
// and from some writers a newline.
func (l *loader) readBinary() error {
	size := floatSize * l.table.Dim
	for {
		l.record++
		word, err := l.in.ReadSlice(' ')
		word = bytes.TrimLeft(word, "\n")
		switch {
		case errors.Is(err, io.EOF) && len(word) == 0:
			return nil
		case errors.Is(err, bufio.ErrBufferFull):
			return errors.New("the word has no end: this is not a file of word vectors")
		case err != nil:
			return cutOff(err)
		}
		wanted := l.add(word[:len(word)-1])
		floats, err := l.in.Peek(size)
		if err != nil {
			return cutOff(err)
		}
		if wanted {
			if err := l.addFloats(floats); err != nil {
				return err
			}
		}
		if _, err := l.in.Discard(size); err != nil {
			return err
		}
	}
}

func (l *loader) addFloats(floats []byte) error {
	for raw := range slices.Chunk(floats, floatSize) {
		v := math.Float32frombits(binary.LittleEndian.Uint32(raw))
		if !isFinite(float64(v)) {
			return fmt.Errorf("the vector of %q holds %v", l.table.Words[len(l.table.Words)-1], v)
		}
		l.table.Values = append(l.table.Values, v)
	}
	return nil
}

func cutOff(err error) error {
	if errors.Is(err, io.EOF) {
		return errors.New("the file ends in the middle of the record")
	}
	return err
}
