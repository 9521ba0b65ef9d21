package engines_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"club/internal/engine/engines"
	"club/internal/engine/llamacpp"
	"club/internal/engine/vllm"
	"club/internal/host"
	"club/internal/testkit"
	"club/internal/variant"
)

func TestPhasesOfRealBoots(t *testing.T) {
	tests := []struct {
		engine, log string
		want        []string
	}{
		{vllm.Engine.Name, "testdata/vllm-boot.log", []string{
			"reading the model's settings", "importing the engine", "starting the engine",
			"loading weights", "loading weights 0%", "loading weights 100%", "preparing weights",
			"compiling kernels", "warming up", "starting the server",
		}},
		{vllm.Engine.Name, "testdata/vllm-boot-on-card.log", []string{
			"reading the model's settings", "importing the engine", "starting the engine", "loading weights",
			"compiling kernels", "profiling a first run", "warming up", "capturing CUDA graphs 0%",
			"capturing CUDA graphs 50%", "capturing CUDA graphs 100%", "capturing CUDA graphs 0%",
			"capturing CUDA graphs 100%", "starting the server",
		}},
		{llamacpp.Engine.Name, "testdata/llamacpp-boot.log",
			[]string{"loading weights", "warming up", "starting the server"}},
	}
	for _, test := range tests {
		log, err := os.Open(test.log)
		testkit.Check(t, err)
		defer log.Close()
		var got []string
		err = host.EachLine(log, func(line string) {
			if phase, found := engines.Of(variant.Variant{Engine: test.engine}).Phase(line); found {
				got = append(got, phase.Name)
			}
		})
		if diff := cmp.Diff(test.want, slices.Compact(got)); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", test.log, err, diff)
		}
	}
}

// The lines in these two tests are filled in from the format strings in vLLM
// 0.25.1 to 0.35.0. A boot on the CPU prints none of them.

func TestPhasesOfABootOnCards(t *testing.T) {
	for line, want := range map[string]string{
		"vLLM is using nccl==2.28.9":                                 "connecting the cards",
		"Loading model from scratch...":                              "loading weights",
		"torch.compile took 41.20 s in total":                        "profiling a first run",
		"Available KV cache memory: 9.87 GiB":                        "making the KV cache",
		"Capturing CUDA graphs (decode, FULL):  50%|█████     | 1/2": "capturing CUDA graphs 50%",
	} {
		phase, _ := engines.Of(variant.Variant{}).Phase("(Worker_TP0 pid=7) " + line)
		if canHang := want == "connecting the cards"; phase.Name != want || (phase.MaxSilence > 0) != canHang {
			t.Errorf("%q starts %+v, want %q", line, phase, want)
		}
	}
}

func TestFallingBackToTheCPU(t *testing.T) {
	for log, want := range map[string]bool{
		"vllm-boot.log": true, "vllm-boot-on-card.log": false, "llamacpp-boot.log": true,
	} {
		boot := vllm.Engine.Boot
		if strings.HasPrefix(log, "llamacpp") {
			boot = llamacpp.Engine.Boot
		}
		text := string(testkit.Must(os.ReadFile("testdata/"+log))(t)) + "Received request: device_config=cpu"
		var onCPU, done bool
		for line := range strings.Lines(text) {
			if !done {
				onCPU, done = boot.FellBack(line)
			}
		}
		if onCPU != want || !done {
			t.Errorf("%s: on the CPU is %t, done is %t", log, onCPU, done)
		}
	}
}

func TestADrafterMayStayOnTheCPU(t *testing.T) {
	if onCPU, done := llamacpp.Engine.FellBack("load_tensors: offloaded 65/65 layers to GPU"); onCPU || !done {
		t.Errorf("on the CPU is %t, done is %t", onCPU, done)
	}
}

func TestContradictsLink(t *testing.T) {
	const (
		disabled = "Custom allreduce is disabled because your platform lacks GPU P2P capability or P2P test failed."
		backends = " all-reduce backends (in dispatch order) for group 'tp:0' " +
			"out of potential backends: ['CUSTOM', 'PYNCCL']."
	)
	tests := []struct {
		line          string
		planned, want bool
	}{
		{disabled, true, true},
		{disabled, false, false},
		{"Using ['CUSTOM', 'PYNCCL']" + backends, true, false},
		{"Using ['CUSTOM', 'PYNCCL']" + backends, false, true},
		{"Using ['PYNCCL']" + backends, false, false},
	}
	for _, test := range tests {
		if got := vllm.Engine.ContradictsLink(test.line, test.planned); got != test.want {
			t.Errorf("%q with custom all-reduce %t: got %t", test.line, test.planned, got)
		}
	}
}
