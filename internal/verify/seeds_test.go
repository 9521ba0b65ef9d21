package verify

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestTwoOfThreeDecide(t *testing.T) {
	wrong, fault := WrongAnswer("said Lyon"), errors.New("cut")
	for _, c := range []struct {
		answers []error
		want    string
	}{
		{[]error{nil}, "said Paris<nil>"},
		{[]error{fault}, "cut"},
		{[]error{wrong, nil, nil}, "said Paris (right with two of three seeds; with the first, said Lyon)<nil>"},
		{[]error{wrong, nil, wrong}, "said Lyon (wrong with two of three seeds)"},
		{[]error{wrong, wrong}, "said Lyon (wrong with two of three seeds)"},
		{[]error{wrong, nil, fault}, "cut"},
	} {
		asked := 0
		detail, err := BestOfThree(func(_ context.Context, seed int) (string, error) {
			asked++
			return "said Paris", c.answers[seed-firstSeed]
		})(t.Context())
		if got := fmt.Sprint(detail, err); !strings.HasSuffix(got, c.want) || asked != len(c.answers) {
			t.Errorf("%v: got %q after %d attempts, want %q", c.answers, got, asked, c.want)
		}
	}
}
