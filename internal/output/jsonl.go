package output

import (
	"bufio"
	"encoding/json/jsontext"
	"strconv"

	"github.com/sentizoo/sentizoo/zoo"
)

// jsonLines prints an object for each row, with the row's own columns in order under "input".
type jsonLines struct{ labels []string }

func (j *jsonLines) write(out *bufio.Writer, model *zoo.Model, row zoo.Row, p zoo.Prediction) error {
	if j.labels == nil {
		j.labels = model.Labels()
	}
	line := quote(append(out.AvailableBuffer(), `{"label":`...), p.Label)
	line = append(line, `,"scores":{`...)
	for i, label := range j.labels {
		line = appendScore(key(line, i, label), p.Scores[label])
	}
	line = append(line, '}')
	if p.Domain != "" {
		line = quote(append(line, `,"domain":`...), p.Domain)
	}
	if p.Truncated {
		line = append(line, `,"truncated":true`...)
	}
	if p.Unsupported {
		line = append(line, `,"unsupported":true`...)
	}
	line = append(line, `,"input":{`...)
	for i, field := range row.Fields {
		if line = key(line, i, field.Name); field.JSON != nil {
			line = append(line, field.JSON...)
		} else {
			line = quote(line, field.Value)
		}
	}
	_, err := out.Write(append(line, "}}\n"...))
	return err
}

// key starts the i-th member of an object.
func key(line []byte, i int, name string) []byte {
	if i > 0 {
		line = append(line, ',')
	}
	return append(quote(line, name), ':')
}

func quote(line []byte, text string) []byte {
	line, _ = jsontext.AppendQuote(line, text) // bytes that are not UTF-8 become U+FFFD
	return line
}

// appendScore prints the digits that a float32 has.
func appendScore(line []byte, score float64) []byte {
	return strconv.AppendFloat(line, score, 'g', -1, 32)
}
