package ui

import (
	"sync"
	"time"

	"club/internal/progress"
)

const redrawInterval = 100 * time.Millisecond

// Report shows an event. It never waits for the terminal: a stalled SSH
// connection must not hold a switch up halfway.
func (u *UI) Report(event progress.Event) { u.progress.add(event) }

// progressView queues events for the one goroutine that draws them.
type progressView struct {
	page *page

	mu    sync.Mutex
	queue []timedEvent
	// wake and drawn exist while that goroutine runs.
	wake, drawn chan struct{}
}

type timedEvent struct {
	event progress.Event
	at    time.Time
}

func newProgressView(p *page) *progressView { return &progressView{page: p} }

func (v *progressView) add(event progress.Event) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.wake == nil {
		v.wake, v.drawn = make(chan struct{}, 1), make(chan struct{})
		go v.draw(v.wake, v.drawn)
	}
	v.queue = append(v.queue, timedEvent{event, time.Now()})
	select {
	case v.wake <- struct{}{}:
	default:
	}
}

// settle ends the current step and returns once everything is drawn.
func (v *progressView) settle(succeeded bool) {
	if !succeeded {
		v.add(progress.Failed{})
	}
	v.mu.Lock()
	wake, drawn := v.wake, v.drawn
	v.wake = nil
	v.mu.Unlock()
	if wake != nil {
		close(wake)
		<-drawn
	}
}

func (v *progressView) draw(wake <-chan struct{}, drawn chan<- struct{}) {
	defer close(drawn)
	steps := stepLog{page: v.page}
	ticker := time.NewTicker(redrawInterval)
	defer ticker.Stop()
	for open := true; open; {
		select {
		case _, open = <-wake:
		case <-ticker.C:
		}
		v.mu.Lock()
		events := v.queue
		v.queue = nil
		v.mu.Unlock()
		for _, e := range events {
			steps.apply(e.event, e.at)
		}
		steps.refresh(time.Now())
	}
	steps.end(true, time.Now())
}
