package vectors

import (
	"encoding/binary"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/sentizoo/sentizoo/internal/suggest"
)

// Formats lists what Write writes: word2vec's text, which is fastText's .vec too; its binary; and GloVe's.
var Formats = []string{"text", "binary", "glove"}

// Write writes the table in one of the Formats. A space in a word becomes an underscore.
func (t *Table) Write(w io.Writer, format string) (err error) {
	switch format {
	case "text", "binary":
		_, err = fmt.Fprintln(w, len(t.Words), t.Dim)
	case "glove":
	default:
		return suggest.Unknown("format", format, Formats)
	}
	var line []byte
	for i := 0; i < len(t.Words) && err == nil; i++ {
		line = append(line[:0], strings.ReplaceAll(t.Words[i], " ", "_")...)
		if format == "binary" {
			line, _ = binary.Append(append(line, ' '), binary.LittleEndian, t.Vector(i)) // floats have a fixed size
		} else {
			for _, v := range t.Vector(i) {
				line = strconv.AppendFloat(append(line, ' '), float64(v), 'g', -1, 32)
			}
		}
		_, err = w.Write(append(line, '\n'))
	}
	return err
}
