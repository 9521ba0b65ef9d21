package launch_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"club/internal/launch"
	"club/internal/testkit"
	"club/internal/variant"
)

var keptFlags = regexp.MustCompile(`but keeps its (.*?), which`)

// keptBy returns the flags that the warning about another family names.
func keptBy(t *testing.T, m machine, name string, set ...string) string {
	t.Helper()
	request := launch.Request{Variant: name, Overrides: variant.Overrides{Set: set}}
	l := testkit.Must(m.planner(t).Plan(t.Context(), request))(t)
	match := keptFlags.FindStringSubmatch(strings.Join(l.Warnings, "\n"))
	if match == nil {
		return ""
	}
	return match[1]
}

const allOfDuals = "chat-template, tool-call-parser, reasoning-parser, quantization, speculative-config"

func TestAFamilyIsToldByTheModelsName(t *testing.T) {
	for model, want := range map[string]string{
		"google/gemma-4-31B-it":         allOfDuals,
		"openai/gpt-oss-20b":            allOfDuals,
		"mistralai/Devstral-Small-2507": allOfDuals,
		"Qwen/Qwen2.5-7B-Instruct":      allOfDuals,
		"Qwen/Qwen3-8B":                 allOfDuals,
		"moonshotai/Kimi-Linear-48B":    allOfDuals,
		"qwen-fans/Phi-4-mini":          allOfDuals,
		"Qwen/Qwen3.8-27B-FP8":          "",
		"org/ThinkingCap-Qwen3.6-27B":   "",
		"/models/llama/qwen-27b":        "",
		"org/dolphin-27b":               "",
	} {
		if got := keptBy(t, machine{}, "dual", "model="+model); got != want {
			t.Errorf("%s keeps %q, want %q", model, got, want)
		}
	}
}

func TestAModelsConfigOutranksItsName(t *testing.T) {
	for _, c := range []struct{ folder, modelType, want string }{
		{"gemma-4", "qwen3_5", ""}, {"qwen3.6", "gemma4", allOfDuals}, {"mine", "novelty", allOfDuals},
	} {
		dir := filepath.Join(t.TempDir(), c.folder)
		testkit.WriteFile(t, filepath.Join(dir, "config.json"), `{"model_type": "`+c.modelType+`"}`)
		testkit.WriteFile(t, filepath.Join(dir, "model.safetensors"), "")
		testkit.Equal(t, c.want, keptBy(t, mine("model: "+dir), "mine"))
	}
}

func TestOnlyFlagsWrittenForAnotherModelAreNamed(t *testing.T) {
	const gemma = "model=google/gemma-4-31B-it"
	partly := mine("model: google/gemma-4-31B-it\nargs: {tool-call-parser: gemma4, chat-template: null}")
	partly.files["variants/child.yaml"] = "extends: mine"
	testkit.Equal(t, "reasoning-parser, quantization, speculative-config", keptBy(t, partly, "child"))
	testkit.Equal(t, "", keptBy(t, partly, "child",
		"reasoning-parser=gemma4", "quantization=null", "speculative-config=null"))

	onBase := machine{files: map[string]string{"variants/mine.yaml": "extends: base/gemma4\nmodel: Qwen/Qwen3-8B"}}
	testkit.Equal(t, "chat-template, tool-call-parser, reasoning-parser", keptBy(t, onBase, "mine"))
	testkit.Equal(t, "", keptBy(t, partly, "mine",
		"model=Lorbus/Qwen3.6-27B-int4-AutoRound", "tool-call-parser=qwen3_xml"))
	testkit.Equal(t, "spec-type", keptBy(t, machine{}, "llamacpp-single", gemma))
	testkit.Equal(t, "", keptBy(t, machine{}, "cpu-vllm", gemma))
}
