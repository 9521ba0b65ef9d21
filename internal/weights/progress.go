package weights

import (
	"sync"
	"time"
)

const progressInterval = 100 * time.Millisecond

// Progress is how far a Fetch has come. Done starts at what was on disk already,
// and falls if some of that proves damaged.
type Progress struct {
	Done, Total      int64 // bytes
	Files, FilesDone int
}

// tracker sums parallel downloads into one series of reports.
type tracker struct {
	mu       sync.Mutex
	report   func(Progress)
	reported time.Time
	progress Progress
	bytes    map[string]int64
}

func newTracker(downloads []download, report func(Progress)) *tracker {
	t := &tracker{report: report, bytes: map[string]int64{}, progress: Progress{Files: len(downloads)}}
	for _, download := range downloads {
		t.progress.Total += download.Size
		t.record(download.name, download.bytesOnDisk())
	}
	t.send()
	return t
}

func (t *tracker) update(name string, bytes int64, finished bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.record(name, bytes)
	if finished {
		t.progress.FilesDone++
	}
	if finished || time.Since(t.reported) >= progressInterval {
		t.send()
	}
}

func (t *tracker) record(name string, bytes int64) {
	t.progress.Done += bytes - t.bytes[name]
	t.bytes[name] = bytes
}

func (t *tracker) send() {
	t.reported = time.Now()
	if t.report != nil {
		t.report(t.progress)
	}
}
