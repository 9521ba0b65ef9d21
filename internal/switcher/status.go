package switcher

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"club/internal/launch"
	"club/internal/topology"
	"club/internal/variant"
)

// State is what a slot is doing.
type State string

// Serving is given only to a container that has passed the gate, has answered
// since it last started, and is up now.
const (
	Serving    State = "serving"
	Unverified State = "unverified"
	Starting   State = "starting"
	Failed     State = "failed"
	Stopped    State = "stopped"
)

// Status describes a slot.
type Status struct {
	Variant   string      `json:"variant"`
	State     State       `json:"state"`
	URL       string      `json:"url"`
	Container string      `json:"container"`
	Slot      launch.Slot `json:"slot"`

	Model string       `json:"model,omitempty"`
	Task  variant.Task `json:"task,omitempty"`
	// NeedsKey is whether clients must send the API key.
	NeedsKey bool          `json:"needs_key,omitempty"`
	Since    time.Time     `json:"since,omitzero"`
	Cards    []string      `json:"cards,omitempty"`
	Link     topology.Link `json:"link,omitempty"`
	// Restarted is whether it runs since a start that was not club's, and GateOwed whether the gate has yet to see it.
	Restarted bool `json:"restarted,omitempty"`
	GateOwed  bool `json:"gate_owed,omitempty"`
	// Pool is the KV cache in tokens as the engine logged it, beside what was predicted.
	Pool          int `json:"pool_tokens,omitempty"`
	PredictedPool int `json:"predicted_pool_tokens,omitempty"`
	// Command launches it again, overrides and all.
	Command string `json:"command,omitempty"`
	// Detail says why the state is what it is, and Next what to do about it.
	Detail string `json:"detail,omitempty"`
	Next   string `json:"next,omitempty"`
	// Switch is the command that is working on the slot just now.
	Switch *Holder  `json:"switch,omitempty"`
	Parked []Parked `json:"parked,omitzero"`
}

// proofTimeout bounds the completion that status asks of a restarted engine.
const proofTimeout = 10 * time.Second

// Status looks at the slot. It needs neither the lock nor the cards.
func (s *Switcher) Status(ctx context.Context) (Status, error) {
	holder, err := s.holder(ctx)
	if err != nil {
		return Status{}, err
	}
	return s.status(ctx, holder)
}

// holder returns the command that works on the slot, or nil. One that does not
// answer may be working on any slot.
func (s *Switcher) holder(ctx context.Context) (*Holder, error) {
	info, err := s.Docker.Info(ctx)
	if err != nil {
		return nil, err
	}
	if holder, held := currentHolder(ctx, info.ID); held && (holder.Slot == s.Slot || holder.Slot == "") {
		return &holder, nil
	}
	return nil, nil
}

func (s *Switcher) status(ctx context.Context, holder *Holder) (Status, error) {
	slot, err := s.readSlot(ctx)
	if err != nil {
		return Status{State: Failed, Slot: s.Slot, Detail: err.Error()}, err
	}
	status := s.statusIn(ctx, slot, holder)
	if current, _ := slot.current(); current.Name == status.Container {
		status.Pool, _ = s.pool(ctx, current.server)
	}
	return status, nil
}

func (s *Switcher) statusIn(ctx context.Context, slot slotContents, holder *Holder) Status {
	status := Status{State: Stopped, Slot: s.Slot, Next: s.Slot.Command("up")}
	current, found := slot.current()
	switch {
	case slot.trial != nil && !current.Running:
		status = s.statusOfTrial(ctx, *slot.trial, holder != nil)
	case found:
		status = s.statusOf(ctx, current.server)
	}
	status.Switch, status.Parked = holder, s.describeParked(slot)
	switch {
	case holder != nil:
		status.Next = ""
		answers := status.State == Serving || status.State == Unverified
		if !answers && holder.Step != commandDown && holder.Step != commandSuspend {
			status.State, status.Detail = Starting, ""
		}
	case len(slot.obsolete()) > 0:
		status.Next = s.Slot.Command("recover")
		status.Detail = cmp.Or(status.Detail, "a switch was cut off, and left a container behind")
		if last, _ := s.State.Newest(s.Slot); last.Experiment && slot.trial != nil && found {
			status.Detail = "it is a trial of a tune or a sweep that was cut off, before the original was back"
		}
	}
	return status
}

