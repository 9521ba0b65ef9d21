package watch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"club/internal/host"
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

// Replay emits the samples of a vLLM log or of a recording, of any size.
func Replay(input io.Reader, emit func(Sample)) error {
	samples := 0
	counted := func(s Sample) { samples++; emit(s) }
	// A log is taken to begin in the year before now.
	log := logReader{emit: counted, near: time.Now().Add(-halfYear + 48*time.Hour), interval: defaultLogInterval}
	var recording *recordingReader
	number := 0
	// PowerShell saves a log as UTF-16.
	text := transform.NewReader(input, unicode.BOMOverride(transform.Nop))
	err := host.EachLine(text, func(line string) {
		var first header
		number++
		switch {
		case number == 1 && json.Unmarshal([]byte(line), &first) == nil && first.Kind == recordingKind:
			recording = &recordingReader{emit: counted, failure: first.check()}
		case recording != nil:
			recording.line(number, line)
		default:
			log.line(line)
		}
	})
	log.flush()
	switch {
	case err != nil:
		return err
	case recording != nil && recording.failure != nil:
		return recording.failure
	case recording != nil && samples == 0:
		return remedy.Attach(errors.New("the recording has no samples"), "record for longer than one interval")
	case samples == 0:
		return remedy.Attach(fmt.Errorf("no line has vLLM's statistics (%q)", statsMark+"…"),
			"vLLM logs them only while it serves requests, and llama.cpp logs none; "+
				"save a log with: docker logs NAME > serve.log 2>&1")
	}
	return nil
}

type recordingReader struct {
	emit func(Sample)
	// badLine is a line that cannot be read. A crash may leave one, but only at the end.
	badLine int
	failure error
}

func (h header) check() error {
	if h.Format == Format {
		return nil
	}
	err := fmt.Errorf("the recording has format %d, and this club reads format %d", h.Format, Format)
	return remedy.Attach(err, "upgrade club")
}

func (r *recordingReader) line(number int, line string) {
	var s Sample
	switch {
	case r.failure != nil || line == "":
	case r.badLine > 0:
		err := fmt.Errorf("line %d of the recording is not a sample", r.badLine)
		r.failure = remedy.Attach(err, "delete that line")
	case json.Unmarshal([]byte(line), &s) != nil || s.Time.IsZero() ||
		max(s.Seconds, orZero(s.Prefill), orZero(s.Decode)) > maxFigure:
		r.badLine = number
	default:
		r.emit(s)
	}
}
