package watch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"club/internal/host"
	"club/internal/remedy"
)

// Replay emits the samples of a vLLM log or of a recording, of any size.
func Replay(input io.Reader, emit func(Sample)) error {
	samples := 0
	counted := func(s Sample) { samples++; emit(s) }
	log := newLogReader(time.Now(), counted)
	var recording *recordingReader
	number := 0
	// PowerShell saves a log as UTF-16.
	text := transform.NewReader(input, unicode.BOMOverride(transform.Nop))
	err := host.EachLine(text, func(line string) {
		var first header
		number++
		switch {
		case number == 1 && json.Unmarshal([]byte(line), &first) == nil && first.Kind == recordingKind:
			recording = newRecordingReader(first, counted)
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
	// torn is a line that cannot be read. A crash may leave one, but only at the end.
	torn    int
	failure error
}

func newRecordingReader(first header, emit func(Sample)) *recordingReader {
	r := &recordingReader{emit: emit}
	if first.Format != Format {
		err := fmt.Errorf("the recording has format %d, and this club reads format %d", first.Format, Format)
		r.failure = remedy.Attach(err, "upgrade club")
	}
	return r
}

func (r *recordingReader) line(number int, line string) {
	var s Sample
	switch {
	case r.failure != nil || line == "":
	case r.torn > 0:
		r.failure = remedy.Attach(fmt.Errorf("line %d of the recording is not a sample", r.torn), "delete that line")
	case json.Unmarshal([]byte(line), &s) != nil || s.Time.IsZero() ||
		max(s.Seconds, orZero(s.Prefill), orZero(s.Decode)) > plausible:
		r.torn = number
	default:
		r.emit(s)
	}
}
