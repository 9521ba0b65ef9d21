// Package soak keeps a server busy for hours, and judges whether it held up.
package soak

import (
	"context"
	"fmt"
	"sync"
	"time"

	"club/internal/measure"
	"club/internal/measure/workload"
	"club/internal/openai"
	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/topology"
)

const (
	maxStreams = 128
	// The engine and the cards are read a hundred times in a run, within these bounds.
	minReadInterval, maxReadInterval = 100 * time.Millisecond, 5 * time.Second
)

// Options describe a run.
type Options struct {
	Duration time.Duration
	Streams  int
	// Output, if set, is a file that holds the report so far.
	Output string
}

// Check refuses options that no run could follow.
func (o Options) Check() error {
	if o.Streams < 1 || o.Streams > maxStreams {
		return remedy.Attach(fmt.Errorf("--streams is %d", o.Streams), "give a number from 1 to %d", maxStreams)
	}
	return checkOutput(o.Output)
}

// engine is a workload.Subject, or in tests one that lives on a simulated clock.
type engine interface {
	Ask(context.Context, openai.Request) (measure.Timing, error)
	CheckRestart(context.Context) (openai.Speculation, error)
	VRAM(context.Context) topology.Bytes
}

type run struct {
	Options
	engine  engine
	profile workload.Profile
	client  *openai.Client
	sink    progress.Sink
	record  *record
	// unsaved is set while the output cannot be written, so that it is said once.
	unsaved bool
}

// Run loads the server until the time is up, the engine dies or ctx ends. An error
// means that the server failed before the load began.
func Run(ctx context.Context, subject *workload.Subject, options Options, sink progress.Sink) (Report, error) {
	if err := subject.Calibrate(ctx, sink); err != nil {
		return Report{}, err
	}
	server := subject.Server
	if server.Streams > 0 && options.Streams > server.Streams {
		sink.Note("the server runs %d requests at a time, so the other streams will queue", server.Streams)
	}
	if subject.NoTools != "" {
		sink.Note("no tool calls are made: %s", subject.NoTools)
	}
	r := run{Options: options, engine: subject, profile: subject.Profile, client: server.Client, sink: sink}
	r.record = newRecord(server.Model, subject.Context, options)
	r.record.hasCards = server.Launch != nil && len(server.Launch.Cards) > 0
	return r.soak(ctx), nil
}

func (r *run) soak(ctx context.Context) Report {
	r.sink(progress.Step{Title: "Soaking the server", Estimate: r.Duration})
	load, stop := context.WithCancel(ctx)
	defer stop()
	r.record.stop = stop
	r.takeReading(load)

	var streams sync.WaitGroup
	for stream := range r.Streams {
		streams.Go(func() { r.converse(load, stream) })
	}
	done := make(chan struct{})
	go func() { streams.Wait(); close(done) }()
	for interval := min(max(r.Duration/100, minReadInterval), maxReadInterval); ; {
		select {
		case <-time.After(interval):
			r.takeReading(load)
			r.publish(r.record.report(Running))
		case <-done:
			r.takeReading(load)
			state := Finished
			if ctx.Err() != nil {
				state = Interrupted
			}
			report := r.record.report(state)
			r.publish(report)
			return report
		}
	}
}

func (r *run) takeReading(ctx context.Context) {
	drafts, err := r.engine.CheckRestart(ctx)
	if err != nil {
		r.fault(ctx, err)
	}
	r.record.addReading(drafts, r.engine.VRAM(ctx))
}

// fault records an error, unless it only follows from the end of the run.
func (r *run) fault(ctx context.Context, err error) {
	if ctx.Err() == nil && r.record.addFault(err) {
		r.sink.Warn("%v", err)
	}
}

func (r *run) publish(report Report) {
	r.sink.Detail("faults: %d, replies: %d", len(report.Faults), report.Replies)
	err := report.save(r.Output)
	if err != nil && !r.unsaved {
		r.sink.Warn("%v", err)
	}
	r.unsaved = err != nil
}
