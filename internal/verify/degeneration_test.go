package verify

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"club/internal/testkit"
)

// smallModelEssay was written by SmolLM2-135M-Instruct, about the dullest text that must pass.
func smallModelEssay(t *testing.T) string {
	return string(testkit.Must(os.ReadFile("testdata/smollm2-essay.txt"))(t))
}

func TestHealthyTextHasNoFlaw(t *testing.T) {
	essay := smallModelEssay(t)
	for name, addition := range map[string]string{
		"nothing": "",
		"rules":   strings.Repeat("-", 120) + "\n" + strings.Repeat("─", 80) + "\n" + strings.Repeat("* ", 30),
		"a table": "| Ship | Year | Tons | Crew | Port | Flag |\n" + strings.Repeat("| :--- ", 20) +
			"|\n| Victoria | 1519 | 85 | 45 | Seville | Spain |",
		"a big number": "1,000,000,000,000,000,000,000 and 0.00000000000000000000001",
		"anaphora": "They sailed for gold. They sailed for spice. They sailed for glory. " +
			"They sailed for God. They sailed for home.",
		"other names": "Zheng He (郑和) led the bǎochuán (宝船), the Greeks rowed the τριήρης, " +
			"and Magalhães left Sanlúcar.",
		"comparisons": "a draft < 3 m and a beam > 9 m, <em>as built</em>",
	} {
		if found := findFlaw(essay + "\n" + addition + "\nThe end."); found != nil {
			t.Errorf("with %s, it %s at byte %d", name, found.kind, found.offset)
		}
	}
}

func TestFlawIsFoundWhereverItStarts(t *testing.T) {
	words := strings.SplitAfter(smallModelEssay(t), " ")
	var numbered strings.Builder
	for i := range 30 {
		fmt.Fprintf(&numbered, "%d. The ship sailed on into the night.\n", i)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var dull strings.Builder
	for range 150 {
		few := strings.Fields("sea ship the of and was old very it is more far on in at by")
		dull.WriteString(few[random.IntN(16)] + " ")
	}
	for _, c := range []struct{ fault, kind string }{
		{strings.Repeat("!", 20), "loops"},
		{strings.Repeat("the ", 20), "loops"},
		{strings.Repeat("的", 20), "loops"},
		{strings.Repeat("\n", 500), "loops"},
		{strings.Repeat("And then the tide came in again. ", 5), "loops"},
		{strings.Repeat(strings.Join(words[20:100], ""), 3), "loops"},
		{numbered.String(), "lo"}, // loops or loses its variety
		{dull.String(), "loses its variety"},
		{"数据 ющий 問題を 그리고 \uFFFD\uFFFD جدا 系统管理 ание ที่ 因此 могут", "turns to garbage"},
		{"</think>", "has a stray tag"},
		{"<function=get_weather>", "has a stray tag"},
		{"<|endoftext|>", "has a stray tag"},
	} {
		for range 5 {
			at := random.IntN(len(words) + 1)
			found := findFlaw(strings.Join(words[:at], "") + " " + c.fault + " " + strings.Join(words[at:], ""))
			if found == nil || !strings.HasPrefix(found.kind, c.kind) {
				t.Errorf("%.40q at word %d: got %+v, want %s", c.fault, at, found, c.kind)
			}
		}
	}
}
