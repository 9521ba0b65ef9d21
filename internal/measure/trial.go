package measure

import (
	"context"

	"club/internal/launch"
	"club/internal/switcher"
)

// OpenTrial is Open for a request that a lab boots and puts through the gate.
func OpenTrial(ctx context.Context, lab *switcher.Lab, request launch.Request, apiKey, model string) (*Server, error) {
	if err := lab.Try(ctx, request); err != nil {
		return nil, err
	}
	return OpenSlot(ctx, lab.Switcher(), apiKey, model)
}
