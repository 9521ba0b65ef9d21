package results

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"club/internal/testkit"
	"club/internal/variant"
)

func saved(t *testing.T, store Store, label string) (Run, string) {
	t.Helper()
	conditions := Conditions{Variant: &variant.Variant{Name: "dual"}}
	run := Run{Time: time.Unix(1e9, 0).UTC(), Label: label, Conditions: conditions}
	run.Add(Figure{Key: Key{Shape: "code", Name: "decode"}, Samples: []float64{2, 4, 6}})
	path := testkit.Must(store.Save(&run))(t)
	return run, path
}

func TestARunIsFoundByIDNameLabelOrFile(t *testing.T) {
	store := In(t.TempDir())
	first, path := saved(t, store, "before")
	second, _ := saved(t, store, "")
	_, damaged := saved(t, store, "")
	testkit.WriteFile(t, damaged, []byte("{"))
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
		testkit.WriteFile(t, path, data)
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
