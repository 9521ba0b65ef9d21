package host_test

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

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

func lines(log io.Reader) (all []string, err error) {
	err = host.EachLine(log, func(line string) { all = append(all, line) })
	return all, err
}

func TestLinesAreTheSameHoweverTheyArrive(t *testing.T) {
	const log = "a\r\n\n\x1b[1;36m(Worker)\x1b[0m b\n10%\r20%\rlast"
	want := []string{"a", "", "(Worker) b", "10%", "20%", "last"}
	for _, reader := range []io.Reader{strings.NewReader(log), iotest.OneByteReader(strings.NewReader(log))} {
		if got, err := lines(reader); !slices.Equal(got, want) || err != nil {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestAVeryLongLineComesInPieces(t *testing.T) {
	long := strings.Repeat("x", host.MaxLineLength)
	got, err := lines(strings.NewReader("a\n" + long + long + "end\nb"))
	if !slices.Equal(got, []string{"a", long, long, "end", "b"}) || err != nil {
		t.Errorf("got %.10q and %v", got, err)
	}
}

func TestABrokenStreamGivesWhatCameAndTheError(t *testing.T) {
	got, err := lines(io.MultiReader(strings.NewReader("a\nb"), iotest.ErrReader(io.ErrClosedPipe)))
	if !slices.Equal(got, []string{"a", "b"}) || !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %q and %v", got, err)
	}
}
