package e2e

import (
	"os"
	"strings"
	"testing"

	"club/internal/testkit"
	"club/internal/testkit/hubtest"
)

// addModel puts org/Tiny, whose template calls tools, on a Hub of the user's own.
func (u *user) addModel() {
	files := hubtest.Model()
	files["config.json"] = []byte(`{"architectures": ["LlamaForCausalLM"], "model_type": "llama",
		"num_hidden_layers": 2, "hidden_size": 64, "num_attention_heads": 2, "vocab_size": 99,
		"max_position_embeddings": 8192}`)
	files["chat_template.jinja"] = []byte(`{% if tools %}<tool_call>{"name": "f", "arguments": {}}{% endif %}`)
	hub := hubtest.New(u)
	hub.Add("org/Tiny", hubtest.Repo{Files: files})
	u.env = append(u.env, "HF_ENDPOINT="+hub.URL)
}

func TestAModelIsKeptAsAVariantOnlyOnceItPasses(t *testing.T) {
	u := newUser(t)
	u.addModel()
	up, file := []string{"up", "org/Tiny", "--image", standinImage}, u.path("variants/tiny.yaml")

	u.run(1, append(up, "--env", "STANDIN_MODE=call-as-text")...).
		says("fail  tools", "tool-call-parser hermes was a guess",
			"try: env PORT="+u.port+" club up org/Tiny --image", "--set tool-call-parser=qwen3_coder")
	if _, err := os.Stat(file); err == nil {
		t.Error("what failed was kept")
	}

	u.run(0, up...).says("all that the model was made for", "pass  tools", "your variant tiny")
	u.wantServing("tiny")
	saved := testkit.Must(os.ReadFile(file))(t)
	testkit.Contains(t, string(saved), "model: org/Tiny", "# all that the model was made for")

	u.env = append(u.env, "HF_ENDPOINT=http://127.0.0.1:"+freePort(t))
	u.run(0, "up", "https://huggingface.co/org/Tiny").says("has the variant tiny already", "Nothing to change")
	u.run(0, "lint", "tiny").says("0 errors")
}

func TestAModelCanBeLookedAtWithoutSavingOrFetchingIt(t *testing.T) {
	u := newUser(t)
	u.addModel()
	u.run(0, "render", "org/Tiny", "--rig", "pcie").says("--tool-call-parser", "hermes")
	u.run(0, "fit", "org/Tiny", "--rig", "pcie").says("tiny: fits")
	u.run(0, "fit", "org/Tiny", "--vram", "12").says("tiny: fits", "the fewest that hold")
	u.run(0, "up", "org/Tiny", "--dry-run", "--image", standinImage).says("Would start tiny")
	u.run(2, "up", "a", "--engine", "llama.cpp").says("--engine goes with a model")
	u.run(2, "new", "x", "--from", "org/Tiny").says("--model")
	if list := u.run(0, "list").String(); strings.Contains(list, "org/Tiny") {
		t.Errorf("a variant was saved: %s", list)
	}
	u.run(0, "new", "mine", "--model", "org/Tiny", "--rig", "pcie", "--json").says(`"choices"`)
	u.run(0, "show", "mine").says("tool-call-parser: hermes")
	if _, err := os.Stat(u.path("hf")); err == nil {
		t.Error("something was downloaded")
	}
}
