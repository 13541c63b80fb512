package data

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// LabelKey returns the identity of a label's class. Labels that differ only in
// case, in surrounding space, in Unicode form or in the spelling of a number
// ("1", "1.0", "+1") have the same key.
func LabelKey(label string) string {
	key := strings.TrimSpace(norm.NFKC.String(strings.ToLower(norm.NFKC.String(label))))
	key = strings.ReplaceAll(key, "\u2212", "-")
	// Longer numbers are identifiers, which a float64 could not tell apart.
	if n, ok := parseNumber(key); ok && math.Abs(n) < 1e15 {
		if n == 0 {
			return "0" // and not "-0"
		}
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return key
}

// parseNumber reads a decimal number, and none of the words that strconv takes for one.
func parseNumber(s string) (float64, bool) {
	if s == "" || strings.Trim(s, "0123456789+-.eE") != "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(s, 64)
	return n, err == nil
}

// isMissing reports whether a trimmed label is empty, or is what a data frame
// or a spreadsheet writes in place of a missing value.
func isMissing(label string) bool {
	return slices.ContainsFunc([]string{"", "na", "n/a", "#n/a", "<na>", "nan", "null"},
		func(mark string) bool { return len(label) == len(mark) && strings.EqualFold(label, mark) })
}

// isUsualLabel reports whether a cell is a sentiment word or a small number.
func isUsualLabel(cell string) bool {
	if len(cell) > maxClassName {
		return false
	}
	key := LabelKey(cell)
	if n, ok := parseNumber(key); ok {
		return math.Abs(n) <= 10
	}
	return slices.Contains([]string{"positive", "negative", "neutral", "mixed", "pos", "neg", "neu", "true", "false"}, key)
}
