package verify

import (
	"testing"

	"club/internal/testkit"
)

func TestAWitnessTellsAnotherEngineFromTheSame(t *testing.T) {
	witnessOf := func(mode string) Witness {
		return testkit.Must(TakeWitness(t.Context(), fullTarget(serve(t, newEngine(t, fullEngine(mode))))))(t)
	}
	before := witnessOf("")
	for _, same := range []string{"", "multi-token-chunks"} {
		testkit.Check(t, before.Doubt(witnessOf(same)))
	}
	for mode, doubt := range map[string]string{
		"exclamations": `it says "!!!`, "other-wording": "and said",
		"low-acceptance": "tokens of a draft are accepted", "no-drafter": "0.00 tokens of a draft",
	} {
		testkit.ErrorContains(t, before.Doubt(witnessOf(mode)), doubt)
	}
}
