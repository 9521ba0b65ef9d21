//go:build gpu

package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"

	"club/internal/docker"
	"club/internal/measure/results"
	"club/internal/testkit"
)

var benchedVariant = flag.String("variant", "small", "the vLLM variant to measure: a built-in, or an absolute path")

// BenchmarkGPU shares one engine among its parts. It skips the gate, so that the weights may be random.
// It compares medians, since only club can warm up on a prompt that it does not measure.
func BenchmarkGPU(b *testing.B) {
	u := newGPUUser(b)
	u.Log(u.run(0, "up", *benchedVariant, "--no-verify"))
	b.Run("boot", func(b *testing.B) {
		var fresh, restarted float64
		for b.Loop() {
			fresh += u.timeNewContainer()
			restarted += u.timeRestart()
		}
		b.ReportMetric(fresh/float64(b.N), "s/new-container")
		b.ReportMetric(restarted/float64(b.N), "s/restart")
		b.ReportMetric(fresh/restarted, "x-restart")
	})
	b.Run("decode", func(b *testing.B) {
		for b.Loop() {
			run := decode[results.Run](u.run(0, "bench", "--json", "--streams", "1", "--shape", "generation"))
			ours := u.figure(run, "generation", "per-stream")
			theirs := 1 / u.vllmBench(ours, "Median TPOT")
			b.ReportMetric(middle(ours.Samples), "tok/s")
			b.ReportMetric(middle(ours.Samples)/theirs, "x-vllm-bench")
		}
	})
	b.Run("first-token", func(b *testing.B) {
		for b.Loop() {
			run := decode[results.Run](u.run(0, "bench", "--json", "--shape", "prefill-10k"))
			ours := u.figure(run, "prefill-10k", "ttft")
			b.ReportMetric(middle(ours.Samples), "s")
			b.ReportMetric(middle(ours.Samples)/u.vllmBench(ours, "Median TTFT"), "x-vllm-bench")
		}
	})
}

func (u *user) timeNewContainer() (seconds float64) {
	u.run(0, "up", *benchedVariant, "--no-verify", "--restart")
	return u.lastSwitch().Took("boot").Seconds()
}

func (u *user) timeRestart() (seconds float64) {
	id := u.onlyContainer().ID
	u.check(engine.ContainerStop(u.Context(), id, container.StopOptions{}))
	return timed(func() {
		u.check(engine.ContainerStart(u.Context(), id, container.StartOptions{}))
		u.eventuallyWithin(commandLimit, "the engine answers", u.answers)
	}).Seconds()
}

// vllmBench runs vLLM's own benchmark in the engine's container, on requests of a figure's sizes and
// number, and returns one of its times in seconds.
func (u *user) vllmBench(like results.Figure, name string) float64 {
	c := u.onlyContainer()
	// A warm-up or an old seed would leave a measured prompt in the prefix cache.
	command := fmt.Sprintf(`vllm bench serve --backend openai-chat --endpoint /v1/chat/completions
		--model %s --tokenizer %s --dataset-name random --random-input-len %d --random-output-len %d --ignore-eos
		--num-prompts %d --max-concurrency 1 --temperature 0.6 --top-p 0.95 --top-k 20
		--num-warmups 0 --ready-check-timeout-sec 0 --seed %d --disable-tqdm`,
		u.status().Model, c.Config.Cmd[0], like.PromptTokens, like.MaxTokens, len(like.Samples), rand.Int32())
	client := testkit.Must(docker.Connect(u.Context()))(u)
	output := testkit.Must(client.Exec(u.Context(), c.ID, strings.Fields(command)...))(u)
	u.Logf("club measured %.4g, and vLLM:\n%s", like.Samples, output[max(0, bytes.Index(output, []byte("===="))):])
	match := regexp.MustCompile(name + ` \(ms\): +([\d.]+)`).FindSubmatch(output)
	if match == nil {
		u.Fatalf("no %s in:\n%s", name, output)
	}
	return testkit.Must(strconv.ParseFloat(string(match[1]), 64))(u) / 1000
}
