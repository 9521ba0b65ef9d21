//go:build vllm

package e2e

import "testing"

func TestVLLMUnderAnotherTagListsItsFlags(t *testing.T) {
	u := newRealUser(t)
	own := u.retag(decode[struct{ Image string }](u.run(0, "show", "cpu-vllm", "--json")).Image)
	u.variant("own", "extends: cpu-vllm\nimage: "+own)
	t.Log(u.run(2, "up", "own", "--set", "kv-cache-dtype=k8v4").asked(true).says(`did you mean "turboquant_k8v4"`))
	u.run(2, "up", "own", "--set", "enable-log-stats=true").asked(false).says(own, `did you mean "disable-log-stats"`)
	u.run(0, "up", "own", "--dry-run").asked(false)
	u.wantNothing()
}
