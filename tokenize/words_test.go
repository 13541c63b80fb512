package tokenize

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/registry"
)

func TestFields(t *testing.T) {
	for text, want := range map[string]string{
		"It's GOOD, really!":            "it|'s|good|,|really|!",
		"don't do n't DON’T can't":      "do|n't|do|n't|do|n't|ca|n't",
		"'quoted' rock'n'roll":          "'|quoted|'|rock|'|n|'|roll",
		"one<br />two<BR>three < four":  "one|two|three|<|four",
		"Ｆｕｌｌ　ｗｉｄｔｈ！ cafe\u0301":        "full|width|!|café",
		"zero\u200bwidth\u0085x\ufeffy": "zero|width|xy",
		"很好用，iPhone也ok":                 "很|好|用|,|iphone|也|ok",
		"とてもｶﾞｰ":                        "と|て|も|ガ|ー",
		"Очень хорошо 😍❤️":              "очень|хорошо|😍|❤",
		"नहीं अच्छा":                    "नहीं|अच्छा",
	} {
		check.Equal(t, text, strings.Join(Fields(text), "|"), want)
	}
}

func open(t testing.TB, name string, texts ...string) registry.Encoder {
	p, _ := registry.Lookup(name)
	tokenizer := p.New().(registry.Tokenizer)
	return check.Must(tokenizer.Open(check.Must(tokenizer.Build(t.Context(), registry.Corpus{Texts: texts}))))
}

func TestVocabularyIsByFrequencyThenSpelling(t *testing.T) {
	file := commonest([]string{"b a c", "c b d", "C"}, scanner{words, true}, 3, 1)
	check.Equal(t, "the three commonest", string(file), reserved+"c\nb\na\n")
	check.Equal(t, "those seen twice", string(commonest([]string{"b a b"}, scanner{words, true}, 9, 2)), reserved+"b\n")
}

func TestCharactersAndAspects(t *testing.T) {
	tokens := open(t, "characters", "aab b").Encode("Ab  c", "b")
	check.Equal(t, "ids", tokens.IDs, []int32{3, 4, 5, unknown, separator, 4})
	check.Equal(t, "tail", tokens.Tail, 2)
}

func TestUnreadable(t *testing.T) {
	english := open(t, "words", "a good phone , really ! 😍")
	for text, want := range map[string]bool{
		"": true, "   ": true, "zzz qqq": true, "!, !": true, "このphoneはとても良いです": true,
		"good": false, "goooood phone": false, "😍": false, "a good phone, 好": false,
	} {
		check.Equal(t, text, english.Encode(text, "").Unreadable, want)
	}
}

func TestAnyTextGivesOrderedTokensThatSurviveSaving(t *testing.T) {
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"n't", "'", "’s", "<br", ">", "\xff", "\u200d", "\r\n", "\u2028", " "}))
	for _, name := range []string{"words", "characters"} {
		rapid.Check(t, func(r *rapid.T) {
			text := strings.Join(rapid.SliceOf(pieces).Draw(r, "pieces"), "")
			tokens, end := open(t, name, text).Encode(text, ""), int32(0)
			for i, span := range tokens.Spans {
				if span.Start < end || int(span.End) > len(text) || span.End > span.Start && tokens.IDs[i] == unknown {
					r.Fatalf("token %d of %v", i, tokens)
				}
				end = span.End
			}
			if len(tokens.IDs) == 0 || len(tokens.IDs) != len(tokens.Spans) {
				r.Fatalf("got %v", tokens)
			}
		})
	}
}
