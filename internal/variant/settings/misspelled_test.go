package settings

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestOnlyNearMissesAreCalledMisspelled(t *testing.T) {
	path := filepath.Join(t.TempDir(), ".env")
	if err := os.WriteFile(path, []byte("PORT=1\nMAX_MODEL_LENGTH=2\nPOSTGRES_USER=3\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := Load(nil, path, true)
	want := []string{path + `:2: club has no setting MAX_MODEL_LENGTH (did you mean "MAX_MODEL_LEN"?)`}
	if got := s.Misspelled([]string{"PORT", "MAX_MODEL_LEN"}); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
