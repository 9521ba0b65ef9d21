package compare

import (
	"encoding/json"
	"strings"
	"testing"

	"club/internal/measure/results"
	"club/internal/testkit"
	"club/internal/variant"
)

func runOf(t *testing.T, variantJSON string) results.Run {
	t.Helper()
	r := run("m", 1, 2)
	testkit.Check(t, variant.DecodeJSON([]byte(variantJSON), &r.Variant))
	return r
}

func TestOnlyTheSettingsThatDifferAreShown(t *testing.T) {
	first := runOf(t, `{"name": "a", "port": 1, "image": "v1", "env": {"SAME": "1"},
		"args": {"seed": 7, "max-num-seqs": 2, "draft": {"method": "mtp", "tokens": 1}}}`)
	second := runOf(t, `{"name": "b", "port": 2, "image": "v2", "env": {"SAME": "1", "THREADS": "4"},
		"args": {"seed": "7", "max-num-seqs": 8, "draft": "{\"method\": \"mtp\", \"tokens\": 3}"}}`)
	second.Link = "pcie"
	c := Runs([]results.Run{first, run("not started by club", 1), second})
	testkit.Equal(t, []string{
		"draft.tokens=1, max-num-seqs=2, image=v1, link=nvlink, not set: env.THREADS",
		"",
		"draft.tokens=3, max-num-seqs=8, env.THREADS=4, image=v2, link=pcie",
	}, each(c.Columns, func(column Column) string { return column.Settings.String() }))
	for _, format := range Formats {
		testkit.Contains(t, export(t, c, format), "max-num-seqs=2", "max-num-seqs=8", "not set: env.THREADS")
	}
	testkit.Contains(t, string(testkit.Must(json.Marshal(c))(t)), `"args.max-num-seqs":"2","env.THREADS":null`)
}

func TestNoSettingShowsASecret(t *testing.T) {
	c := Runs([]results.Run{runOf(t, `{}`), runOf(t, `{
		"model": "/mnt/Ann Smith/model",
		"args": {"api-key": "hunter2", "store": {"access_token": "hunter2"}},
		"env": {"HF_TOKEN": "hunter2", "HTTPS_PROXY": "http://ann:hunter2@proxy"},
		"compose": {"labels": {"hunter2.example": "hunter2"}, "shm_size": "8gb"}}`)})
	shown := string(testkit.Must(json.Marshal(c))(t))
	testkit.Contains(t, shown, `"env.HF_TOKEN":"[hidden]"`, `"compose.shm_size":"8gb"`, "/mnt/Ann Smith/model")
	for _, format := range Formats {
		file := export(t, c, format)
		if strings.Contains(shown+file, "hunter2") || strings.Contains(file, "Smith") {
			t.Errorf("%s\n%s", shown, file)
		}
	}
}
