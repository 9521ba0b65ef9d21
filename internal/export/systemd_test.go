package export

import "testing"

func TestACommandKeepsItsWords(t *testing.T) {
	got := SystemdCommand("/bin/x", "--a=1", "", ";", `{"k": "$HOME 50%"}`, "two\nlines", `back\`, "é")
	if want := `/bin/x --a=1 "" ";" "{\"k\": \"$$HOME 50%%\"}" "two\nlines" "back\\" é`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
