package switcher

import (
	"slices"
	"time"

	"club/internal/topology"
)

// The phases of a switch, as the history names them.
const (
	phasePrepare  = "prepare"
	phaseCreate   = "create"
	phaseDrain    = "drain"
	phaseStop     = "stop"
	phasePark     = "park"
	phaseResume   = "resume"
	phaseBoot     = "boot"
	phaseGate     = "gate"
	phaseCommit   = "commit"
	phaseRollback = "rollback"
)

type phase struct {
	name  string
	steps []step
}

// interruptible is false where stopping halfway would gain nothing.
func (p phase) interruptible() bool { return p.name != phaseCreate && p.name != phaseCommit }

func (p *plan) replacePhases(options Options) (phases, fallback []phase) {
	leaving := []phase{{phaseCreate, p.creating()}, {phaseDrain, p.draining(options.Drain)}, p.clearing()}
	var gating []step
	if !options.NoVerify {
		gating = []step{gateTrial{p.trial}}
	}
	booting := []phase{{phaseBoot, []step{boot{p.trial}}}, {phaseGate, gating}}
	if !options.experiment {
		booting = append(booting, p.committing(p.trial))
	}
	if p.resumes == nil {
		return slices.Concat(leaving, booting), nil
	}

	parked := p.resumes.server
	resuming := []step{resume{parked}}
	if !p.passedGate && !options.NoVerify {
		resuming = append(resuming, gateResident{parked})
	}
	discarding := slices.Concat(resume{parked}.undo(), p.awaitingMemory(0, releaseTimeout))
	return append(leaving, phase{phaseResume, resuming}, p.committing(parked)),
		append([]phase{{phaseStop, discarding}}, booting...)
}

func (p *plan) creating() []step {
	first := create{trial: p.trial, launch: p.launch, slot: p.slot}
	if p.resumes != nil {
		first.resumes = p.resumes.ID
	}
	steps := []step{first}
	if p.slot.trial != nil {
		steps = append(steps, takeOver{*p.slot.trial, p.slot.residents})
	}
	for _, c := range p.slot.leftovers {
		steps = append(steps, remove{c})
	}
	return append(steps, p.evictions...)
}

func (p *plan) draining(limit time.Duration) (steps []step) {
	for _, c := range p.slot.residents {
		if c.Running && !c.Paused && c.before.Running && limit > 0 {
			steps = append(steps, drain{c.server, limit})
		}
	}
	return steps
}

// clearing frees the port and the cards.
func (p *plan) clearing() phase {
	clearing := phase{name: phaseStop}
	current, _ := p.slot.current()
	for _, c := range slices.Backward(p.slot.residents) { // as retireAll
		switch {
		case c.ID != current.ID:
			clearing.steps = append(clearing.steps, retire{resident: c})
		case p.parks == nil:
			clearing.steps = append(clearing.steps, retire{c, p.notParked})
		default:
			clearing.name, clearing.steps = phasePark, append(clearing.steps, p.parks)
		}
	}
	var held topology.Bytes
	if p.resumes != nil {
		held = p.resumes.onCard
	}
	clearing.steps = append(clearing.steps, p.awaitingMemory(held, p.memoryTimeout())...)
	return clearing
}

func (p *plan) awaitingMemory(held topology.Bytes, timeout time.Duration) []step {
	if len(p.launch.Cards) == 0 {
		return nil
	}
	return []step{awaitMemory{p.launch.Identity, held, timeout, p.sleepers}}
}

// committing keeps the trial, or the parked container that was resumed in its place.
func (p *plan) committing(kept server) phase {
	spec := p.launch.Spec
	steps := []step{commit{kept, p.trial.Name, spec.Name, spec.Restart, p.slot.residents}}
	removing := removeReplaced{containers: serversOf(p.slot.residents), spare: kept.Name != p.trial.Name}
	if p.parks != nil {
		current, _ := p.slot.current()
		removing.parked = current.ID
	}
	if len(removing.containers) > 0 || removing.spare {
		steps = append(steps, removing)
	}
	return phase{phaseCommit, steps}
}

// memoryTimeout is 0 if nothing stops, since no memory is then on its way back.
func (p *plan) memoryTimeout() time.Duration {
	isAlive := func(c resident) bool { return c.Running || c.Parked }
	if len(p.slot.obsolete())+len(p.evictions)+len(p.sleepers) > 0 || slices.ContainsFunc(p.slot.residents, isAlive) {
		return releaseTimeout
	}
	return 0
}