func (s *Switcher) statusOfTrial(ctx context.Context, c server, inProgress bool) Status {
	record, judged := s.State.Gate(c.ID)
	switch {
	case inProgress:
		return s.describe(c, Starting, "")
	case judged && !record.Report.OK:
		return s.describe(c, Failed, "the switch to it failed, and the previous variant is not back")
	case c.Running && !healthy(ctx, c.url()):
		return s.describe(c, Starting, "the switch to it was cut off, so it will never be verified")
	case c.Running:
		return s.describe(c, Unverified, "the switch to it was cut off")
	}
	return s.describe(c, Failed, "the switch to it did not finish, and nothing runs")
}

func (s *Switcher) statusOf(ctx context.Context, c server) Status {
	record, _ := s.State.Gate(c.ID)
	proven := record.Proven.Equal(c.Started)
	failed := func(detail string) Status { return s.describe(c, Failed, detail).next(s.Slot.Command("diagnose")) }
	parking, _ := s.State.Parking(c.ID, c.Started)
	switch {
	case c.Parked:
		return s.describe(c, Stopped, "it is parked").next(s.Slot.Command("up"))
	case c.Running && parking.Away:
		return s.describe(c, Stopped, "parking or resuming it was cut off").next(s.Slot.Command("recover"))
	case c.Restarting:
		return failed(fmt.Sprintf("it exited with code %d, and Docker is restarting it", c.ExitCode))
	case !c.Running && (c.OOMKilled || c.ExitCode != 0 && !c.wasKilled()):
		return failed(fmt.Sprintf("it exited with code %d", c.ExitCode))
	case !c.Running:
		return s.describe(c, Stopped, "its container was stopped").next(s.Slot.Command("up"))
	case !healthy(ctx, c.url()):
		if !s.isBooting(c) {
			return failed("it runs, but does not answer")
		}
		return s.describe(c, Starting, "it is booting")
	case c.isAsleep(ctx):
		return s.describe(c, Failed, errAsleep.Error()).next(s.Slot.Command("up"))
	case record.Report.OK && !proven:
		ctx, cancel := context.WithTimeout(ctx, proofTimeout)
		defer cancel()
		if err := s.prove(ctx, c); err != nil {
			detail := "it has restarted, and has not answered well since: " + err.Error()
			return s.describe(c, Unverified, detail).next(s.Slot.Command("verify"))
		}
	}
	return s.statusOfAnswering(c)
}

// wasKilled reports whether a signal from outside has ended it.
func (c server) wasKilled() bool {
	const bySIGKILL, bySIGTERM = 137, 143
	return !c.Running && !c.OOMKilled && (c.ExitCode == bySIGKILL || c.ExitCode == bySIGTERM)
}

// statusOfAnswering describes a container that is known to be up.
func (s *Switcher) statusOfAnswering(c server) Status {
	record, judged := s.State.Gate(c.ID)
	if !judged {
		return s.describe(c, Unverified, "it has not been through the gate").next(s.Slot.Command("verify"))
	}
	status := s.describe(c, Serving, "")
	status.GateOwed = !record.Covers.Equal(c.Started)
	status.Restarted = status.GateOwed || record.Restarted
	switch {
	case !record.Report.OK:
		status.State, status.Detail = Failed, GateError(record.Report).Error()
		status.Next = s.Slot.Command("up", "--restart")
	case status.GateOwed:
		status.Detail = "it has restarted, and answers, but has not been through the gate since"
		status.Next = s.Slot.Command("verify")
	}
	return status
}

func (s *Switcher) describe(c server, state State, detail string) Status {
	status := Status{
		Variant: c.title(), State: state, URL: c.url(), Container: c.Name, Slot: s.Slot, Detail: detail,
		NeedsKey: c.apiKey() != "",
		Cards:    c.identity.Cards, Link: c.identity.Link, PredictedPool: c.identity.PredictedPool,
	}
	if c.Running {
		status.Since = c.Started
	}
	if names := c.identity.Variant.ServedNames; len(names) > 0 {
		status.Model, status.Command = names[0], c.identity.Request.Command(s.Slot)
		status.Task = c.engine().TaskOf(c.identity.Variant)
	}
	return status
}

func (status Status) next(command string) Status {
	status.Next = command
	return status
}
