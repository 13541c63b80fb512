package zoo

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/internal/suggest"
	"github.com/sentizoo/sentizoo/internal/vectors"
	"github.com/sentizoo/sentizoo/registry"
	"github.com/sentizoo/sentizoo/tokenize"
)

// Vectors are word vectors, commonest word first. Their Write method writes the standard formats.
type Vectors = vectors.Table

// VectorOptions say how word vectors are trained. Start from DefaultVectorOptions.
type VectorOptions struct {
	vectors.Options
	Tokenizer string // words, characters, chinese or japanese
	MinCount  int    // rarer words get no vector
}

// DefaultVectorOptions returns word2vec's usual settings.
func DefaultVectorOptions() VectorOptions { return VectorOptions{vectors.Defaults, "words", 5} }

// TrainVectors trains word vectors on some texts. The sentiment method also reads the labels of those that have one.
func TrainVectors(ctx context.Context, d Data, o VectorOptions) (*Vectors, error) {
	plugin, _ := registry.Lookup(o.Tokenizer)
	if names := []string{"words", "characters", "chinese", "japanese"}; !slices.Contains(names, o.Tokenizer) {
		return nil, suggest.Unknown("tokenizer", o.Tokenizer, names)
	}
	if err := o.Check(); err != nil {
		return nil, err
	}
	var texts, labels []string
	for chunk, err := range d.Chunks(ctx) {
		if err != nil {
			return nil, err
		}
		for _, row := range chunk {
			texts, labels = append(texts, row.Text), append(labels, data.LabelKey(row.Label))
		}
	}
	tokenizer := plugin.New().(*tokenize.Words)
	tokenizer.Vocabulary, tokenizer.MinCount = 1<<30, o.MinCount
	corpus, words, err := corpusOf(ctx, tokenizer, texts)
	if err == nil && o.Method == "sentiment" {
		corpus.Classes, err = classesOf(labels)
	}
	if err != nil {
		return nil, err
	}
	values, err := vectors.Train(ctx, corpus, o.Options)
	return &Vectors{Words: words, Dim: o.Dim, Values: values}, err
}

// corpusOf encodes texts, without their unknown words.
func corpusOf(ctx context.Context, tokenizer registry.Tokenizer, texts []string) (c vectors.Corpus, words []string, err error) {
	files, err := tokenizer.Build(ctx, registry.Corpus{Texts: texts})
	if err != nil {
		return c, nil, err
	}
	encoder, err := tokenizer.Open(files)
	if err != nil {
		return c, nil, err
	}
	mask, _ := encoder.Special("mask") // the last id that is no word
	for id := mask + 1; int(id) < encoder.Size(); id++ {
		words = append(words, encoder.Token(id))
	}
	c = vectors.Corpus{Texts: make([][]int32, len(texts)), Words: len(words)}
	parallel.For(len(texts), 0, func(i int) {
		c.Texts[i] = slices.DeleteFunc(encoder.Encode(texts[i], "").IDs, func(id int32) bool { return id <= mask })
		for j := range c.Texts[i] {
			c.Texts[i][j] -= mask + 1
		}
	})
	return c, words, nil
}

func classesOf(labels []string) ([]int32, error) {
	classes, ids := make([]int32, len(labels)), map[string]int32{"": -1}
	for i, label := range labels {
		if _, known := ids[label]; !known {
			ids[label] = int32(len(ids) - 1)
		}
		classes[i] = ids[label]
	}
	if n := len(ids) - 1; n > engine.MaxClasses {
		return nil, fmt.Errorf("the label column has %d different values; is it the right column?", n)
	} else if n < 2 {
		return nil, errors.New("the sentiment method needs texts with at least two different labels")
	}
	return classes, nil
}
