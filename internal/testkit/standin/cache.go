package standin

import (
	"crypto/sha256"
	"sync"
)

const (
	cacheBlockTokens = 16
	maxCachedPrompts = 10000
)

// prefixCache knows whole prompts only.
type prefixCache struct {
	mu      sync.Mutex
	prompts map[[sha256.Size]byte]bool
}

func (c *prefixCache) remember(prompt string) (seen bool) {
	key := sha256.Sum256([]byte(prompt))
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.prompts == nil || len(c.prompts) == maxCachedPrompts {
		c.prompts = map[[sha256.Size]byte]bool{}
	}
	seen = c.prompts[key]
	c.prompts[key] = true
	return seen
}
