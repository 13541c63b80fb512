package tokenize_test

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/registry"
	_ "github.com/sentizoo/sentizoo/tokenize/chinese"
	_ "github.com/sentizoo/sentizoo/tokenize/japanese"
)

func segmented(language, text string) (words []string) {
	plugin, _ := registry.Lookup(language)
	tokenizer := plugin.New().(registry.Tokenizer)
	encoder := check.Must(tokenizer.Open(check.Must(tokenizer.Build(context.Background(), registry.Corpus{Texts: []string{text}}))))
	for _, span := range encoder.Encode(text, "").Spans {
		words = append(words, text[span.Start:span.End])
	}
	return words
}

func TestSegmentation(t *testing.T) {
	check.Equal(t, "Chinese", segmented("chinese", "我来到北京清华大学，WiFi don't 好用"), strings.Fields("我 来到 北京 清华大学 ， WiFi do n't 好用"))
	check.Equal(t, "Japanese", segmented("japanese", "このカメラは使いやすい。iPhone 15も"), strings.Fields("この カメラ は 使い やすい 。 iPhone 15 も"))
}

func TestSegmentersLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("好用北京𠮷々〇がかカーｶｰa1。")), 1, 30, -1).Draw(t, "text")
		for _, language := range []string{"chinese", "japanese"} {
			if got := strings.Join(segmented(language, text), ""); got != text {
				t.Fatalf("%s gives %q", language, got)
			}
		}
	})
}

func TestTheLibraryLinksNoDictionaryAndNoModel(t *testing.T) {
	packages := string(check.Must(exec.CommandContext(t.Context(), "go", "list", "-deps", "../zoo").Output()))
	check.Holds(t, packages, "sentizoo/tokenize\n")
	for _, name := range []string{"go-ego/gse", "kagome", "zoo/entries", "prometheus", "cobra"} {
		check.Equal(t, name, strings.Contains(packages, name), false)
	}
}
