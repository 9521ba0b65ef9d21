package flags

import (
	"encoding/json"
	"errors"
	"os"
	"testing"
	"time"
)

func TestTheCacheDropsWhatItCannotTrust(t *testing.T) {
	lastWeek := time.Now().Add(-7 * 24 * time.Hour)
	catalog := Answer{Catalog: &Catalog{Flags: []Flag{{Names: []string{"model"}}, {Names: []string{"port"}}}}}
	for name, test := range map[string]struct {
		kept  any
		found bool
	}{
		"an old catalog":   {record{format, lastWeek, catalog}, true},
		"a recent failure": {record{format, time.Now(), Answer{Failure: "no Python"}}, true},
		"an old failure":   {record{format, lastWeek, Answer{Failure: "no Python"}}, false},
		"another format":   {record{format + 1, time.Now(), catalog}, false},
		"an empty catalog": {record{format, time.Now(), Answer{Catalog: &Catalog{}}}, false},
		"damage":           {"x", false},
	} {
		cache := Cache{t.TempDir()}
		data, err := json.Marshal(test.kept)
		err = errors.Join(err, cache.Save("any", "sha256:ab", Answer{}),
			os.WriteFile(cache.path("any", "sha256:ab"), data, 0o644))
		if _, found := cache.Load("any", "sha256:ab"); found != test.found || err != nil {
			t.Errorf("%s: found is %t, with %v", name, found, err)
		}
	}
}
