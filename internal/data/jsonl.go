package data

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strings"
)

// looksLikeJSON reports whether a first line opens an object or an array of them.
func looksLikeJSON(first string) bool {
	rest := strings.TrimSpace(first)
	if rest == "[" || rest == "{" {
		return true
	}
	rest, ok := strings.CutPrefix(strings.TrimLeft(rest, "[ "), "{")
	return ok && strings.HasPrefix(strings.TrimSpace(rest), `"`)
}

// readJSONLines reads one object a line, keeping the order and spelling of its members.
func readJSONLines(lines *lineReader) records {
	var (
		decoder jsontext.Decoder
		width   int
	)
	return eachLine(lines, func(text string) ([]Field, error) {
		text = strings.TrimSpace(text)
		if text == "" {
			return nil, nil
		}
		if text[0] != '{' || text == "{" {
			return nil, errors.New("JSON Lines needs one whole object on each line (jq -c '.[]' converts an array)")
		}
		source := []byte(text)
		// Lines are checked for UTF-8 already. The option admits the escaped
		// halves of surrogate pairs that cut-off tweets end in.
		decoder.Reset(bytes.NewBuffer(source), jsontext.AllowInvalidUTF8(true))
		fields, err := decodeObject(&decoder, source, make([]Field, 0, width))
		if err != nil {
			return nil, fmt.Errorf("invalid JSON: %w", err)
		}
		width = len(fields)
		return fields, nil
	})
}

// decodeObject appends the members of the object in source, which d reads, to fields.
func decodeObject(d *jsontext.Decoder, source []byte, fields []Field) ([]Field, error) {
	if _, err := d.ReadToken(); err != nil {
		return nil, err
	}
	for d.PeekKind() != '}' {
		token, err := d.ReadToken()
		if err != nil {
			return nil, err
		}
		name := token.String()
		value, err := d.ReadValue()
		if err != nil {
			return nil, err
		}
		end := int(d.InputOffset())
		fields = append(fields, typedField(name, source[end-len(value):end:end]))
	}
	if _, err := d.ReadToken(); err != nil {
		return nil, err
	}
	if int(d.InputOffset()) != len(source) {
		return nil, errors.New("more follows the object on this line")
	}
	return fields, nil
}

// typedField returns the field that holds a valid JSON value. A null is empty.
func typedField(name string, value []byte) Field {
	f := Field{Name: name, JSON: value}
	switch {
	case value[0] == 'n':
	case value[0] != '"':
		f.Value = string(value)
	case bytes.IndexByte(value, '\\') < 0:
		f.Value = string(value[1 : len(value)-1])
	default:
		// The only error left is half a surrogate pair, which becomes U+FFFD.
		text, _ := jsontext.AppendUnquote(make([]byte, 0, len(value)), value)
		f.Value = string(text)
	}
	return f
}
