//go:build vllm

package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestVLLMServesModelsThatHaveNoVariant(t *testing.T) {
	for _, c := range []struct{ model, variant, check, inReply string }{
		{"HuggingFaceTB/SmolLM2-360M-Instruct", "smollm2-360m-instruct", "quality", `"content"`},
		{"sentence-transformers/all-MiniLM-L6-v2", "all-minilm-l6-v2", "similarity", `"embedding"`},
		{"cross-encoder/ms-marco-MiniLM-L6-v2", "ms-marco-minilm-l6-v2", "ranking", `"relevance_score"`},
	} {
		t.Run(c.variant, func(t *testing.T) {
			u := newRealUser(t)
			u.env = append(u.env, "HF_ENDPOINT="+os.Getenv("HF_ENDPOINT")) // the real Hub
			noCards := u.write("rig.json", `{"format": 1, "cards": []}`)
			up := u.run(0, "up", c.model, "--rig", noCards).says("pass  " + c.check)
			t.Log(up)
			if reply := u.runCurlLine(up); !strings.Contains(reply, c.inReply) {
				t.Errorf("the curl line got %.300s", reply)
			}
			u.wantServing(c.variant)
			u.run(0, "lint", c.variant).says("0 errors")
		})
	}
}
