package data

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A role is a meaning that a column can have.
type role struct {
	name string // as in the flag --NAME-column
	// usual are the names that such a column goes by. They also count as the
	// last word of a name (customer_review), if no column has just that name.
	usual []string
	// fallback names count only where no column has a usual one.
	fallback []string
}

var (
	textRole = role{name: "text", usual: []string{
		"text", "texts", "review", "reviews", "reviewtext", "reviewbody", "sentence", "sentences", "content", "body",
		"comment", "comments", "tweet", "tweets", "message", "feedback", "document", "phrase", "utterance",
		"文本", "评论", "内容", "テキスト", "本文", "レビュー",
	}}
	labelRole = role{
		name:     "label",
		usual:    []string{"label", "labels", "sentiment", "polarity", "class", "标签", "情感", "ラベル"},
		fallback: []string{"rating", "stars", "star", "starrating", "score", "overall", "target", "y"},
	}
	domainRole = role{name: "domain", usual: []string{"domain"}, fallback: []string{"category", "cat", "productcategory"}}
	aspectRole = role{name: "aspect", usual: []string{"aspect", "aspectterm"}, fallback: []string{"aspectcategory", "term", "entity"}}

	// titleNames are columns that could be the text, or a part of it.
	titleNames = []string{"title", "summary", "headline", "subject", "reviewtitle", "reviewheadline"}
	// otherNames have no role, but tell a header from a row.
	otherNames = []string{"id", "idx", "index"}
)

// words splits a column's name into lower-case words.
func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(norm.NFKC.String(name)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// nameKey is the same for "Review Text", "review_text" and "reviewText".
func nameKey(name string) string { return strings.Join(words(name), "") }

// among returns the positions of the names that are in list.
func among(names, list []string) []int {
	return positions(names, func(name string) bool { return slices.Contains(list, nameKey(name)) })
}

func positions[T any](items []T, match func(T) bool) []int {
	var found []int
	for i, item := range items {
		if match(item) {
			found = append(found, i)
		}
	}
	return found
}

// candidates returns the positions of the columns that could have the role.
func (r role) candidates(names []string) []int {
	if found := among(names, r.usual); found != nil {
		return found
	}
	found := positions(names, func(name string) bool {
		w := words(name)
		return len(w) == 2 && slices.Contains(r.usual, w[1])
	})
	if found != nil {
		return found
	}
	return among(names, r.fallback)
}

// textCandidates adds titles to the columns that could be the text, unless one
// is called exactly that.
func textCandidates(names []string) []int {
	found := textRole.candidates(names)
	if len(found) == 1 && nameKey(names[found[0]]) == "text" {
		return found
	}
	found = append(found, among(names, titleNames)...)
	slices.Sort(found)
	return found
}

// knownNames counts the cells that are usual column names, or ones that the user gave.
func knownNames(cells []string, o Options) int {
	known := slices.Concat(titleNames, otherNames)
	for _, r := range []role{textRole, labelRole, domainRole, aspectRole} {
		known = slices.Concat(known, r.usual, r.fallback)
	}
	for _, name := range o.named() {
		if key := nameKey(name); key != "" && !isNumber(key) {
			known = append(known, key)
		}
	}
	// Among rows of short texts, "good review" is no sign of a header.
	return len(positions(cells, func(cell string) bool {
		if len(cell) > maxColumnName {
			return false
		}
		w := words(cell)
		return slices.Contains(known, strings.Join(w, "")) ||
			len(w) == 2 && !strings.Contains(strings.TrimSpace(cell), " ") && slices.Contains(textRole.usual, w[1])
	}))
}

const maxColumnName = 500

// named returns the columns that the user named.
func (o Options) named() []string {
	return slices.DeleteFunc(slices.Concat(o.Text, []string{o.Label, o.Domain, o.Aspect}), isBlank)
}

func isNumber(s string) bool {
	_, ok := parseNumber(strings.TrimSpace(s))
	return ok
}
