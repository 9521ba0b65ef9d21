package weights_test

import (
	"path/filepath"
	"testing"

	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/weights"
)

func given(text string) weights.Token { return weights.Token{Setting: "HF_TOKEN", Text: text} }

func saved(t *testing.T, text string) weights.Token {
	return weights.Token{File: testkit.WriteFile(t, filepath.Join(t.TempDir(), "token"), text)}
}

func TestFindToken(t *testing.T) {
	env := map[string]string{}
	getenv := func(name string) string { return env[name] }
	for _, step := range []struct {
		variable, value string
		want            weights.Token
	}{
		{"HF_HUB_CACHE", "/hub", weights.Token{}},
		{"HOME", "/home/u", weights.Token{File: "/home/u/.cache/huggingface/token"}},
		{"XDG_CACHE_HOME", "/x", weights.Token{File: "/x/huggingface/token"}},
		{"HF_HOME", "~/hf", weights.Token{File: "/home/u/hf/token"}},
		{"HF_TOKEN_PATH", "/t", weights.Token{File: "/t"}},
		{"HF_HUB_DISABLE_IMPLICIT_TOKEN", "0", weights.Token{File: "/t"}},
		{"HF_HUB_DISABLE_IMPLICIT_TOKEN", "yes", weights.Token{}},
		{"HUGGING_FACE_HUB_TOKEN", "old", weights.Token{Setting: "HUGGING_FACE_HUB_TOKEN", Text: "old"}},
		{"HF_TOKEN", "new", given("new")},
	} {
		env[step.variable] = step.value
		testkit.Equal(t, step.want, weights.FindToken(getenv, getenv))
	}
}

func TestALoginOpensAGatedModelUnlessASettingGivesAnotherToken(t *testing.T) {
	w := newFixture(t, nil)
	w.hub.Add(repo, hubtest.Repo{Files: hubtest.Model(), Gated: true})
	login := saved(t, hubtest.Token+"\n")
	w.Token = weights.Token{Setting: "HF_TOKEN", Text: "hf_other", File: login.File}
	_, err := w.fetch(weights.Source{Repo: repo})
	wantError(t, err, "does not accept HF_TOKEN")

	w.Token = login
	wantFiles(t, w.mustFetch(weights.Source{Repo: repo}), hubtest.Model())
}

func TestABadLoginBarsOnlyWhatNeedsOne(t *testing.T) {
	for _, text := range []string{"hf_expired", "no token at all"} {
		w := newFixture(t, hubtest.Model())
		w.hub.Add("org/gated", hubtest.Repo{Files: hubtest.Model(), Gated: true})
		w.Token = saved(t, text)
		wantFiles(t, w.mustFetch(weights.Source{Repo: repo}), hubtest.Model())
		_, err := w.fetch(weights.Source{Repo: "org/gated"})
		wantError(t, err, "the token in "+w.Token.File, "hf auth login")
	}
}
