package data

import (
	"errors"
	"strings"
	"unicode"
)

const fastTextPrefix = "__label__"

// eachLine makes a record of each line for which parse returns fields.
func eachLine(lines *lineReader, parse func(string) ([]Field, error)) records {
	return func(yield func(record, error) bool) {
		for l, ok := lines.next(); ok; l, ok = lines.next() {
			fields, err := parse(l.text)
			if fields == nil && err == nil {
				continue
			}
			if !yield(record{fields: fields, line: l.number}, err) || err != nil {
				return
			}
		}
		if number, err := lines.failure(); err != nil {
			yield(record{line: number}, err)
		}
	}
}

// readPlainLines reads every line as a text, blank ones too.
func readPlainLines(lines *lineReader) records {
	return eachLine(lines, func(text string) ([]Field, error) {
		return []Field{{Name: "text", Value: text}}, nil
	})
}

// readFastText reads lines of the form "__label__pos text".
func readFastText(lines *lineReader) records {
	return eachLine(lines, func(text string) ([]Field, error) {
		if isBlank(text) {
			return nil, nil
		}
		label := ""
		if rest, ok := strings.CutPrefix(strings.TrimLeft(text, " \t"), fastTextPrefix); ok {
			label, text = rest, ""
			if i := strings.IndexFunc(rest, unicode.IsSpace); i >= 0 {
				label, text = rest[:i], strings.TrimLeftFunc(rest[i:], unicode.IsSpace)
			}
		}
		if strings.HasPrefix(text, fastTextPrefix) {
			return nil, errors.New("the line has several labels, and a text can have only one")
		}
		return []Field{{Name: "label", Value: label}, {Name: "text", Value: text}}, nil
	})
}
