package verify

import (
	"context"
	"errors"
)

// patches is check 2. Only the owner of the container can look inside it.
func (g *gate) patches() check {
	if g.Inspect == nil {
		return check{name: namePatches, exempt: "there is no container to inspect"}
	}
	return check{name: namePatches, parts: []part{g.inspect}}
}

func (g *gate) inspect(ctx context.Context) (string, error) {
	result, detail := g.Inspect(ctx)
	switch result {
	case Pass:
		return detail, nil
	case NotApplicable:
		return "", NotApplicableError(detail)
	default:
		return "", errors.New(detail)
	}
}
