package switcher

import (
	"context"
	"time"
)

// logPatience bounds a look at a log that may have grown for months.
const logPatience = 2 * time.Second

// pool reads from the boot's log how many tokens the KV cache holds, or is 0.
func (s *Switcher) pool(ctx context.Context, c server) (tokens int) {
	if !c.identified || !c.Running || c.engine().Pool == nil {
		return 0
	}
	ctx, cancel := context.WithTimeout(ctx, logPatience)
	defer cancel()
	_, _ = s.findInBoot(ctx, c, func(line string) (done bool) { // status does without it
		tokens, done = c.engine().Pool(line)
		return done
	})
	return tokens
}
