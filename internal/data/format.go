package data

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const (
	formatCSV      = "csv"
	formatTSV      = "tsv"
	formatJSONL    = "jsonl"
	formatParquet  = "parquet"
	formatXLSX     = "xlsx"
	formatFastText = "fasttext"
	formatLines    = "lines"
)

// Formats returns the values of [Options.Format].
func Formats() []string {
	return []string{formatCSV, formatTSV, formatJSONL, formatParquet, formatXLSX, formatFastText, formatLines}
}

// declaredFormat returns the format that the user, the first bytes or the
// extension give, or "" if the text itself has to tell.
func declaredFormat(in *input, name, asked string) (string, error) {
	switch format := strings.ToLower(asked); {
	case slices.Contains(Formats(), format):
		return format, nil
	case format != "":
		return "", fmt.Errorf("unknown --input-format %q: use one of %s", asked, strings.Join(Formats(), ", "))
	case in.startsWith("PAR1\x15"):
		return formatParquet, nil
	case in.startsWith("PK\x03\x04"):
		return formatXLSX, nil
	case in.startsWith("\xd0\xcf\x11\xe0"):
		return "", errors.New("this is an old or password-protected Office file: save it as plain .xlsx or CSV")
	}
	return formatOfName(name), nil
}

func formatOfName(name string) string {
	switch filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")) {
	case ".csv":
		return formatCSV
	case ".tsv", ".tab":
		return formatTSV
	case ".jsonl", ".ndjson", ".json":
		return formatJSONL
	case ".parquet":
		return formatParquet
	case ".xlsx":
		return formatXLSX
	}
	return ""
}

// readText reads the formats that consist of lines. Where format is empty, the
// sample of the first lines decides.
func readText(lines *lineReader, sample []line, format string, o *Options) records {
	first := ""
	if i := slices.IndexFunc(sample, func(l line) bool { return !isBlank(l.text) }); i >= 0 {
		first = sample[i].text
	}
	switch {
	case format == formatJSONL, format == "" && looksLikeJSON(first):
		return readJSONLines(lines)
	case format == formatFastText, format == "" && strings.HasPrefix(first, fastTextPrefix):
		return readFastText(lines)
	case format != formatLines:
		if s, t, ok := sniffTable(sample, format, *o); ok {
			t.noteColumns(o)
			return t.records(s.rows(lines))
		}
	}
	return readPlainLines(lines)
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }
