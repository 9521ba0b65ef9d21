package switcher

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// commit gives the container that stays its name. Everything before that rename
// can be undone, and nothing after it can fail the switch.
type commit struct {
	kept                     server
	trialName, name, restart string
	residents                []resident
}

func (s commit) String() string {
	return fmt.Sprintf("keep %s, as the container %s", s.kept.title(), s.name)
}

// undo leaves a resident's name to restore, which has to look at it anyway.
func (commit) undo() []step { return nil }

func (s commit) run(ctx context.Context, op *operation) error {
	id := op.idOf(s.kept)
	if err := op.Docker.SetRestart(ctx, id, s.restart); err != nil {
		return err
	}
	if err := s.freeTheName(ctx, op); err != nil {
		return err
	}
	if err := op.Docker.Rename(ctx, id, s.name); err != nil {
		// Only the answer may have been lost.
		now, _ := op.Docker.Inspect(ctx, id)
		if now.Name != s.name {
			return err
		}
	}
	return nil
}

func (s commit) freeTheName(ctx context.Context, op *operation) error {
	i := slices.IndexFunc(s.residents, func(c resident) bool { return c.Name == s.name })
	if i < 0 {
		return nil
	}
	c, err := op.inspect(ctx, s.residents[i].ID)
	if err != nil || c.hasParkedName() {
		return err
	}
	return op.Docker.Rename(ctx, c.ID, strings.Replace(s.trialName, s.name+"-next-", s.name+"-previous-", 1))
}

type removeReplaced struct {
	containers []server
	// parked is the ID of the one that stays, unless it was stopped after all.
	parked string
	// spare is whether the trial goes too, unused.
	spare bool
}

func (removeReplaced) undo() []step { return nil }

func (s removeReplaced) String() string {
	var names, acts []string
	for _, c := range s.containers {
		if c.ID == s.parked {
			acts = append(acts, "leave "+c.title()+" parked")
		} else {
			names = append(names, c.title())
		}
	}
	if names != nil {
		acts = append(acts, "remove the old container of "+strings.Join(names, " and "))
	}
	if s.spare {
		acts = append(acts, "remove the spare container")
	}
	return strings.Join(acts, ", and ")
}

func (s removeReplaced) run(ctx context.Context, op *operation) error {
	if err := s.remove(ctx, op); err != nil {
		op.report.Warn("the old container is stopped but still there; %q removes it: %v",
			op.Slot.Command("recover"), err)
	}
	return nil
}

func (s removeReplaced) remove(ctx context.Context, op *operation) error {
	for _, c := range s.containers {
		if c.ID == s.parked {
			if now, err := op.inspect(ctx, c.ID); err == nil && now.Parked {
				continue
			}
		}
		if err := (remove{c}).run(ctx, op); err != nil {
			return err
		}
	}
	if !s.spare {
		return nil
	}
	return remove{op.trial}.run(ctx, op)
}
