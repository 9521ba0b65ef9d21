package remedy_test

import (
	"strings"
	"testing"

	"club/internal/remedy"
)

func TestNearest(t *testing.T) {
	known := []string{"dual-nvlink-turbo", "dual-nvlink", "dual", "quad", "cpu"}
	for word, want := range map[string]string{
		"daul": "dual", "DUAL": "dual", "dual_nvlnk": "dual-nvlink", "nvlink": "dual-nvlink",
		"": "", "xy": "", "elephant": "", strings.Repeat("dual", 1000): "",
	} {
		if got := remedy.Nearest(word, known); got != want {
			t.Errorf("Nearest(%.20q) = %q, want %q", word, got, want)
		}
	}
}

func TestDidYouMeanIsSilentWhenNothingIsNear(t *testing.T) {
	for word, want := range map[string]string{"prot": ` (did you mean "port"?)`, "elephant": ""} {
		if got := remedy.DidYouMean(word, []string{"port"}); got != want {
			t.Errorf("DidYouMean(%q) = %q, want %q", word, got, want)
		}
	}
}
