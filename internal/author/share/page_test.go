package share_test

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"club/internal/author/share"
	"club/internal/testkit"
)

func TestThePageOfBuiltInVariantsIsCurrent(t *testing.T) {
	want := testkit.Must(share.BuiltInPage())(t)
	got := testkit.Must(os.ReadFile("../../../" + share.PagePath))(t)
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("%s is stale; run \"make docs\" (-want +got):\n%s", share.PagePath, diff)
	}
}
