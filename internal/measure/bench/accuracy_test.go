package bench

import (
	"bufio"
	"math"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"club/internal/measure"
	"club/internal/testkit"
)

// BenchmarkAccuracy sets the figures against a stand-in's known pace. At 128
// streams it writes 5,120 tokens a second.
func BenchmarkAccuracy(b *testing.B) {
	const tokenDelay, firstToken, tokens = 25 * time.Millisecond, 2 * time.Second, 256
	server := startStandin(b, "STANDIN_TOKEN_DELAY="+tokenDelay.String(), "STANDIN_FIRST_TOKEN="+firstToken.String())
	for _, streams := range []int{1, 128} {
		b.Run("streams="+strconv.Itoa(streams), func(b *testing.B) {
			writing := (tokens - 1) * tokenDelay
			truth := map[string]float64{
				"per-stream": 1 / tokenDelay.Seconds(), "aggregate-decode": float64(streams) / tokenDelay.Seconds(),
				"aggregate": float64(streams*tokens) / (firstToken + writing).Seconds(), "ttft": firstToken.Seconds(),
			}
			options := Options{Streams: []int{streams}, Shapes: []string{"generation"}, Rounds: 2}
			for b.Loop() {
				before := processorTime(b)
				run := Run(b.Context(), server, options, silent)
				// All the client's work is charged to the time in which tokens flow.
				b.ReportMetric(float64(processorTime(b)-before)/float64(writing)/float64(options.Rounds), "cores")
				if len(run.Failures) > 0 {
					b.Fatal(run.Failures)
				}
				for name, want := range truth {
					b.ReportMetric(100*math.Abs(find(run, "generation", name).Mean/want-1), name+"-error-%")
				}
			}
		})
	}
}

// startStandin gives it a process of its own, so that its work is not the client's.
func startStandin(b *testing.B, env ...string) *measure.Server {
	binary := filepath.Join(b.TempDir(), "standin")
	const source = "club/internal/testkit/standin/cmd/standin"
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", binary, source).CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	cmd := exec.CommandContext(b.Context(), binary, "--host", "127.0.0.1", "--port", "0", "--max-num-seqs", "128")
	cmd.Env = env
	log, _ := cmd.StdoutPipe() // Start reports it
	testkit.Check(b, cmd.Start())
	b.Cleanup(func() { _ = cmd.Wait() }) // its context has ended by then
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, url, found := strings.Cut(lines.Text(), "server on "); found {
			return testkit.Must(measure.Open(b.Context(), url, "", ""))(b)
		}
	}
	b.Fatal("the stand-in did not start")
	return nil
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	testkit.Check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
