package e2e

import (
	"strings"
	"testing"
)

func TestAnEmbedderIsServedRolledBackToAndNotMeasured(t *testing.T) {
	u := newUser(t)
	u.variant("embedder", "extends: a\ntask: embed")
	u.variant("reranker", "extends: b\ntask: rerank")
	url := u.serve()

	up := u.run(0, "up", "embedder").says("pass  similarity")
	if reply := u.runCurlLine(up); !strings.Contains(reply, `"embedding"`) {
		t.Errorf("the curl line got %s", reply)
	}
	u.run(1, "switch", "reranker", "--env", "STANDIN_MODE=reversed-ranking").says("fail  ranking")
	u.wantServing("embedder")
	u.run(0, "verify", "--url", url, "--task", "embed").says("pass  vectors")
	u.run(2, "verify", "--task", "embedding").says("one of chat, embed, rerank")
	for _, args := range []string{"bench", "bench --sweep max-num-seqs=1,2", "stress", "soak"} {
		u.run(2, strings.Fields(args)...).says("only chat models can be measured")
	}

	if reply := u.runCurlLine(u.run(0, "switch", "reranker")); !strings.Contains(reply, `"relevance_score"`) {
		t.Errorf("the curl line got %s", reply)
	}
}
