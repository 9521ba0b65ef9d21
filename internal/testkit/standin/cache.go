package standin

import (
	"crypto/sha256"
	"slices"
	"strings"
	"sync"
)

const (
	cacheBlockTokens = 16
	maxCachedBlocks  = 1 << 17
)

// prefixCache knows prompts in whole blocks, each by a hash of all that leads up to it, as vLLM does.
type prefixCache struct {
	mu     sync.Mutex
	blocks map[[sha256.Size]byte]bool
}

// store takes a prompt in, and returns how many of its first tokens were there already.
func (c *prefixCache) store(salt, prompt string) (known int) {
	tokens := strings.Fields(prompt)
	tokens = tokens[:len(tokens)-len(tokens)%cacheBlockTokens]
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.blocks == nil || len(c.blocks) >= maxCachedBlocks {
		c.blocks = map[[sha256.Size]byte]bool{}
	}
	key := sha256.Sum256([]byte(salt))
	for block := range slices.Chunk(tokens, cacheBlockTokens) {
		key = sha256.Sum256(append(key[:], strings.Join(block, " ")...))
		if c.blocks[key] {
			known += cacheBlockTokens
		}
		c.blocks[key] = true
	}
	return known
}
