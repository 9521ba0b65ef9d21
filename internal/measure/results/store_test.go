package results

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"club/internal/variant"
)

func saved(t *testing.T, store Store, label string) (Run, string) {
	t.Helper()
	run := Run{Time: time.Unix(1e9, 0).UTC(), Label: label, Conditions: Conditions{Variant: &variant.Variant{Name: "dual"}}}
	run.Add(Figure{Key: Key{Shape: "code", Name: "decode"}, Samples: []float64{2, 4, 6}})
	path, err := store.Save(&run)
	if err != nil {
		t.Fatal(err)
	}
	return run, path
}

func TestARunIsFoundByIDNameLabelOrFile(t *testing.T) {
	store := In(t.TempDir())
	first, path := saved(t, store, "before")
	second, _ := saved(t, store, "")
	_, damaged := saved(t, store, "")
	if err := os.WriteFile(damaged, []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	for ref, want := range map[string]Run{"1": first, "before": first, path: first, "dual": second} {
		if got, err := store.Find(ref); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: %v\n%s", ref, err, cmp.Diff(want, got))
		}
	}
	if _, err := store.Find("duel"); err == nil || !strings.Contains(err.Error(), `did you mean "dual"`) {
		t.Errorf("got %v", err)
	}
	if want := (Summary{Mean: 4, Deviation: 2, CV: 0.5, Min: 2, Max: 6}); first.Figures[0].Summary != want {
		t.Errorf("got %+v", first.Figures[0].Summary)
	}
}

func TestAMangledFileIsReadOrNamed(t *testing.T) {
	_, path := saved(t, In(t.TempDir()), "")
	whole, _ := os.ReadFile(path)
	random := rand.New(rand.NewPCG(8, 8))
	for range 500 {
		data := []byte(string(whole))
		data[random.IntN(len(data))] = whole[random.IntN(len(whole))]
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		run, err := ReadFile(path)
		if err != nil && !strings.Contains(err.Error(), path) {
			t.Fatalf("got %v", err)
		}
		for _, figure := range run.Figures {
			if figure.Summary != Summarize(figure.Samples) {
				t.Fatalf("the summary is not the samples': %+v", figure)
			}
		}
	}
}
