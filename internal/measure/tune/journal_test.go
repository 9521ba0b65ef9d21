package tune

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"testing"

	"club/internal/engine"
	"club/internal/testkit"
)

func TestAJournalOfFormat1OpensWhole(t *testing.T) {
	stored := testkit.Must(os.ReadFile("testdata/journal-1.json"))(t)
	j := testkit.Must(parseJournal(stored))(t)
	testkit.Equal(t, string(stored), string(testkit.Must(json.MarshalIndent(j, "", "  "))(t))+"\n")

	_, err := parseJournal(bytes.Replace(stored, []byte(`"format": 1`), []byte(`"format": 2`), 1))
	testkit.ErrorContains(t, err, "newer club")
}

func TestADamagedJournalIsRefusedOrCanBeSearched(t *testing.T) {
	lines := bytes.SplitAfter(testkit.Must(os.ReadFile("testdata/journal-1.json"))(t), []byte("\n"))
	random, opened := rand.New(rand.NewPCG(17, 0)), 0
	for range 1000 {
		from := random.IntN(len(lines))
		to := min(len(lines), from+1+random.IntN(8))
		j, err := parseJournal(append(bytes.Join(lines[:from], nil), bytes.Join(lines[to:], nil)...))
		if err != nil {
			continue
		}
		opened++
		best, _ := climb(j.Knobs, j.Trials[0], func(set engine.Change) (Trial, error) {
			trial, _ := j.recall(set)
			return trial, nil
		})
		var report Report
		report.crown(&j)
		if best.Score == nil || report.Best != nil && (report.Best.Score == nil || report.Rematch.Start.Score == nil) {
			t.Fatalf("without lines %d to %d, a score is missing", from+1, to)
		}
	}
	if opened == 0 || opened == 1000 {
		t.Errorf("%d opened, so one of the two ends was never reached", opened)
	}
}

func TestAProvenWinnerOutlastsALeaderThatDoesNotProveItself(t *testing.T) {
	start, proven := measured(nil, 100), measured(engine.Change{"a=1"}, 150)
	lucky, next := measured(engine.Change{"a=2"}, 160), measured(engine.Change{"a=3"}, 170)
	j := journal{
		Trials:    []Trial{start, proven, lucky, next},
		Rematches: []Rematch{{proven, start, true}, {lucky, start, false}},
	}
	for leader, best := range map[*Rematch]string{nil: "a=1", &j.Rematches[1]: "a=1", {next, start, true}: "a=3"} {
		report := Report{Rematch: leader}
		report.crown(&j)
		testkit.Equal(t, best, report.Best.Title())
		testkit.Equal(t, best, report.Rematch.Winner.Title())
	}
}
