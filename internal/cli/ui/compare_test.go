package ui

import (
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"club/internal/measure/compare"
	"club/internal/measure/results"
	"club/internal/testkit"
	"club/internal/variant"
)

var trialFigures = []string{"per-stream", "aggregate", "aggregate-decode", "prefill", "ttft", "peak-memory"}

// trials are each faster than the one before.
func trials(count int) compare.Comparison {
	var runs []results.Run
	for i := 1; i <= count; i++ {
		run := results.Run{ID: strconv.Itoa(i), Label: "tune kv-cache-dtype=fp8_e4m3", Notes: []string{"it is cut"}}
		run.Variant = &variant.Variant{Name: "dual", Args: variant.Args{"max-num-seqs": i, "x": run.ID + "\x1b[2J"}}
		samples := []float64{float64(100 * i), float64(100*i + 2)}
		for _, name := range trialFigures {
			run.Add(results.Figure{Key: results.Key{Shape: "generation", Streams: 1, Name: name}, Samples: samples})
		}
		run.Add(results.Figure{Key: results.Key{Shape: "prefill-90k"}, PromptTokens: 31122, Samples: samples})
		runs = append(runs, run)
	}
	return compare.Runs(runs)
}

func TestAComparisonSaysWhatDiffersAndWhatIsBest(t *testing.T) {
	shown := screen(t, func(u *UI) { u.Comparison(trials(2)) })
	testkit.Contains(t, shown, `max-num-seqs=2, x=2\x1b[2J`, "prefill-90k (cut to 31122)", "note: it is cut (#1, #2)",
		"\nfrontier  201       201    1        #2   dual tune", "\n          101       101    1        #1   dual tune")
}

func TestEveryFigureOfAComparisonFitsTheTerminal(t *testing.T) {
	for _, count := range []int{2, 4, 12, 25} {
		for _, width := range []int{60, 80, 200} {
			var out strings.Builder
			for _, rows := range newPage(io.Discard).figureTables(trials(count), width) {
				newPage(&out).table(0, rows)
			}
			for line := range strings.Lines(out.String()) {
				if ansi.StringWidth(line) > width {
					t.Errorf("%d runs in %d columns: %q", count, width, line)
				}
			}
			testkit.Equal(t, count*(len(trialFigures)+1), strings.Count(out.String(), "±"))
		}
	}
}
