//go:build gpu

package e2e

import (
	"cmp"
	"strings"
	"testing"

	"club/internal/switcher"
)

// A model with no variant takes nearly all of the card, and compiles, as it would for a user.
func TestGPUServesAModelThatHasNoVariant(t *testing.T) {
	u := newUserWithWeights(t)
	model := cmp.Or(*modelFolder, "HuggingFaceTB/SmolLM2-135M-Instruct")
	up := u.run(0, "up", model).says("all that the model was made for", "pass  quality", "is now your variant")
	t.Log(up)
	if reply := u.runCurlLine(up); !strings.Contains(reply, `"content"`) {
		t.Errorf("the curl line got %s", reply)
	}
	u.run(0, "up", model).says("Nothing to change")
	if status := u.status(); status.State != switcher.Serving {
		t.Errorf("got %+v", status)
	}
}
