package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"club/internal/launch"
	"club/internal/openai"
	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/variant"
	"club/internal/verify"
)

func (a *app) verify() *cobra.Command {
	var server serverFlags
	var expect []string
	var timeout, wait time.Duration
	var variantName, taskName string
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Run the gate's checks on the running variant, or any server",
		Example: `  club verify
  club verify --url 127.0.0.1:8010 --expect tools,reasoning
  club verify --url 127.0.0.1:8010 --task embed`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			features, err := verify.ParseFeatures(expect)
			task, taskErr := verify.ParseTask(taskName)
			if err := cmp.Or(err, taskErr); err != nil {
				return err
			}
			if server.url == "" && (variantName != "" || wait > 0) {
				err := errors.New("--variant and --wait are for a server that club did not start")
				return remedy.Attach(err, "name it with --url")
			}
			ctx := cmd.Context()
			if timeout > 0 {
				var cancel context.CancelFunc
				late := fmt.Errorf("out of time after %s (--timeout)", timeout)
				ctx, cancel = context.WithTimeoutCause(ctx, timeout, late)
				defer cancel()
			}
			planned, err := a.targetOf(ctx, variantName)
			if err == nil && wait > 0 {
				err = a.await(ctx, server.url, wait)
			}
			if err != nil {
				return err
			}
			report, err := a.runGate(ctx, server, func(target *verify.Target) {
				if variantName != "" {
					planned.URL, planned.APIKey = target.URL, target.APIKey
					*target = planned
				}
				server.adjust(target)
				target.Task = cmp.Or(task, target.Task)
				if cmd.Flags().Changed("expect") {
					target.Expect, target.Insist = &features, true
				}
			})
			if err := cmp.Or(err, cmd.Context().Err()); err != nil {
				return err
			}
			a.ui.Gate(report)
			return failedUnless(report.OK)
		},
	}
	server.add(cmd)
	cmd.Flags().StringSliceVar(&expect, "expect", nil, "features that must work: `tools,reasoning,speculative`")
	cmd.Flags().StringVar(&taskName, "task", "", "check for this `task`: chat, embed or rerank")
	cmd.Flags().Var(durationFlag{&timeout}, "timeout", "give up after this long")
	cmd.Flags().StringVar(&variantName, "variant", "",
		"with --url: hold the server to the names, context, features and thresholds of this `variant`")
	cmd.Flags().Var(durationFlag{&wait}, "wait", "with --url: wait this long for the server to boot")
	return cmd
}

func (a *app) targetOf(ctx context.Context, name string) (verify.Target, error) {
	if name == "" {
		return verify.Target{}, nil
	}
	planner, err := a.planner()
	if err != nil {
		return verify.Target{}, err
	}
	v, err := planner.Resolve(ctx, launch.Request{Variant: name})
	if err != nil {
		return verify.Target{}, err
	}
	return verify.TargetOf(v), nil
}

func (a *app) await(ctx context.Context, url string, limit time.Duration) error {
	client, err := openai.New(url, "")
	if err == nil {
		a.ui.Report(progress.Step{Title: "Waiting for the server"})
		if !verify.Await(ctx, client, limit) {
			a.ui.Report(progress.Failed{})
		}
	}
	return err
}

func (a *app) runGate(ctx context.Context, server serverFlags, adjust func(*verify.Target)) (verify.Report, error) {
	if server.url == "" {
		s, err := a.switcher(ctx)
		if err != nil {
			return verify.Report{}, err
		}
		return s.Verify(ctx, adjust)
	}
	if _, err := openai.New(server.url, ""); err != nil {
		return verify.Report{}, err
	}
	s, _ := a.settings() // a broken .env holds no key
	target := verify.Target{URL: server.url, APIKey: s.Get(variant.APIKey)}
	adjust(&target)
	a.ui.Report(progress.Step{Title: "Running the gate"})
	return verify.Run(ctx, target, func(check verify.Check) { a.ui.Report(progress.Detail(check.String())) }), nil
}

func (f *serverFlags) adjust(target *verify.Target) {
	target.APIKey = cmp.Or(f.apiKey, target.APIKey)
	if f.model != "" {
		target.Models = []string{f.model}
	}
}
