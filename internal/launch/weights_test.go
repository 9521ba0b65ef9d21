package launch_test

import (
	"strings"
	"testing"

	"club/internal/launch"
	"club/internal/progress"
	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/variant"
)

// onHost maps a path in the container to the host, through a read-only mount.
func (s service) onHost(inner string) string {
	for _, mount := range s.Volumes {
		if rest, found := strings.CutPrefix(inner, mount.Target); found && mount.ReadOnly {
			return mount.Source + rest
		}
	}
	return "not mounted"
}

func TestWeightsInModelDirAreMounted(t *testing.T) {
	const folder = "models/qwen3.6-27b-autoround-int4"
	l, s := machine{files: map[string]string{folder + "/config.json": "{}"}}.launch(t, "dual", variant.Overrides{})
	if got := s.onHost(s.Command[0]); !strings.HasSuffix(got, folder) || !l.Weights[0].Present {
		t.Errorf("the model is %s", got)
	}
}

func TestADraftModelIsMountedHoweverItIsNamed(t *testing.T) {
	for _, text := range []string{
		"args: {speculative-config: {model: org/draft}}",
		`args: {speculative-config: '{"model": "org/draft"}'}`,
		"files: {d: org/draft}\nargs: {speculative-config: {model: 'file:d'}}",
	} {
		l, s := mine(text).launch(t, "mine", variant.Overrides{})
		inner, _ := variant.Args{"c": s.flag("speculative-config")}.Object("c")["model"].(string)
		if got := s.onHost(inner); !strings.Contains(got, "/hub/models--org--draft/") {
			t.Errorf("%s: the drafter %s is %s", text, inner, got)
		}
		if !strings.Contains(string(l.File), "# Not fetched yet: org/draft.") {
			t.Errorf("%s: the file does not say that the drafter is missing", text)
		}
	}
}

func TestADraftModelKeepsItsRevision(t *testing.T) {
	m := mine("files: null\nargs: {chat-template: null, speculative-config: {model: org/draft, revision: v2}}")
	l, _ := m.launch(t, "mine", variant.Overrides{})
	testkit.Equal(t, "org/draft@v2", l.Weights[1].Source.String())
}

func TestAnOptionalFileIsUsedOnceFetchedAndLeftOutIfItCannotBe(t *testing.T) {
	hub := hubtest.New(t)
	hub.Add("org/templates", hubtest.Repo{Files: map[string][]byte{"t.jinja": []byte("{{ x }}")}})
	for repo, fetchable := range map[string]bool{"org/templates": true, "org/gone": false} {
		p := mine("files: {chat-template: {model: " + repo + ", file: t.jinja, sha256: null}}").planner(t)
		p.Store.Endpoint = hub.URL
		l, err := plan(t, p, launch.Request{Variant: "mine"})
		testkit.Check(t, err)
		testkit.Equal(t, false, serviceOf(t, l).has("--chat-template"))

		testkit.Check(t, p.FetchWeights(t.Context(), l.Weights[1:], func(progress.Event) {}))
		l, err = plan(t, p, launch.Request{Variant: "mine"})
		testkit.Check(t, err)
		s := serviceOf(t, l)
		testkit.Equal(t, fetchable, strings.HasSuffix(s.onHost(s.flag("chat-template")), "/t.jinja"))
		testkit.Equal(t, !fetchable, strings.Contains(string(l.File), "so left out: chat-template"))
	}
}
