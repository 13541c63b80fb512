package subword

import "unicode"

// maxPooledText is the longest text, in bytes, whose buffers are kept for the next.
const maxPooledText = 1 << 16

// worker holds the buffers of one call of Encode.
type worker struct {
	*Tokenizer
	ids   []int32
	spans []Span

	original []char
	buffers  [2][]char // for the normaliser
	word     []byte
}

func (w *worker) add(span Span, ids ...int32) {
	for _, id := range ids {
		w.ids, w.spans = append(w.ids, id), append(w.spans, span)
	}
}

func (w *worker) addText(text string) {
	w.original = appendChars(w.original[:0], text)
	w.raw.cut(w.original, w.add, func(between []char) {
		w.normalised.cut(w.normaliser.apply(between, &w.buffers), w.add, w.addWords)
	})
}

func (w *worker) addWords(text []char) {
	w.model.split(text, func(word []char) {
		w.word = appendUTF8(w.word[:0], word)
		ids := w.cache.get(w.word, w.model)
		if len(word) > 1 && word[0].r == ' ' && !unicode.IsSpace(word[1].r) {
			word = word[1:]
		}
		w.add(spanOf(word), ids...)
	})
}
