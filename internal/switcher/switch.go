package switcher

import (
	"cmp"
	"context"

	"club/internal/diagnose"
	"club/internal/docker"
	"club/internal/launch"
	"club/internal/progress"
	"club/internal/switcher/state"
	"club/internal/verify"
)

// Result is how a switch ended. Its Status is that of the slot afterwards.
type Result struct {
	Outcome state.Outcome `json:"outcome"`
	Status
	Checks []verify.Check `json:"checks,omitempty"`
	// Log is the kept log of a failed boot.
	Log       string             `json:"log,omitempty"`
	Error     string             `json:"error,omitempty"`
	Diagnosis diagnose.Diagnosis `json:"diagnosis,omitzero"`
}

// Switch replaces what runs in the slot by the requested variant. If it fails,
// the result's outcome says what became of the previous one.
func (s *Switcher) Switch(ctx context.Context, request launch.Request, options Options) (Result, error) {
	refused := Result{Outcome: state.Refused}
	info, err := s.Docker.Info(ctx)
	if err != nil {
		return refused, err
	}
	lock, err := acquire(ctx, info.ID, s.Slot, s.Slot.Command("up", cmp.Or(request.Variant, "(the last good variant)")))
	if err != nil {
		return refused, err
	}
	defer lock.release()

	s = s.reportingTo(lock)
	t := s.begin(lock, options)
	plan, err := s.prepare(ctx, info, request, options)
	if err != nil {
		return refused, err
	}
	s.closeJournal(plan.scene)
	if plan.unchanged() && !options.Restart {
		wasRunning := plan.incumbents[0].before.Running
		result, err := s.keep(ctx, plan, options)
		if err == nil {
			return result, nil
		}
		s.Report(progress.Failed{})
		if ctx.Err() != nil {
			s.Report.Note("%s is left as it is now; see: %s", plan.Variant.Name, s.Slot.Command("status"))
			return refused, err
		}
		s.Report.Warn("%s is there but does not work, so it is replaced: %v", plan.Variant.Name, err)
		if plan, err = s.replan(ctx, info, request, options); err != nil {
			return refused, err
		}
		if len(plan.incumbents) > 0 {
			plan.incumbents[0].before.Running = wasRunning
		}
		if result.Checks == nil {
			t.options.Drain = 0 // it does not answer at all, so no request will finish
		}
	}
	return t.run(ctx, plan)
}

// prepare returns a plan that has passed preflight and has all its downloads.
func (s *Switcher) prepare(ctx context.Context, info docker.Info, request launch.Request, options Options) (*Plan, error) {
	plan, err := s.plan(ctx, info, request, options)
	if err != nil {
		return nil, err
	}
	s.introduce(plan)
	if err := s.pointOutRisks(ctx, plan); err != nil {
		return nil, err
	}
	if err := plan.Err(); err != nil || len(plan.downloads()) == 0 {
		return plan, err
	}
	if err := launch.FetchImage(ctx, s.Docker, plan.Variant.Image, s.Report); err != nil {
		return nil, err
	}
	// The image may rule the driver out; better to know before the weights come.
	if plan, err = s.replan(ctx, info, request, options); err != nil {
		return nil, err
	}
	if err := s.Planner.FetchWeights(ctx, plan.Weights, s.Report); err != nil {
		return nil, err
	}
	return s.replan(ctx, info, request, options)
}

func (s *Switcher) replan(ctx context.Context, info docker.Info, request launch.Request, options Options) (*Plan, error) {
	plan, err := s.plan(ctx, info, request, options)
	if err != nil {
		return nil, err
	}
	return plan, plan.Err()
}

// keep makes sure that the container which is there already serves.
func (s *Switcher) keep(ctx context.Context, plan *Plan, options Options) (Result, error) {
	plan.incumbents[0].before.Running = true
	result := Result{Outcome: plan.outcomeOfSettling()}
	if err := s.settle(ctx, plan.scene); err != nil {
		return result, err
	}
	c, err := s.inspect(ctx, plan.incumbents[0].ID)
	if err != nil {
		return result, err
	}
	if record, _ := s.State.Gate(c.ID); !record.Report.OK && !options.NoVerify {
		s.Report.Step("Running the gate")
		report, err := s.gate(ctx, c)
		if result.Checks = report.Checks; ctx.Err() == nil {
			s.recordGate(c, report)
		}
		if err != nil {
			return result, err
		}
	}
	result.Status = s.statusOfAnswering(c)
	return result, nil
}

func (sc scene) outcomeOfSettling() state.Outcome {
	if current, found := sc.current(); found && !current.Running {
		return state.Restarted
	}
	return state.Unchanged
}

// closeJournal completes the history entry of a switch whose process died.
func (s *Switcher) closeJournal(sc scene) {
	entry, found := s.State.Last(s.Slot, func(state.Switch) bool { return true })
	if !found || entry.Outcome != state.Unfinished {
		return
	}
	entry.Outcome = state.Interrupted
	if current, _ := sc.current(); current.Labels[trialLabel] == entry.Trial {
		entry.Outcome = state.Unverified
		if record, _ := s.State.Gate(current.ID); record.Report.OK {
			entry.Outcome = state.Verified
		}
	}
	s.saved("the history", s.State.SaveSwitch(entry))
}
