package switcher

import (
	"context"
	"fmt"
)

// confirmCards fails an engine that was given cards and runs without them. It answers well, only slowly.
func (s *Switcher) confirmCards(ctx context.Context, c server) (string, error) {
	if len(c.identity.Cards) == 0 {
		return "", nil
	}
	var onCPU bool
	// Without a log, as under some logging drivers, nothing speaks against it.
	line, _ := s.findInBoot(ctx, c, func(line string) (done bool) {
		onCPU, done = c.engine().FellBack(line)
		return done
	})
	if !onCPU {
		return "", nil
	}
	return "", fmt.Errorf("%s runs on the CPU and not on its cards; use an image built for CUDA, "+
		"and check the driver with club doctor. Its log says %.200q", c.engine().Title, line)
}
