package engines

import (
	"slices"
	"testing"

	"club/internal/engine"
)

// Add stands for one more line in All, for the length of a test.
func Add(t *testing.T, e *engine.Engine) {
	before := All
	All = append(slices.Clone(All), e)
	tellVariant()
	t.Cleanup(func() {
		All = before
		tellVariant()
	})
}
