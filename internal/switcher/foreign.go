package switcher

import (
	"fmt"
	"slices"
	"strings"

	"club/internal/docker"
	"club/internal/remedy"
)

// club3090Prefixes start the names of the containers that club-3090's scripts make.
var club3090Prefixes = []string{"vllm-qwen36-", "llama-cpp-qwen36-"}

func looksLikeClub3090(c docker.Listing) bool {
	startsName := func(prefix string) bool { return strings.HasPrefix(c.Name, prefix) }
	return isForeign(c) && slices.ContainsFunc(club3090Prefixes, startsName)
}

// isAdoptable reports whether --adopt would replace a container.
func isAdoptable(c docker.Listing, wantedName string) bool {
	return isForeign(c) && c.Name == wantedName || c.Running && looksLikeClub3090(c)
}

// adopting returns the slot with other tools' containers among its residents.
func (slot slotContents) adopting(containers []server) slotContents {
	slot.residents = slices.Clone(slot.residents)
	for _, c := range containers {
		slot.residents = append(slot.residents, asResident(c))
	}
	return slot
}

// checkName deals with containers that are not the slot's but stand in its way.
// Ownership goes by label, never by name: they are replaced only when adopted.
func (p *plan) checkName(f facts) {
	for _, c := range f.adoptable {
		if c.AutoRemove {
			err := fmt.Errorf("%s is deleted when it stops, so club could not bring it back", c.Name)
			p.Refuse(remedy.Attach(err, "stop it yourself with: docker stop %s", c.Name))
		}
	}
	for _, c := range p.slot.machine {
		hasOurName := c.Name == p.launch.Spec.Name
		switch {
		case p.slot.isLeaving(c.ID):
		case hasOurName && !isForeign(c):
			err := fmt.Errorf("the container name %s is taken by the slot %s", c.Name, slotOf(c))
			p.Refuse(remedy.Attach(err, "stop that one with: %s", slotOf(c).Command("down")))
		case hasOurName:
			err := fmt.Errorf("a container named %s exists, made by %s", c.Name, maker(c))
			p.Refuse(remedy.Attach(err, "to replace it, and get it back if the new one fails: %s --adopt",
				p.launch.Request.Command(p.slot.name)))
		case c.Running && looksLikeClub3090(c) && len(p.launch.Cards) > 0:
			p.Warn("%s runs, made by %s; --adopt would replace it", c.Name, maker(c))
		}
	}
}

func maker(c docker.Listing) string {
	who := "another tool"
	if looksLikeClub3090(c) {
		who = "club-3090 or another tool"
	}
	if project := c.Project(); project != "" {
		who += " (Compose project " + project + ")"
	}
	return who
}
