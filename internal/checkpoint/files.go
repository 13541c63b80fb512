package checkpoint

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/sentizoo/sentizoo/internal/hub"
	"github.com/sentizoo/sentizoo/internal/safetensors"
)

const (
	weightsFile = "model.safetensors"
	indexFile   = weightsFile + ".index.json"
)

type tensors = map[string]safetensors.Tensor

// readTensors reads a repository's tensors under their own names.
func readTensors(ctx context.Context, repo *hub.Repo) (tensors, error) {
	names, err := shardNames(ctx, repo)
	if err != nil {
		return nil, err
	}
	all := tensors{}
	for _, name := range names {
		path, err := repo.File(ctx, name)
		if err != nil {
			return nil, err
		}
		shard, err := readShard(path)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		maps.Copy(all, shard)
	}
	return all, nil
}

func shardNames(ctx context.Context, repo *hub.Repo) ([]string, error) {
	if repo.Has(weightsFile) {
		return []string{weightsFile}, nil
	}
	if !repo.Has(indexFile) {
		return nil, errors.New("it has no " + weightsFile + ", and no other format is read: " +
			"load it with transformers and call save_pretrained to convert it")
	}
	raw, err := repo.ReadFile(ctx, indexFile)
	if err != nil {
		return nil, err
	}
	var index struct {
		Shards map[string]string `json:"weight_map"`
	}
	if err := json.Unmarshal(raw, &index); err != nil {
		return nil, fmt.Errorf("%s: %w", indexFile, err)
	}
	return slices.Compact(slices.Sorted(maps.Values(index.Shards))), nil
}

func readShard(path string) (tensors, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	shard, _, err := safetensors.Read(file, info.Size())
	return shard, err
}
