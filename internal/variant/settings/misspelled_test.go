package settings

import (
	"path/filepath"
	"slices"
	"testing"

	"club/internal/testkit"
)

func TestOnlyNearMissesAreCalledMisspelled(t *testing.T) {
	path := filepath.Join(t.TempDir(), ".env")
	testkit.WriteFile(t, path, "PORT=1\nMAX_MODEL_LENGTH=2\nPOSTGRES_USER=3\n")
	s, err := Load(nil, path, true)
	want := []string{path + `:2: club has no setting MAX_MODEL_LENGTH (did you mean "MAX_MODEL_LEN"?)`}
	if got := s.Misspelled([]string{"PORT", "MAX_MODEL_LEN"}); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
