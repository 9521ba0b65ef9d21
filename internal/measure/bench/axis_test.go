package bench

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseAxisRefuses(t *testing.T) {
	tooMany := "a=" + strings.Join(strings.Split("abcdefghijklmnopq", ""), ",")
	for _, text := range []string{"", "a", "a=", "=1", "a=1,,2", "a=1,", "a=1,1", `a={"b":1`, `a="1,2`, tooMany} {
		if axis, err := ParseAxis("--try", text); err == nil {
			t.Errorf("%q gave %+v", text, axis)
		}
	}
}

func TestParseAxisKeepsJSONWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		want := Axis{Name: "config"}
		for i := range 1 + random.IntN(maxValues) {
			awkward := []rune(`,"\{}[]= é`)
			random.Shuffle(len(awkward), func(i, j int) { awkward[i], awkward[j] = awkward[j], awkward[i] })
			value, _ := json.Marshal(map[string]any{"a": []int{i, i}, "b": string(awkward[:random.IntN(len(awkward))])})
			want.Values = append(want.Values, string(value))
		}
		got, err := ParseAxis("--try", "--config="+strings.Join(want.Values, ", "))
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Fatal(diff, err)
		}
	}
}
