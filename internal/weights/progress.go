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

// meter sums parallel downloads into one series of reports.
type meter struct {
	mu       sync.Mutex
	report   func(Progress)
	reported time.Time
	progress Progress
	bytes    map[string]int64
}

func newMeter(downloads []download, report func(Progress)) *meter {
	m := &meter{report: report, bytes: map[string]int64{}, progress: Progress{Files: len(downloads)}}
	for _, download := range downloads {
		m.progress.Total += download.Size
		m.record(download.name, download.bytesOnDisk())
	}
	m.send()
	return m
}

func (m *meter) update(name string, bytes int64, finished bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.record(name, bytes)
	if finished {
		m.progress.FilesDone++
	}
	if finished || time.Since(m.reported) >= progressInterval {
		m.send()
	}
}

func (m *meter) record(name string, bytes int64) {
	m.progress.Done += bytes - m.bytes[name]
	m.bytes[name] = bytes
}

func (m *meter) send() {
	m.reported = time.Now()
	if m.report != nil {
		m.report(m.progress)
	}
}
