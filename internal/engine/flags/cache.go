package flags

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"club/internal/host"
)

// An image that could not say is asked again after this, in case the fault was
// the machine's.
const silenceKept = 24 * time.Hour

// Answer is what an image said of its flags: a catalog, or why there is none.
type Answer struct {
	Catalog *Catalog `json:"catalog,omitempty"`
	Failure string   `json:"failure,omitempty"`
}

// Cache keeps answers in a folder, by engine and image ID.
type Cache struct{ Dir string }

type record struct {
	Format int       `json:"format"`
	Asked  time.Time `json:"asked"`
	Answer
}

// Load returns a kept answer. A damaged or outdated one counts as none.
func (c Cache) Load(engine, imageID string) (answer Answer, found bool) {
	var kept record
	data, err := os.ReadFile(c.path(engine, imageID))
	if err != nil || json.Unmarshal(data, &kept) != nil || kept.Format != format {
		return Answer{}, false
	}
	if kept.Catalog == nil {
		return kept.Answer, time.Since(kept.Asked) < silenceKept
	}
	return kept.Answer, kept.Catalog.validate() == nil
}

// Save keeps an answer.
func (c Cache) Save(engine, imageID string, answer Answer) error {
	data, err := json.Marshal(record{format, time.Now(), answer})
	if err != nil {
		return err
	}
	path := c.path(engine, imageID)
	return host.SaveFile(path, data, 0o644)
}

func (c Cache) path(engine, imageID string) string {
	return filepath.Join(c.Dir, "flags", engine+"-"+strings.TrimPrefix(imageID, "sha256:")+".json")
}
