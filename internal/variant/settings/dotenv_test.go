package settings_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/compose-spec/compose-go/v2/dotenv"

	"club/internal/variant/settings"
)

func TestAFileIsReadAsComposeReadsIt(t *testing.T) {
	tests := []struct {
		text, want string
		line       int
	}{
		{"\ufeffA=1\r\nB=2\r\n", "1", 1},
		{"\n# c\nexport A=1", "1", 3},
		{"A = 1 # why", "1", 1},
		{"A: 1", "1", 1},
		{`A="x # y" # why`, "x # y", 1},
		{`A='$B "x"'`, `$B "x"`, 1},
		{"A=1\nA=2", "2", 2},
		{"B=1\nA=${B}-$FROM_SHELL-${UNSET:-d}", "1-s-d", 2},
		{"A=1\nB=\"x\nA=2\n\"", "1", 1},
		{"B='x\ny'\nA=\"1\n2\"", "1\n2", 3},
		{`B="x" A=1`, "1", 1},
		{"BARE\nA=1", "1", 2},
	}
	for _, test := range tests {
		s, path := mustLoad(t, test.text, "FROM_SHELL=s")
		got, _ := s.Lookup("A")
		if got.Text != test.want || got.Origin() != fmt.Sprintf("A (%s:%d)", path, test.line) || s.Warnings() != nil {
			t.Errorf("%q gives %q from %s and warnings %q, want %q from line %d",
				test.text, got.Text, got.Origin(), s.Warnings(), test.want, test.line)
		}
	}
}

func TestADollarThatSwallowsTextGetsAWarning(t *testing.T) {
	s, path := mustLoad(t, "\nVLLM_API_KEY=ab$s3cret")
	got := s.Warnings()
	if len(got) != 1 || !strings.HasPrefix(got[0], path+":2: ") || strings.Contains(got[0], "s3cret") {
		t.Errorf("got %q, want one warning about line 2 that does not quote it", got)
	}
}

func TestABadFileIsRefusedWithoutQuotingIt(t *testing.T) {
	tests := map[string]struct{ text, want string }{
		"open quote": {"A=1\nB=\"s3cret\nC=2", ":2: cannot read"},
		"bad name":   {"A=1\n\n!s3cret", ":3: cannot read"},
		"bad $":      {"A=${s3cret", ":1: cannot read"},
		"lines":      {strings.Repeat("\n", settings.MaxDotenvLines+1), ": longer than the limit"},
		"expansion":  {"A=x\n" + strings.Repeat("A=$A$A\n", 100), ":21: variables expand to more than the limit"},
	}
	for name, test := range tests {
		_, path, err := load(t, test.text)
		if err == nil || !strings.HasPrefix(err.Error(), path+test.want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

var names = []string{"PORT", "MODEL_DIR", "HF_TOKEN"}

func randomFile(r *rand.Rand) (text string, values map[string]string) {
	var lines []string
	values = map[string]string{}
	for _, name := range names {
		values[name] = pick(r, "8010", "/mnt/my models", "a=b:c", "x#y", "naïve")
		quote := pick(r, "", "'", `"`)
		lines = append(lines, pick(r, "", "# it's a note", "  "),
			pick(r, "", "export ", "\t")+name+pick(r, "=", " = ",
				": ")+quote+values[name]+quote+pick(r, "", "  ", ` # "why`))
	}
	return strings.Join(lines, "\n") + pick(r, "", "\n"), values
}

func TestRespellingAFileNeverChangesItsValues(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		text, want := randomFile(r)
		text = pick(r, "", "\ufeff") + strings.ReplaceAll(text, "\n", pick(r, "\n", "\r\n"))
		s, _ := mustLoad(t, text)
		for _, name := range names {
			if s.Get(name) != want[name] {
				t.Fatalf("%s is %q, want %q, from %q", name, s.Get(name), want[name], text)
			}
		}
	}
}

func TestADamagedFileIsReadAsComposeWouldOrRefusedByName(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 1000 {
		whole, _ := randomFile(r)
		runes := []rune(whole)
		for range 1 + r.IntN(3) {
			runes = slices.Insert(runes, r.IntN(len(runes)),
				[]rune(pick(r, `"`, "'", `\`, "$", "${", "$PORT", "\n", "#", "=", " "))...)
		}
		text := string(runes)
		want, composeErr := dotenv.UnmarshalWithLookup(text+"\n", nil)
		s, path, err := load(t, text)
		if (err == nil) != (composeErr == nil) || err != nil && !strings.HasPrefix(err.Error(), path+":") {
			t.Fatalf("got %v where Compose gives %v, from %q", err, composeErr, text)
		}
		for name, value := range want {
			if err == nil && s.Get(name) != strings.TrimSpace(value) {
				t.Fatalf("%s is %q, want %q, from %q", name, s.Get(name), value, text)
			}
		}
	}
}
