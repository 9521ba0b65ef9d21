package watch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"club/internal/remedy"
)

const recordingKind = "club-top"

// header is the first line of a recording. Each further line is a Sample.
type header struct {
	Kind   string `json:"kind"`
	Format int    `json:"format"`
}

// Recording is a file that grows by one whole line a sample, so that whatever
// ends the program, the timeline so far can be read.
type Recording struct{ file *os.File }

// Record begins a recording. It replaces a file only if told to.
func Record(path string, replace bool) (*Recording, error) {
	mode := os.O_EXCL
	if replace {
		mode = os.O_TRUNC
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return nil, remedy.Attach(fmt.Errorf("%s exists", path), "choose another name, or replace it with --force")
	}
	if err != nil {
		return nil, remedy.Attach(err, "give --record a file in a folder that you can write to")
	}
	r := &Recording{file}
	if err := r.write(header{recordingKind, Format}); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return r, nil
}

// Add appends a sample.
func (r *Recording) Add(s Sample) error { return r.write(s) }

// Close ends the recording.
func (r *Recording) Close() error { return r.file.Close() }

func (r *Recording) write(line any) error {
	if err := json.NewEncoder(r.file).Encode(line); err != nil {
		return remedy.Attach(err, "make room on that disk; what was recorded so far is kept")
	}
	return nil
}
