package launch_test

import (
	"slices"
	"strings"
	"testing"

	"club/internal/launch"
	"club/internal/launch/fit"
	"club/internal/testkit"
	"club/internal/variant"
)

func TestWhatDoesNotRenderIsNotRunnableAndHidesNoOther(t *testing.T) {
	p := machine{files: map[string]string{
		"variants/typo.yaml":    "extends: dual\nargs: {max-model-lem: 1}",
		"variants/long.yaml":    "extends: single-card\nargs: {max-model-len: 262144}",
		"variants/patched.yaml": "extends: dual\npatches: [missing]",
		"variants/broken.yaml":  "extends: [",
	}}.planner(t)
	offers := map[string]launch.Offer{}
	for _, offer := range testkit.Must(p.Survey(t.Context()))(t) {
		offers[offer.Name] = offer
	}
	for name, reason := range map[string]string{"typo": "max-model-lem", "long": "will not fit", "patched": "missing"} {
		if offer := offers[name]; offer.Runnable || !strings.Contains(offer.Reason, reason) {
			t.Errorf("got %+v, want %q", offer, reason)
		}
	}
	if dual := offers["dual"]; !dual.Runnable || dual.Task != variant.Chat || !slices.Contains(dual.Features, "tools") {
		t.Errorf("got %+v", dual)
	}

	verdicts := map[string]fit.Verdict{}
	for _, report := range p.FitAll(t.Context(), launch.Request{}, rtx3090) {
		verdicts[report.Variant] = report.Verdict
	}
	testkit.Equal(t, []fit.Verdict{fit.Unknown, fit.No, fit.Fits},
		[]fit.Verdict{verdicts["broken"], verdicts["long"], verdicts["dual"]})
}

func TestLlamaCppIsRefusedOnlyFarBeyondTheErrorAndGetsNoPredictedPool(t *testing.T) {
	p := machine{}.planner(t)
	testkit.Equal(t, 0, testkit.Must(plan(t, p, withSet("llamacpp-single")))(t).PredictedPool)
	closeCall := withSet("llamacpp-single", "cache-type-k=q8_0", "cache-type-v=q8_0", "ctx-size=220000")
	wantWarning(t, testkit.Must(plan(t, p, closeCall))(t), "may not fit")
	_, err := plan(t, p, withSet("llamacpp-single", "cache-type-k=f16", "cache-type-v=f16"))
	testkit.ErrorContains(t, err, "will not fit")
}
