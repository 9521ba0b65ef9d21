package host_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"club/internal/host"
	"club/internal/testkit"
)

func TestReadText(t *testing.T) {
	full := strings.Repeat("x", host.MaxTextSize)
	tests := map[string]struct{ saved, want, problem string }{
		"empty":          {},
		"Unix":           {saved: "é\nb", want: "é\nb"},
		"Windows":        {saved: "\ufeffé\r\nb", want: "é\nb"},
		"old Mac":        {saved: "é\rb", want: "é\nb"},
		"UTF-16 LE":      {saved: "\xff\xfe\xe9\x00\r\x00\n\x00b\x00", want: "é\nb"},
		"UTF-16 BE":      {saved: "\xfe\xff\x00\xe9\x00\n\x00b", want: "é\nb"},
		"Latin-1":        {saved: "# \xe9\nb", want: "# \ufffd\nb"},
		"at the limit":   {saved: full, want: full},
		"past the limit": {saved: full + "x", problem: "larger than the limit of 1MiB"},
		"binary":         {saved: "GGUF\x00", problem: "not a text file; save it as UTF-8"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			path := testkit.WriteFile(t, filepath.Join(t.TempDir(), "file"), test.saved)
			got, err := host.ReadText(path)
			rightError := err == nil && test.problem == "" || err != nil && err.Error() == path+": "+test.problem
			if string(got) != test.want || !rightError {
				t.Errorf("got %.40q and %v, want %.40q and %q", got, err, test.want, test.problem)
			}
		})
	}
}

func TestAMissingFileCanBeToldFromOtherFaults(t *testing.T) {
	dir := t.TempDir()
	if _, err := host.ReadText(dir + "/none"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	if _, err := host.ReadText(dir); err == nil || err.Error() != dir+": is a directory" {
		t.Errorf("a folder gives %v", err)
	}
}
