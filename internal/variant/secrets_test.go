package variant_test

import (
	"encoding/json"
	"strings"
	"testing"

	"club/internal/testkit"
	"club/internal/variant"
)

func TestASecretIsKeptApartHoweverItIsGiven(t *testing.T) {
	inEnv := func(value string, shell ...string) user {
		u := mine("extends: dual\nenv:\n  VLLM_API_KEY: " + value)
		u.shell = shell
		return u
	}
	tests := map[string]user{
		"shell": {files: mine("extends: dual").files, shell: []string{"VLLM_API_KEY=s3cret"}},
		".env":  {files: map[string]string{"variants/mine.yaml": "extends: dual", ".env": "VLLM_API_KEY=s3cret"}},
		"flag": {files: mine("extends: dual").files,
			flags: variant.Overrides{Env: []string{"VLLM_API_KEY=s3cret"}}},
		"variant":     inEnv("s3cret"),
		"reference":   inEnv("${MINE:?}", "MINE=s3cret"),
		"fallback":    inEnv("${MINE:-s3cret}"),
		"Compose key": mine("{extends: dual, compose: {environment: [VLLM_API_KEY=s3cret]}}"),
	}
	for name, u := range tests {
		t.Run(name, func(t *testing.T) {
			v := u.resolve(t, "mine")
			testkit.Equal(t, map[string]string{variant.APIKey: "s3cret"}, v.Secrets)
			testkit.Equal(t, "${VLLM_API_KEY:?}", v.Env[variant.APIKey])
			shown := testkit.Must(json.Marshal([]any{v, v.Values}))(t)
			if strings.Contains(string(shown), "s3cret") {
				t.Errorf("the secret shows in %s", shown)
			}
		})
	}
}

func TestAnOptionalSecretThatIsNotSetIsLeftOut(t *testing.T) {
	v := mine("extends: dual\nenv:\n  HF_TOKEN: ${HF_TOKEN:-}").resolve(t, "mine")
	if value, found := v.Env["HF_TOKEN"]; found {
		t.Errorf("HF_TOKEN is %q", value)
	}
}

func TestStoredOverridesHoldTheShellsSettingsAndNoSecrets(t *testing.T) {
	_, s, _ := user{shell: []string{"SPEC_N=2", "VLLM_API_KEY=s3cret", "PATH=/bin"},
		files: map[string]string{".env": "PORT=1"}}.open(t)
	stored := variant.Overrides{Env: []string{"A=b", "HF_TOKEN=s3cret", "MY_KEY =s3cret"},
		Shell: map[string]string{"MAX_NUM_SEQS": "4"}}.Storable(s)
	testkit.Equal(t, []string{"A=b", "HF_TOKEN", "MY_KEY "}, stored.Env)
	testkit.Equal(t, []string{"MAX_NUM_SEQS=4", "SPEC_N=2"}, stored.Settings())
}

func TestIsSecret(t *testing.T) {
	for name, want := range map[string]bool{
		"HF_TOKEN": true, "aws_secret_access_key": true, "PASSWORD": true, "MY_APIKEY": true,
		"MAX_TOKENS": false, "TOKENIZERS_PARALLELISM": false, "MONKEY": false,
	} {
		if variant.IsSecret(name) != want {
			t.Errorf("IsSecret(%q) is not %t", name, want)
		}
	}
}
