package verify

import (
	"strings"
	"testing"

	"club/internal/remedy"
)

func TestParseFeatures(t *testing.T) {
	got, err := ParseFeatures([]string{"Tools, speculative,", ""})
	if err != nil || got != (Features{Tools: true, Speculative: true}) {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err = ParseFeatures([]string{"tools", "reasonning"})
	if err == nil || !strings.Contains(err.Error(), `did you mean "reasoning"`) || remedy.Of(err) == "" {
		t.Errorf("got %v", err)
	}
}
