package host_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"club/internal/host"
)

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
