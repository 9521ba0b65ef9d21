package e2e

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

// effect is a setting, and the text that it makes a command print.
type effect struct{ setting, command, shows string }

const renderPair = "render pair --rig nvlink"

// These work in the environment and in .env.
var settingEffects = []effect{
	{"PORT=8123", renderPair, ":8123:8000"},
	{"BIND_HOST=127.0.0.9", renderPair, "127.0.0.9:"},
	{"VLLM_API_KEY=the-key", renderPair, "${VLLM_API_KEY:?"},
	{"NVIDIA_VISIBLE_DEVICES=1", "render single --rig nvlink", `"cards":["1"]`},
	{"NVLINK_MODE=force_off", renderPair, "--disable-custom-all-reduce"},
	{"CLUB_GPU_RUNTIME=cdi", renderPair, "nvidia.com/gpu="},
	{"VLLM_IMAGE=example/engine:v0.25.1", renderPair, "image: example/engine:v0.25.1"},
	{"MAX_MODEL_LEN=12345", renderPair, `"max-model-len":12345`},
	{"MAX_NUM_SEQS=7", renderPair, `"max-num-seqs":7`},
	{"MAX_NUM_BATCHED_TOKENS=4321", renderPair, `"max-num-batched-tokens":4321`},
	{"GPU_MEMORY_UTILIZATION=0.77", renderPair, `"gpu-memory-utilization":0.77`},
	{"KV_CACHE_DTYPE=fp8_e5m2", renderPair, `"kv-cache-dtype":"fp8_e5m2"`},
	{"SPEC_N=5", renderPair, `"num_speculative_tokens":5`},
	{"NCCL_P2P_LEVEL=PHB", renderPair, "NCCL_P2P_LEVEL: PHB"},
	{"NCCL_P2P_DISABLE=1", renderPair, `NCCL_P2P_DISABLE: "1"`},
	{"PYTORCH_CUDA_ALLOC_CONF=max_split_size_mb:64", renderPair, "max_split_size_mb:64"},
	{"READY_TIMEOUT=soon", "up a --dry-run", `"soon" is not a length of time`},
	{"PARK=on", renderPair, "--enable-sleep-mode"},
	{"MODEL_DIR=/my/models", "folders models", "/my/models"},
	{"HF_HOME=/my/hf", "folders downloads", "/my/hf/hub"},
	{"HF_HUB_CACHE=/my/hub", "folders downloads", "/my/hub"},
	{"HUGGINGFACE_HUB_CACHE=/my/hub", "folders downloads", "/my/hub"},
	{"CLUB_HOST=the-rig", "status", "the-rig"},
}

// These work in the environment alone, and the folders only without CLUB_HOME.
var environmentEffects = []effect{
	{"CLUB_HOME=/my/club", "folders config", "/my/club\n"},
	{"CLUB_HOME=/my/club", "folders state", "/my/club/state\n"},
	{"CLUB_HOME=/my/club", "folders models", "/my/club/models\n"},
	{"HOME=/my", "folders config", "/my/.config/club\n"},
	{"HOME=/my", "folders state", "/my/.local/state/club\n"},
	{"HOME=/my", "folders models", "/my/.cache/club/models\n"},
	{"HOME=/my", "folders downloads", "/my/.cache/huggingface/hub\n"},
	{"XDG_CONFIG_HOME=/my/config", "folders config", "/my/config/club\n"},
	{"XDG_STATE_HOME=/my/state", "folders state", "/my/state/club\n"},
	{"XDG_CACHE_HOME=/my/cache", "folders cache", "/my/cache/club\n"},
	{"XDG_CACHE_HOME=/my/cache", "folders downloads", "/my/cache/huggingface/hub\n"},
	{"VISUAL=echo opens", "edit mine", "opens /"},
	{"EDITOR=echo opens", "edit mine", "opens /"},
	{"DOCKER_CONTEXT=no-such-context", "status", "no-such-context"},
}

func (u *user) unset(names ...string) {
	u.env = slices.DeleteFunc(u.env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

func (u *user) wantEffect(e effect, place string, env ...string) {
	u.Helper()
	c := u.command(strings.Fields(e.command)...)
	c.Env = slices.Concat(u.env, env)
	c.start().wait() // some settings show in a refusal
	if !strings.Contains(c.stderr.String()+c.stdout.String(), e.shows) {
		u.Errorf("%s in %s has lost its effect: %q is missing from: %s", e.setting, place, e.shows, c)
	}
}

func TestReleasedSettings(t *testing.T) {
	u := newUser(t)
	u.unset("PORT", "HF_HOME")
	u.program("bin/ssh", "exit 255") // so that CLUB_HOST reaches no one
	u.env = append(u.env, "PATH="+u.path("bin"))
	u.variant("single", "extends: a\ngpus: 1")
	u.variant("pair", "extends: a\ngpus: 2")
	for _, e := range settingEffects {
		u.write(".env", "")
		u.wantEffect(e, "the environment", e.setting)
		u.write(".env", e.setting+"\n")
		u.wantEffect(e, ".env")
	}
}

func TestReleasedSettingsOfTheEnvironment(t *testing.T) {
	u := newUser(t)
	u.unset("CLUB_HOME", "HF_HOME", "DOCKER_HOST")
	u.env = append(u.env, "HOME="+u.home)
	u.write(".config/club/variants/mine.yaml", "extends: cpu\n")
	for _, e := range environmentEffects {
		u.wantEffect(e, "the environment", e.setting)
	}
}

func TestReleasedSettingsOfDownloads(t *testing.T) {
	u := newUser(t)
	var heard output
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = r.Header.Write(&heard) // writing to memory cannot fail
		http.NotFound(w, r)
	}))
	defer hub.Close()
	// Should the setting be lost, the proxy keeps the request on this machine.
	u.env = append(u.env, "HF_ENDPOINT="+hub.URL, "HF_TOKEN=the-token", "HTTPS_PROXY="+hub.URL)
	u.variant("absent", "extends: a\nmodel: org/absent")
	u.run(2, "pull", "absent", "--weights")
	if !strings.Contains(heard.String(), "Authorization: Bearer the-token") {
		t.Errorf("HF_ENDPOINT or HF_TOKEN has lost its effect; the hub heard %q", heard.String())
	}
}
