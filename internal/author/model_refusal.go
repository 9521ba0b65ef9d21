package author

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/docker/go-units"

	"club/internal/host"
	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/topology"
	"club/internal/variant/settings"
)

// refusal says that the model does not fit even in the set-up that comes closest, and what would.
func (p *project) refusal(closest setUp) error {
	room := fmt.Sprintf("this machine's %s of memory on the CPU", p.hostMemory)
	if closest.cards() > 0 {
		card := closest.placement.Cards[0]
		room = fmt.Sprintf("%s of %s: %s", cardsText(closest.cards()), card.Memory, closest.report.Reason)
	}
	err := fmt.Errorf("%s has %s of weights, and will not fit %s", p.Model, host.FileSize(p.model.Bytes), room)

	ways := []string{p.askForLess(), p.smallerCopy(closest), p.moreCards(closest)}
	ways = slices.DeleteFunc(ways, func(way string) bool { return way == "" })
	ways = append(ways, "to try regardless, add: --allow "+string(launch.RuleFit))
	return remedy.Attach(err, "%s", strings.Join(ways, "\n"))
}

// askForLess is for a model that only the user's own choices keep from fitting.
func (p *project) askForLess() string {
	var choices []string
	for _, value := range p.asked.Values {
		if value.Outside && (strings.HasPrefix(value.Key, "args.") || value.Key == "gpus.cards") {
			choices = append(choices, fmt.Sprintf("%s (%s)", strings.TrimPrefix(value.Key, "args."), value.Origin))
		}
	}
	plain, planner := *p, *p.planner
	planner.Registry, planner.Settings = planner.Registry.Bare(), settings.Settings{}
	plain.planner, plain.Request = &planner, launch.Request{}
	best, err := plain.best()
	if err != nil || !best.fits() {
		return ""
	}
	return fmt.Sprintf("without your %s, it fits %s with a context of %d",
		strings.Join(choices, " and "), cardsText(best.cards()), best.report.Context)
}

// smallerCopy names the largest copy in the repository that fits, or else the size to look for.
func (p *project) smallerCopy(closest setUp) string {
	const step = 100 * units.MB
	lighter := *p
	steps := sort.Search(int(p.model.Bytes/step), func(i int) bool {
		lighter.model.Description = p.model.Scaled(int64(i+1) * step)
		return !lighter.withLongestContext(closest).reaches(modestContext)
	})
	most := int64(steps) * step
	for _, q := range slices.Backward(p.offered) {
		if q.Bytes <= most {
			copied := p.Model
			copied.Quantization = q.Label
			return fmt.Sprintf("its %s has %s, and fits: %s",
				q.Label, host.FileSize(q.Bytes), p.command(copied.String()))
		}
	}
	if most == 0 {
		return ""
	}
	return fmt.Sprintf("look for a model, or a quantized copy of this one (AWQ, GPTQ, GGUF), with up to %s of weights",
		host.FileSize(most))
}

func (p *project) moreCards(closest setUp) string {
	if closest.cards() == 0 {
		return "this machine has no cards; to plan for one that has, add: --rig nvlink, --rig pcie or --rig FILE"
	}
	const mostCards = 8
	card := closest.placement.Cards[0]
	for count := closest.cards() + 1; count <= mostCards; count++ {
		larger := closest
		larger.placement.Cards = slices.Repeat([]topology.Card{card}, count)
		if p.withBestKVType(larger).reaches(modestContext) {
			return fmt.Sprintf("it would fit %d such cards", count)
		}
	}
	return ""
}

// command is the order for another model.
func (p *project) command(model string) string {
	request := p.Request
	request.Model = model
	return request.Command(p.planner.Slot)
}
