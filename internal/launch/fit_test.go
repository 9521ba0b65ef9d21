package launch_test

import (
	"regexp"
	"strings"
	"testing"

	"club/internal/launch"
	"club/internal/launch/fit"
	"club/internal/remedy"
	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/testkit/rigtest"
	"club/internal/topology"
	"club/internal/variant"
)

var rtx3090 = fit.Usable(topology.Card{Memory: 24 * topology.GiB})

func withSet(name string, set ...string) launch.Request {
	return launch.Request{Variant: name, Overrides: variant.Overrides{Set: set}}
}

func wantNoWordOfFit(t *testing.T, l *launch.Launch) {
	t.Helper()
	if warnings := strings.Join(l.Warnings, "\n"); strings.Contains(warnings, "not fit") {
		t.Errorf("it warns: %s", warnings)
	}
}

func TestEveryBuiltInBootsOn3090sByTheEstimateWithNoRigOrNetwork(t *testing.T) {
	p := machine{rig: rigtest.CPU()}.planner(t)
	hub := hubtest.New(t)
	p.Store.Endpoint = hub.URL
	for _, name := range for3090s {
		if name == "gemma-single" {
			continue // club has no record of its header
		}
		v := testkit.Must(p.Resolve(t.Context(), withSet(name)))(t)
		r := testkit.Must(p.Fit(t.Context(), withSet(name), rtx3090))(t)
		boots := r.Verdict == fit.Fits || r.Verdict == fit.Tight
		if boots != (v.GPUs.Count > 0) {
			t.Errorf("%s: %s: %s", name, r.Verdict, r.Reason)
		}
	}
	testkit.Equal(t, 0, len(hub.TakeRequests()))
}

func TestFitAsksTheHubForConfigAloneAndPrefersFilesOnThisMachine(t *testing.T) {
	files := hubtest.Model()
	files["config.json"] = []byte(`{"model_type": "llama", "num_hidden_layers": 32, "hidden_size": 4096,
		"vocab_size": 32000,
		"num_attention_heads": 32, "num_key_value_heads": 8, "max_position_embeddings": 262144}`)
	hub := hubtest.New(t)
	hub.Add("org/model", hubtest.Repo{Files: files})
	p := mine("model: org/model\nargs: {quantization: null}").planner(t)
	p.Store.Endpoint = hub.URL
	remote := testkit.Must(p.Fit(t.Context(), withSet("mine"), 0))(t)
	testkit.Equal(t, "the Hub's listing of org/model", remote.Source)
	for _, request := range hub.TakeRequests() {
		if strings.Contains(request.Path, "safetensors") {
			t.Errorf("it fetched %s", request.Path)
		}
	}

	m := machine{files: map[string]string{}}
	for name, content := range files {
		m.files["models/qwen3.6-27b-autoround-int4/"+name] = string(content)
	}
	local := testkit.Must(m.planner(t).Fit(t.Context(), withSet("dual", "quantization=null"), 0))(t)
	testkit.Equal(t, "the model's files on this machine", local.Source)
	testkit.Equal(t, remote.Memory, local.Memory)
}

func TestAPlanCarriesItsPredictionInItsLabel(t *testing.T) {
	l, s := machine{}.launch(t, "dual", variant.Overrides{})
	r := testkit.Must(machine{}.planner(t).Fit(t.Context(), withSet("dual"), 0))(t)
	identity, _ := launch.Identify(s.Labels)
	if r.PoolTokens == 0 || l.PredictedPool != r.PoolTokens || identity.PredictedPool != r.PoolTokens {
		t.Errorf("fit says %d, the plan %d and its label %d", r.PoolTokens, l.PredictedPool, identity.PredictedPool)
	}
}

func TestOnlyAClearNoIsRefusedAndItsRemedyFits(t *testing.T) {
	p := machine{}.planner(t)
	request := withSet("single-card", "max-model-len=262144")
	_, err := plan(t, p, request)
	if err == nil {
		t.Fatal("262K on one card was not refused")
	}
	l, _ := p.Plan(t.Context(), request)
	refusal := l.Err().(interface{ Unwrap() []error }).Unwrap()[0]
	setting := regexp.MustCompile(`max-model-len=\d+`).FindString(remedy.Of(refusal))
	l, err = plan(t, p, withSet("single-card", setting))
	testkit.Check(t, err)
	wantNoWordOfFit(t, l)

	request.Allow = []string{"fit"}
	l, err = plan(t, p, request)
	testkit.Check(t, err)
	wantWarning(t, l, "will not fit")

	l, err = plan(t, p, withSet("single-card", "max-model-len=65536"))
	testkit.Check(t, err)
	wantWarning(t, l, "may not fit")
}

func TestWhatVLLMWouldGiveUpOnIsRefusedAndItsRemedyStarts(t *testing.T) {
	p := machine{}.planner(t)
	for _, test := range []struct{ name, setting, says, rule string }{
		{"moe-dual", "long-prefill-token-threshold=2048", "block of 2096 tokens", "flags"},
		{"dual-turbo", "max-num-seqs=512", "512 streams", "fit"},
	} {
		request := withSet(test.name, test.setting)
		l, err := plan(t, p, request)
		testkit.ErrorContains(t, err, test.says)
		refusal := l.Err().(interface{ Unwrap() []error }).Unwrap()[0]
		mend := regexp.MustCompile(`[a-z-]+=\d+`).FindString(remedy.Of(refusal))
		wantWarning(t, testkit.Must(plan(t, p, withSet(test.name, mend)))(t), "")

		request.Allow = []string{test.rule}
		wantWarning(t, testkit.Must(plan(t, p, request))(t), test.says)
	}

	closeCall := testkit.Must(plan(t, p, withSet("single-card", "max-num-seqs=48")))(t)
	wantWarning(t, closeCall, "48 streams")
}

func TestABuiltInAsShippedIsNotRefusedOnItsOwnCards(t *testing.T) {
	// By these files, 262K would need 64 GiB a card.
	m := machine{files: map[string]string{
		"models/qwen3.6-27b-autoround-int4/model.safetensors": string(hubtest.Safetensors(16)),
		"models/qwen3.6-27b-autoround-int4/config.json": `{"model_type": "llama", "num_hidden_layers": 64,
			"hidden_size": 4096, "vocab_size": 32000, "num_attention_heads": 32,
			"max_position_embeddings": 262144, "quantization_config": {}}`,
	}}
	testkit.Must(plan(t, m.planner(t), withSet("dual")))(t)
	_, err := plan(t, m.planner(t), withSet("dual", "max-num-seqs=1"))
	testkit.ErrorContains(t, err, "will not fit")
}

func TestAPlanIsSilentOnAModelThatIsNotFetched(t *testing.T) {
	l, _ := mine("model: org/model").launch(t, "mine", variant.Overrides{})
	wantNoWordOfFit(t, l)
	testkit.Equal(t, 0, l.PredictedPool)
}
