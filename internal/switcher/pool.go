package switcher

import (
	"context"
	"strings"
	"time"

	"club/internal/engine"
	"club/internal/variant"
)

// logPatience bounds a look at a log that may have grown for months.
const logPatience = 2 * time.Second

// pool reads from the boot's log how many tokens the KV cache holds, or is 0.
func (s *Switcher) pool(ctx context.Context, c server) (tokens int) {
	if !c.identified || !c.Running || c.identity.Variant.Engine != variant.VLLM {
		return 0
	}
	ctx, cancel := context.WithTimeout(ctx, logPatience)
	defer cancel()
	_, _ = s.findInBoot(ctx, c, func(line string) bool { // status does without it
		tokens = engine.Pool(line)
		return tokens > 0 || strings.Contains(line, "Application startup complete")
	})
	return tokens
}
