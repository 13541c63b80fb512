package vectors

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/internal/hub"
)

// Names lists the pretrained vectors that are downloaded on first use. They are Stanford's GloVe
// (Pennington et al., 2014; PDDL 1.0), from its makers' repository on the Hugging Face hub.
var Names = []string{
	"glove.6B.50d", "glove.6B.100d", "glove.6B.200d", "glove.6B.300d", "glove.42B.300d", "glove.840B.300d",
	"glove.twitter.27B.25d", "glove.twitter.27B.50d", "glove.twitter.27B.100d", "glove.twitter.27B.200d",
}

// IsName reports whether s stands for pretrained vectors, and not for a file that exists.
func IsName(s string) bool {
	_, err := os.Stat(s)
	return err != nil && slices.Contains(Names, s)
}

// Open is Read for a file or one of the Names. A download is shown on progress.
func Open(ctx context.Context, name string, keep func(word string) bool, progress io.Writer) (*Table, error) {
	if !IsName(name) {
		return Read(name, keep)
	}
	path, err := Fetch(ctx, name, progress)
	if err != nil {
		return nil, fmt.Errorf("vectors %s: %w", name, err)
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	defer func() { _ = archive.Close() }()
	file, err := archive.Open(name + ".txt")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	defer file.Close()
	return readFrom(file, name, keep)
}

// Fetch returns the path of the archive that holds some named vectors.
func Fetch(ctx context.Context, name string, progress io.Writer) (string, error) {
	repo, err := hub.Open(ctx, "stanfordnlp/glove", progress)
	if err != nil {
		return "", err
	}
	if !repo.Has(name + ".zip") { // sets of several widths share an archive
		name = name[:strings.LastIndex(name, ".")]
	}
	return repo.File(ctx, name+".zip")
}
