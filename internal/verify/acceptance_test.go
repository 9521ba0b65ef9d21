package verify

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
)

func TestAcceptanceIsADifferenceOfCounters(t *testing.T) {
	for name, c := range map[string]struct {
		// Each request adds these to totals that start at a healthy 3.5 over a million drafts.
		drafts, drafted, accepted int64
		target                    Target
		result                    Result
		detail                    string
	}{
		"just enough":        {100, 300, 100, Target{}, Pass, "2.00 over 100 drafts"},
		"gone bad":           {100, 300, 99, Target{}, Fail, "1.99 over 100 drafts, under the 2.00"},
		"deep drafts":        {100, 700, 100, Target{}, Pass, "(2.00 needed)"},
		"depth 1, inferred":  {100, 100, 50, Target{}, Pass, "(1.33 needed)"},
		"depth 2, planned":   {100, 100, 50, Target{DraftDepth: 2}, Fail, "under the 1.67"},
		"the variant's own":  {100, 300, 150, Target{MinAcceptance: 2.6}, Fail, "under the 2.60"},
		"an idle drafter":    {0, 0, 0, Target{}, Fail, "no drafts"},
		"a restarted engine": {-100, -300, -250, Target{}, Fail, "restart"},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int64
			mux := http.NewServeMux()
			mux.HandleFunc("/metrics", func(w http.ResponseWriter, _ *http.Request) {
				n := requests.Load()
				fmt.Fprintln(w, "vllm:spec_decode_num_drafts_total", 1_000_000+n*c.drafts)
				fmt.Fprintln(w, "vllm:spec_decode_num_draft_tokens_total", 3_000_000+n*c.drafted)
				fmt.Fprintln(w, "vllm:spec_decode_num_accepted_tokens_total", 2_500_000+n*c.accepted)
			})
			mux.Handle("/", intercept(t, healthy(t), func(_ http.ResponseWriter, _ chat, pass func()) {
				requests.Add(1)
				pass()
			}))
			c.target.URL, c.target.EssayTokens, c.target.RecallTokens = serve(t, mux), 100, 100
			wantCheck(t, Run(t.Context(), c.target, nil), "acceptance", c.result, c.detail)
		})
	}
}
