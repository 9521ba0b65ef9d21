package switcher

import (
	"context"

	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/switcher/state"
)

// Recover finishes or undoes a switch that was cut off, and makes sure that
// the slot's variant, if it has one, runs and answers.
func (s *Switcher) Recover(ctx context.Context) (Result, error) {
	sc, lock, err := s.observeLocked(ctx, "recover")
	if err != nil {
		return Result{Outcome: state.Refused}, err
	}
	defer lock.release()
	s = s.reportingTo(lock)

	result := Result{Outcome: sc.outcomeOfSettling()}
	if sc.trial != nil {
		s.Report.Note("undoing the unfinished switch to %s", sc.trial.title())
		result.Outcome = state.RolledBack
		if _, judged := s.State.Gate(sc.trial.ID); !judged {
			result.Log = s.keepLog(ctx, *sc.trial)
		}
	} else if len(sc.incumbents) > 0 {
		sc.incumbents[0].before.Running = true
	}
	if err = s.settle(ctx, sc); err != nil {
		s.Report(progress.Failed{})
		result.Outcome = state.NotRestored
		err = remedy.Attach(err, "see why with: %s, or start afresh with: %s", s.Slot.Command("diagnose"), s.Slot.Command("up", "--restart"))
	}
	result.Status, _ = s.status(context.WithoutCancel(ctx), nil) // Docker may be what failed
	return result, err
}

// Down stops and removes everything in the slot, and returns the variants that
// it held. Compile caches stay.
func (s *Switcher) Down(ctx context.Context, options Options) ([]string, error) {
	sc, lock, err := s.observeLocked(ctx, "down")
	if err != nil {
		return nil, err
	}
	defer lock.release()

	removed := []string{}
	var strangers []incumbent
	for _, c := range sc.incumbents {
		if isStranger(c.Listing) {
			// Its adoption was never committed, so it is handed back.
			c.before.Running = false
			strangers = append(strangers, c)
			continue
		}
		if c.Running && options.Drain > 0 {
			s.awaitIdle(ctx, lock, c.server, options.Drain)
		}
		s.Report.Step("Stopping %s", c.title())
		if err := s.Docker.Stop(ctx, c.ID); err != nil {
			return removed, err
		}
		removed, sc.leftovers = append(removed, c.title()), append(sc.leftovers, c.server)
	}
	if sc.trial != nil {
		removed = append(removed, sc.trial.title())
	}
	sc.incumbents = strangers
	return removed, s.settle(ctx, sc)
}

func (s *Switcher) observeLocked(ctx context.Context, command string) (scene, *lock, error) {
	info, err := s.Docker.Info(ctx)
	if err != nil {
		return scene{}, nil, err
	}
	lock, err := acquire(ctx, info.ID, s.Slot, s.Slot.Command(command))
	if err != nil {
		return scene{}, nil, err
	}
	lock.disturb(ctx, command)
	sc, err := s.observe(ctx)
	if err != nil {
		lock.release()
		return scene{}, nil, err
	}
	s.closeJournal(sc)
	return sc, lock, nil
}
