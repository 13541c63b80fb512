package zoo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sentizoo/sentizoo/internal/checkpoint"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/internal/folder"
	"github.com/sentizoo/sentizoo/internal/hub"
)

// isCheckpoint reports whether a name is that of a Hugging Face checkpoint: a folder that has its
// config.json, or an id of the form org/name. If org is a folder, the name is a mistyped path.
func isCheckpoint(name string) bool {
	exists := func(parts ...string) bool {
		_, err := os.Stat(filepath.Join(parts...))
		return err == nil
	}
	if exists(name) {
		return exists(name, "config.json") && !exists(name, folder.ManifestFile)
	}
	return !exists(filepath.Dir(name)) && hub.IsID(name)
}

// loadCheckpoint makes a model of a checkpoint as it is: the roberta config, with nothing to train.
func loadCheckpoint(ctx context.Context, name string, o loadOptions) (*Model, error) {
	opened, err := checkpoint.Open(ctx, name, o.notes)
	if err != nil {
		return nil, err
	}
	c, err := config.Load("roberta", fmt.Sprint("inputs.pieces.max_len=", min(opened.Shape.Positions-opened.Shape.PositionOffset, 512)))
	if err != nil {
		return nil, err
	}
	c.Name, c.Description, c.Checkpoint, c.Stages, c.Run = name, "", opened.Repo.Pinned(), nil, nil
	m, err := engine.Train(ctx, c, engine.Options{Backend: o.backend, Notes: o.notes})
	if err != nil {
		return nil, err
	}
	return o.wrap(m), nil
}
