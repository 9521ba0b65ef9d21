//go:build vllm

package launch_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"club/internal/engine/engines"
	"club/internal/engine/flags"
	"club/internal/engine/llamacpp"
	"club/internal/engine/vllm"
	"club/internal/testkit"
	"club/internal/variant"
)

// A trial is a command line for a real parser.
type trial struct {
	Words []string `json:"words"`
	// Whole is whether it is a built-in's, which must pass every check that
	// the engine makes before it loads a model.
	Whole   bool `json:"whole"`
	refused bool
}

// The parsers must accept every built-in's command line, and nothing that club refuses.
func TestVLLMAndLlamaCppParsersAgreeWithClub(t *testing.T) {
	trials := map[string][]trial{}
	for _, l := range builtInLaunches(t) {
		catalog := l.Engine().Flags.For(l.Variant.Image)
		build := strings.ToLower(strings.ReplaceAll(catalog.Source, " ", "-"))
		if trials[build] == nil {
			trials[build] = oneFlagTrials(*catalog, l.Variant.Engine)
		}
		trials[build] = append(trials[build], trial{Words: serviceOf(t, l).Command, Whole: true})
	}
	for build, trials := range trials {
		t.Run(build, func(t *testing.T) {
			bin := strings.TrimSpace(output(t, exec.CommandContext(t.Context(), "../../scripts/engine-path.sh", build)))
			ask := askVLLM
			if strings.HasPrefix(build, llamacpp.Engine.Name) {
				ask = askLlamaServer
			}
			compare(t, trials, ask(t, bin, trials))
		})
	}
}

func compare(t *testing.T, trials []trial, complaints []string) {
	testkit.Equal(t, len(trials), len(complaints))
	var builtIn, bad, caught int
	for i, trial := range trials {
		complaint := complaints[i]
		switch {
		case trial.Whole && complaint != "":
			t.Errorf("%q: %s", trial.Words, complaint)
		case trial.Whole:
			builtIn++
		case trial.refused && complaint == "":
			t.Errorf("club refuses %q, which the parser accepts", trial.Words)
		case trial.refused:
			bad, caught = bad+1, caught+1
		case complaint != "":
			bad++
		}
	}
	if caught == 0 {
		t.Error("the parser refused nothing")
	}
	t.Logf("%d built-in lines accepted; of %d trials the parser refuses %d, and club %d of those",
		builtIn, len(trials)-builtIn, bad, caught)
}

// oneFlagTrials gives every flag values of every kind.
func oneFlagTrials(catalog flags.Catalog, engineName string) []trial {
	catalog.Approximate = false
	values := []any{true, false, "1", "1.5", "32k", "auto", "no such", []any{"1", "2"}}
	if engineName == vllm.Engine.Name {
		values = append(values, "-1", "1.5K", "1_0", "1e3", "None", "", "AUTO",
			"[1]", map[string]any{}, map[string]any{"no_such": 1})
	}
	var trials []trial
	try := func(name string, value any) {
		v := variant.Variant{Engine: engineName, Args: variant.Args{name: value}}
		refused := slices.ContainsFunc(catalog.Check(v, nil), func(p flags.ArgError) bool { return p.Certain })
		// llama-server acts on some flags as it reads them, so it sees only what club refuses.
		if refused || engineName == vllm.Engine.Name {
			trials = append(trials,
				trial{Words: engines.Of(v).Command("model", []string{"name"}, v.Args), refused: refused})
		}
	}
	for _, flag := range catalog.Flags {
		name := flag.Names[0]
		if slices.Contains(notTried, name) || strings.Contains(name, ".") {
			continue
		}
		try(name+"x", true)
		try(name[:len(name)-1], "1")
		for _, value := range values {
			if _, isMap := value.(map[string]any); !isMap ||
				name != "speculative-config" { // its keys are read after parsing
				try(name, value)
			}
		}
		for _, choice := range flag.Choices {
			try(name, choice)
			try(name, strings.ToUpper(choice))
		}
	}
	return trials
}

// notTried end the program as soon as they are read, or stand for the model.
var notTried = []string{"help", "version", "license", "cache-list", "completion-bash", "list-devices", "model"}

func askVLLM(t *testing.T, bin string, trials []trial) (complaints []string) {
	input := testkit.Must(json.Marshal(trials))(t)
	answer := filepath.Join(t.TempDir(), "verdicts.json")
	cmd := exec.CommandContext(t.Context(), bin+"/python3", "-B", "../../scripts/vllm_verdicts.py", answer)
	cmd.Stdin, cmd.Env = bytes.NewReader(input), append(os.Environ(), "HF_HUB_OFFLINE=1")
	output(t, cmd)
	data := testkit.Must(os.ReadFile(answer))(t)
	testkit.Check(t, json.Unmarshal(data, &complaints))
	return complaints
}

// askLlamaServer ends each line with --version, where the parser stops if it gets that far.
func askLlamaServer(t *testing.T, bin string, trials []trial) (complaints []string) {
	dir := t.TempDir()
	for _, trial := range trials {
		// A flag that lacks its value takes --ctx-size for it, and then the 1 is refused.
		cmd := exec.CommandContext(t.Context(), bin+"/llama-server",
			slices.Concat(trial.Words, []string{"--ctx-size", "1", "--version"})...)
		cmd.Dir = dir
		said, err := cmd.CombinedOutput()
		if err == nil {
			said = nil
		}
		complaints = append(complaints, string(said))
	}
	return complaints
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd.Path, err, &stderr)
	}
	return string(stdout)
}
