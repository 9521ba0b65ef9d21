package launch

import (
	"slices"
	"strings"
)

// pinnedCPUs lists the cores of the cards' NUMA nodes, if the variant asks for that.
func (l *Launch) pinnedCPUs() string {
	if !l.Variant.GPUs.PinCPUs {
		return ""
	}
	var cores []string
	for _, card := range l.Placement.Cards {
		if !slices.Contains(cores, card.CPUAffinity) {
			cores = append(cores, card.CPUAffinity)
		}
	}
	_, chosen := l.Variant.Compose["cpuset"]
	switch {
	case chosen:
		l.Warn("your cpuset is used in place of --pin-cpus")
		return ""
	case cores == nil || slices.Contains(cores, ""):
		l.Warn("--pin-cpus does nothing here: the cores nearest to the cards are not known")
		return ""
	case len(cores) > 1:
		l.Warn("the cards are on different NUMA nodes, so --pin-cpus keeps the engine on all of those")
	}
	return strings.Join(cores, ",")
}
