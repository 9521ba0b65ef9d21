package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"club/internal/measure/watch"
	"club/internal/remedy"
	"club/internal/topology"
)

const shortestInterval = 100 * time.Millisecond

type topFlags struct {
	server             serverFlags
	interval, duration time.Duration
	count              int
	record, fromLog    string
	force              bool
}

func (a *app) top() *cobra.Command {
	var f topFlags
	cmd := &cobra.Command{
		Use:   "top",
		Short: "Watch the engine and the cards, live or from a log",
		Long: `Watch prefill and decode rates, the queue, the KV cache and the cards, and name
what holds the engine up. q leaves, with a summary. Without a terminal, each
sample is a row of a table. It sends the model no requests.`,
		Example: `  club top
  club top --duration 8h --record night.jsonl
  club top --from-log night.jsonl
  docker logs NAME 2>&1 | club top --from-log -`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("from-log") {
				return a.replay(cmd.Context(), f.fromLog)
			}
			return a.watchLive(cmd.Context(), f)
		},
	}
	f.server.add(cmd)
	flags := cmd.Flags()
	flags.DurationVar(&f.interval, "interval", time.Second, "the `time` between samples")
	flags.IntVar(&f.count, "count", 0, "end after this `number` of samples")
	flags.DurationVar(&f.duration, "duration", 0, "end after this `time`, such as 10m")
	flags.StringVar(&f.record, "record", "", "keep the samples in this `file`")
	flags.BoolVar(&f.force, "force", false, "let --record replace a file")
	flags.StringVar(&f.fromLog, "from-log", "",
		"read a vLLM log or a recording from this `file`, or \"-\" for standard input")
	for _, live := range []string{"url", "interval", "count", "duration", "record"} {
		cmd.MarkFlagsMutuallyExclusive("from-log", live)
	}
	return cmd
}

func (f topFlags) check() error {
	switch {
	case f.interval < shortestInterval:
		return remedy.Attach(fmt.Errorf("--interval %s is too short", f.interval), "give %s or more", shortestInterval)
	case f.count < 0:
		return remedy.Attach(errors.New("--count is negative"), "give 1 or more, or leave it out")
	case f.duration != 0 && f.duration < f.interval:
		err := fmt.Errorf("--duration %s is shorter than one interval, %s", f.duration, f.interval)
		return remedy.Attach(err, "raise it, or lower --interval")
	}
	return nil
}

func (a *app) watchLive(ctx context.Context, f topFlags) error {
	if err := f.check(); err != nil {
		return err
	}
	cards := topology.NewMonitor()
	defer cards.Close()
	connect, err := a.connector(ctx, f.server)
	if err != nil {
		return err
	}
	sampler, err := watch.Start(ctx, watch.Options{Connect: connect, Interval: f.interval, Cards: cards.Read})
	if err == nil {
		err = a.showSamples(ctx, f, sampler)
	}
	return a.exitIfServerFailed(ctx, err)
}

func (a *app) showSamples(ctx context.Context, f topFlags, sampler *watch.Sampler) (err error) {
	keep := func(watch.Sample) error { return nil }
	if f.record != "" {
		recording, failure := watch.Record(f.record, f.force)
		if failure != nil {
			return failure
		}
		defer func() { err = cmp.Or(err, recording.Close()) }()
		keep = recording.Add
	}
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	// A second signal must not end the process before the terminal is restored.
	a.signals.shielded.Store(a.ui.Interactive())
	defer a.signals.shielded.Store(false)
	view := a.ui.Top(quit)
	var summary watch.Summary
	defer func() { view.End(summary) }()
	return sampler.Run(ctx, watch.Limit{Count: f.count, Duration: f.duration}, func(s watch.Sample) error {
		summary.Add(s)
		view.Add(s)
		return keep(s)
	})
}

func (a *app) replay(ctx context.Context, path string) error {
	file, err := openInput(path)
	if err != nil {
		return remedy.Attach(err, "save a container's log with: docker logs NAME > serve.log 2>&1")
	}
	defer file.Close()
	// Ctrl-C ends a log that is being followed as if it had ended by itself.
	log, feed := io.Pipe()
	defer context.AfterFunc(ctx, func() { feed.Close() })()
	go func() {
		_, err := io.Copy(feed, file)
		feed.CloseWithError(err)
	}()
	view := a.ui.Replay()
	var summary watch.Summary
	defer func() { view.End(summary) }()
	return watch.Replay(log, func(s watch.Sample) {
		summary.Add(s)
		view.Add(s)
	})
}
