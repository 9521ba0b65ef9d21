package share_test

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"club/internal/author/share"
)

func TestThePageOfBuiltInVariantsIsCurrent(t *testing.T) {
	want, err := share.BuiltInPage()
	must(t, err)
	got, err := os.ReadFile("../../../" + share.PagePath)
	must(t, err)
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("%s is stale; run \"make docs\" (-want +got):\n%s", share.PagePath, diff)
	}
}
