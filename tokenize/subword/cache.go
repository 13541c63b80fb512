package subword

import (
	"hash/maphash"
	"sync"
)

const (
	cacheShards   = 32
	wordsPerShard = 4096
	maxCachedWord = 32 // bytes; longer words seldom come again
)

// wordCache remembers the ids of words. A shard that is full starts again.
type wordCache [cacheShards]struct {
	sync.Mutex
	ids map[string][]int32
}

// get returns the ids of a word, which the caller must not change.
func (c *wordCache) get(word []byte, m model) []int32 {
	if len(word) > maxCachedWord {
		return m.encode(string(word))
	}
	shard := &c[maphash.Bytes(shardSeed, word)%cacheShards]
	shard.Lock()
	defer shard.Unlock()
	ids, ok := shard.ids[string(word)]
	if !ok {
		if shard.ids == nil || len(shard.ids) == wordsPerShard {
			shard.ids = map[string][]int32{}
		}
		key := string(word)
		ids = m.encode(key)
		shard.ids[key] = ids
	}
	return ids
}

var shardSeed = maphash.MakeSeed()
