//go:build vllm

package e2e

import (
	"strings"
	"testing"
)

func TestVLLMPassesTheGate(t *testing.T) {
	u := newRealUser(t)
	up := u.run(0, "up", "cpu-vllm").says("loading weights", "pass  quality", "pass  acceptance")
	t.Log(up)
	if reply := u.runCurlLine(up); !strings.Contains(reply, `"content"`) {
		t.Errorf("the curl line got %s", reply)
	}
	u.wantServing("cpu-vllm")
}
