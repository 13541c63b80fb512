package subword

import (
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// step appends a rewritten text to an empty buffer.
type step func(to, text []char) []char

// normaliser is a series of steps.
type normaliser []step

// apply returns the normalised text, which lasts until the buffers are used again.
func (n normaliser) apply(text []char, buffers *[2][]char) []char {
	for i, step := range n {
		buffers[i%2] = step(buffers[i%2][:0], text)
		text = buffers[i%2]
	}
	return text
}

func remove(unwanted func(rune) bool) step {
	return func(to, text []char) []char {
		for _, c := range text {
			if !unwanted(c.r) {
				to = append(to, c)
			}
		}
		return to
	}
}

func replace(pattern []rune, content string) step {
	return func(to, text []char) []char {
		for len(text) > 0 {
			if hasPrefix(text, pattern) {
				to, text = appendFrom(to, content, spanOf(text[:len(pattern)])), text[len(pattern):]
			} else {
				to, text = append(to, text[0]), text[1:]
			}
		}
		return to
	}
}

func lowercase(to, text []char) []char {
	for _, c := range text {
		switch {
		case isCommonHan(c.r):
			to = append(to, c)
		case c.r == 'İ': // the only letter that becomes two
			to = appendFrom(to, "i\u0307", c.from)
		default:
			to = append(to, char{unicode.ToLower(c.r), c.from})
		}
	}
	return to
}

func plainSpaces(to, text []char) []char {
	for _, c := range text {
		if unicode.IsSpace(c.r) {
			c.r = ' '
		}
		to = append(to, c)
	}
	return to
}

func spaceOutChinese(to, text []char) []char {
	for _, c := range text {
		if isChinese(c.r) {
			to = append(to, char{' ', c.from}, c, char{' ', c.from})
		} else {
			to = append(to, c)
		}
	}
	return to
}

// normalForm rewrites each character, with the marks that follow it, in a normal form.
func normalForm(form norm.Form) step {
	continues := func(r rune) bool {
		return !isStable(r) && knownToNormaliser(r) && !form.PropertiesString(string(r)).BoundaryBefore()
	}
	return func(to, text []char) []char {
		for len(text) > 0 {
			n := 1
			if first := text[0].r; !isStable(first) && !knownToNormaliser(first) {
				to = append(to, text[0])
			} else if n += leading(text[1:], continues); n == 1 && isStable(first) {
				to = append(to, text[0])
			} else {
				to = appendFrom(to, form.String(string(appendUTF8(nil, text[:n]))), spanOf(text[:n]))
			}
			text = text[n:]
		}
		return to
	}
}
