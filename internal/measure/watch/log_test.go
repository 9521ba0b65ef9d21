package watch

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"club/internal/testkit"
)

func statsLine(at time.Time, engine int, prefill, decode float64, running, waiting int, kv float64) string {
	return fmt.Sprintf("INFO %s [loggers.py:273] Engine %03d: Avg prompt throughput: %.1f tokens/s, "+
		"Avg generation throughput: %.1f tokens/s, "+
		"Running: %d reqs, Waiting: %d reqs, GPU KV cache usage: %.1f%%, Prefix cache hit rate: 80.0%%\n",
		at.Format("01-02 15:04:05"), engine, prefill, decode, running, waiting, kv)
}

func replayed(t *testing.T, log string) (samples []Sample, summary Summary) {
	t.Helper()
	keep := func(s Sample) { samples = append(samples, s); summary.Add(s) }
	testkit.Check(t, Replay(strings.NewReader(log), keep))
	return samples, summary
}

func second(n int) time.Time { return time.Date(2025, 12, 31, 23, 59, n, 0, time.UTC) }

func TestALogOfAgentsIsNamedAndSummedUp(t *testing.T) {
	const boot = "INFO non-default args: {'port': 8000, 'max_num_seqs': 2}\n"
	log := boot + statsLine(second(40), 0, 100, 150, 2, 0, 30) +
		"SpecDecoding metrics: Mean acceptance length: 3.00, Accepted\n" +
		statsLine(second(45), 0, 0, 2, 2, 1, 60) + statsLine(second(50), 0, 0, 2, 2, 1, 40) +
		statsLine(second(55), 0, 4000, 146, 1, 1, 92) + statsLine(second(60), 0, 0, 0, 1, 0, 95) +
		boot + statsLine(second(300), 0, 0, 10, 1, 0, 5) + statsLine(second(300), 1, 0, 20, 2, 0, 9)
	samples, summary := replayed(t, log)
	var findings [][]Finding
	for _, s := range samples {
		findings = append(findings, s.Findings)
	}
	want := [][]Finding{nil, {Stalled, QueuedAtCap}, {Stalled, QueuedAtCap}, {KVFull, Queued}, {KVFull}, {Restarted}}
	if diff := cmp.Diff(want, findings); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
	got := []float64{
		summary.To.Sub(summary.From).Seconds(), *summary.PromptTokens, *summary.GeneratedTokens,
		*summary.MeanDecode, *summary.Acceptance, float64(*summary.PeakRunning),
	}
	if diff := cmp.Diff([]float64{260, 21000, 2400, 68.57, 3, 3}, got); diff != "" {
		t.Errorf("span, prompt, generated, mean, acceptance, running (-want +got):\n%s", diff)
	}
}

func TestFiguresSurviveAnyDress(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(from ...string) string { return from[random.IntN(len(from))] }
		log, want := "", [][4]float64{}
		for i := range 1 + random.IntN(20) {
			row := [4]float64{
				float64(random.IntN(1e5)) / 10, float64(random.IntN(3000)) / 10,
				float64(random.IntN(200)), float64(random.IntN(1000)) / 10,
			}
			line := strings.NewReplacer("GPU", pick("GPU", "CPU", "Deferred: 1 reqs, Preemptions: 2, GPU"),
				"\n", pick("\n", "\r\n", ", External prefix cache hit rate: 1.0%\n"),
			).Replace(statsLine(second(10*i), 0, row[0], row[1], int(row[2]), 0, row[3]))
			const coloured = "\x1b[0;36m(APIServer pid=1)\x1b[0m "
			log += pick("", "dual | (APIServer pid=1) ", coloured, "2026-03-04T05:06:07.8Z ") +
				line + pick("", "\n", "\xff\x00 Running: 9 reqs\n")
			want = append(want, row)
		}
		if seed%4 == 0 {
			log, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(log)
		}
		samples, _ := replayed(t, log)
		var got [][4]float64
		for i, s := range samples {
			got = append(got, [4]float64{*s.Prefill, *s.Decode, float64(*s.Running), *s.KV})
			if *s.PrefixHits != 80 || s.Time.Sub(samples[0].Time) != second(10*i).Sub(second(0)) {
				t.Fatalf("seed %d: sample %d is %+v", seed, i, s)
			}
		}
		if !slices.Equal(want, got) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestDamageGivesNoFalseFigure(t *testing.T) {
	line := statsLine(second(0), 0, 123.4, 56.7, 12, 34, 45.6)
	for cut := range line {
		s, _, ok := parseStats(line[:cut], second(0))
		if ok && (*s.Decode != 56.7 || s.Running != nil && *s.Running != 12 || s.KV != nil && *s.KV != 45.6) {
			t.Errorf("%q gave %+v", line[:cut], s)
		}
	}
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		at := random.IntN(len(line))
		junk := []string{"NaN", "-", "e999", strings.Repeat("9", 307), "\n", "."}
		damaged := line[:at] + junk[random.IntN(6)] + line[at:]
		samples, summary := replayed(t, line+damaged+damaged)
		if data, err := json.Marshal([]any{samples, summary}); err != nil || *summary.GeneratedTokens < 0 {
			t.Fatalf("%q gave %s, %v", damaged, data, err)
		}
	}
}

func TestARecordingReadsBackAndIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "top.jsonl")
	want := Sample{Time: second(0), Seconds: 1, Decode: new(0.0), Findings: []Finding{Stalled}}
	recording, err := Record(path, false)
	if err != nil || recording.Add(want) != nil || recording.Close() != nil {
		t.Fatal("cannot record:", err)
	}
	if _, err := Record(path, false); err == nil {
		t.Error("a recording was replaced")
	}
	data, _ := os.ReadFile(path)
	got, _ := replayed(t, string(data)+`{"time":"20`)
	if diff := cmp.Diff([]Sample{want}, got); diff != "" {
		t.Errorf("samples (-want +got):\n%s", diff)
	}
	for input, want := range map[string]string{
		"":                               "no line has",
		string(data) + "torn\n{}\n":      "line 3",
		`{"kind":"club-top","format":1}`: "no samples",
		`{"kind":"club-top","format":2}`: "format 2",
	} {
		testkit.ErrorContains(t, Replay(strings.NewReader(input), func(Sample) {}), want)
	}
}

func BenchmarkReplay(b *testing.B) {
	const access = "INFO: \"POST /v1/chat/completions HTTP/1.1\" 200 OK\n"
	log := strings.Repeat(statsLine(second(0), 0, 1, 2, 3, 4, 5)+access, 1000)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		testkit.Check(b, Replay(strings.NewReader(log), new(Summary).Add))
	}
}
