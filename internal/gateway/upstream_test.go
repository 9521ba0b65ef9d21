package gateway

import (
	"net/http/httptest"
	"testing"
	"time"

	"club/internal/switcher"
	"club/internal/testkit"
	"club/internal/testkit/standin"
	"club/internal/variant"
)

func TestAnEngineIsAskedWhatItsTaskAllows(t *testing.T) {
	pooling := httptest.NewServer(testkit.Must(standin.New(standin.Config{Pooling: true}))(t))
	defer pooling.Close()
	for task, want := range map[variant.Task]bool{variant.Embed: true, variant.Rerank: true, variant.Chat: false} {
		u := testkit.Must(newUpstream(switcher.Backend{Status: switcher.Status{URL: pooling.URL, Task: task}}, nil))(t)
		testkit.Equal(t, want, u.answers(t.Context(), time.Minute))
	}
}
