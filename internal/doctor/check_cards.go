package doctor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"club/internal/launch"
	"club/internal/switcher"
	"club/internal/topology"
	"club/internal/verify"
)

const (
	// The built-in GPU variants' images are built for CUDA 13.
	oldestDriver = 580
	// Up to this much, other programs leave room for the usual utilization of 0.92.
	harmlessUse = 1 * topology.GiB
)

func (m Machine) hasCards() bool { return m.RigErr == nil && len(m.Rig.Cards) > 0 }

func (m Machine) driver() []Check {
	if m.RigErr != nil {
		return problem(verify.Fail, m.RigErr)
	}
	major, _, _ := strings.Cut(m.Rig.Driver, ".")
	checks := finding(verify.Pass, "driver %s (CUDA %s) sees %d of NVIDIA's cards",
		m.Rig.Driver, m.Rig.CUDA, len(m.Rig.Cards))
	if !m.hasCards() {
		checks = finding(verify.NotApplicable, "there is no NVIDIA card, so only the CPU variants run")
	} else if version, err := strconv.Atoi(major); err == nil && version < oldestDriver {
		checks = advice(verify.Warn, fmt.Sprintf("install driver %d or later, then reboot", oldestDriver),
			"driver %s is too old for the built-in vLLM images", m.Rig.Driver)
	}
	for _, note := range m.Rig.Notes {
		checks = append(checks, finding(verify.Warn, "%s", note)...)
	}
	return checks
}

func (m Machine) toolkit() []Check {
	switch {
	case !m.hasCards():
		return finding(verify.NotApplicable, "no card to hand to containers")
	case m.DockerErr != nil:
		return finding(verify.NotApplicable, "not checked without Docker")
	}
	if err := launch.GPURuntimeProblem(m.Docker, m.CDI); err != nil {
		return problem(verify.Fail, err)
	}
	if m.CDI || m.Docker.CDISpec.Preferred {
		return finding(verify.Pass, "Docker offers the cards through CDI")
	}
	return finding(verify.Pass, "Docker offers the cards through the NVIDIA runtime")
}

func (m Machine) links() []Check {
	if !m.hasCards() {
		return finding(verify.NotApplicable, "no card")
	}
	var checks []Check
	m.Rig.Notes = nil // they are the driver's
	for _, warning := range m.Rig.Warnings() {
		fault, next, _ := strings.Cut(warning, ": ")
		checks = append(checks, advice(verify.Warn, next, "%s", fault)...)
	}
	return orElse(checks, verify.Pass, "no fault in the cards' PCIe or NVLink connections")
}

func (m Machine) vram() []Check {
	if !m.hasCards() {
		return finding(verify.NotApplicable, "no card")
	}
	var checks []Check
	for _, card := range m.Rig.Cards {
		if !card.UnifiedMemory {
			checks = append(checks, m.otherProgramsOn(card)...)
		}
	}
	return orElse(checks, verify.Pass, "no other program is seen to hold more than %s of a card", harmlessUse)
}

func (m Machine) otherProgramsOn(card topology.Card) []Check {
	var own topology.Bytes
	var names []string
	for _, h := range card.Holders {
		if slices.Contains(m.OwnPIDs, h.PID) {
			own += h.Memory
		} else {
			names = append(names, fmt.Sprintf("%s (process %d, %s)", h.Name, h.PID, h.Memory))
		}
	}
	serves := slices.ContainsFunc(m.Slots, func(s switcher.Status) bool {
		return !s.Since.IsZero() && slices.Contains(s.Cards, card.ID())
	})
	switch {
	case card.Used-own <= harmlessUse:
		return nil
	case serves && own == 0:
		return finding(verify.NotApplicable,
			"this system hides how much of the %s in use on card %d is club's", card.Used, card.Index)
	case names == nil:
		names = []string{"this system hides which"}
	}
	return advice(verify.Warn, "stop them, or launch with a lower --set gpu-memory-utilization",
		"other programs hold %s of card %d: %s", card.Used-own, card.Index, strings.Join(names, ", "))
}
