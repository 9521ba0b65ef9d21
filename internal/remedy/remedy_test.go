package remedy_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"club/internal/remedy"
)

func TestOf(t *testing.T) {
	advised := remedy.Attach(io.EOF, "run: club %s", "pull")
	tests := map[string]struct {
		err  error
		want string
	}{
		"no error":           {nil, ""},
		"no remedy":          {io.EOF, ""},
		"wrapped":            {fmt.Errorf("read: %w", advised), "run: club pull"},
		"joined":             {errors.Join(io.ErrClosedPipe, advised), "run: club pull"},
		"the outermost wins": {remedy.Attach(advised, "outer"), "outer"},
	}
	for name, test := range tests {
		if got := remedy.Of(test.err); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAttachLeavesTheErrorAsItIs(t *testing.T) {
	if err := remedy.Attach(io.EOF, "next"); !errors.Is(err, io.EOF) || err.Error() != io.EOF.Error() {
		t.Errorf("EOF became %v", err)
	}
	if err := remedy.Attach(nil, "next"); err != nil {
		t.Errorf("nil became %v", err)
	}
}
