package topology

import (
	"fmt"
	"slices"
	"strings"

	"club/internal/remedy"
)

// LinkMode is the link that the user asks for. The zero value is LinkAuto.
type LinkMode string

// The values of --link.
const (
	LinkAuto   LinkMode = "auto"
	LinkNVLink LinkMode = "nvlink"
	LinkP2P    LinkMode = "p2p"
	LinkPCIe   LinkMode = "pcie"
)

// ParseLinkMode reads a value of --link or NVLINK_MODE.
func ParseLinkMode(text string) (LinkMode, error) {
	switch strings.ReplaceAll(strings.ToLower(strings.TrimSpace(text)), "-", "_") {
	case "", "auto":
		return LinkAuto, nil
	case "nvlink", "force_on":
		return LinkNVLink, nil
	case "p2p", "pcie_p2p":
		return LinkP2P, nil
	case "pcie", "force_off":
		return LinkPCIe, nil
	}
	known := []string{"auto", "nvlink", "p2p", "pcie", "force_on", "force_off", "pcie_p2p"}
	err := fmt.Errorf("unknown link %q%s", text, remedy.DidYouMean(text, known))
	return "", remedy.Attach(err, "use auto, nvlink, p2p or pcie")
}

// Link is how the chosen cards will talk to each other.
type Link string

// The kinds of Link.
const (
	LinkKindNone          Link = "none"
	LinkKindSingle        Link = "single"
	LinkKindNVLink        Link = "nvlink"
	LinkKindPartialNVLink Link = "partial-nvlink"
	LinkKindP2P           Link = "p2p"
	LinkKindPCIe          Link = "pcie"
)

// linkOf judges the pairs among the chosen cards, and no others.
func linkOf(pairs []Pair, mode LinkMode) Link {
	switch {
	case len(pairs) == 0:
		return LinkKindSingle
	case mode == LinkPCIe:
		return LinkKindPCIe
	case every(pairs, Pair.bridged):
		return LinkKindNVLink
	case mode == LinkP2P:
		return LinkKindP2P
	case slices.ContainsFunc(pairs, Pair.bridged):
		return LinkKindPartialNVLink
	default:
		return LinkKindPCIe
	}
}

func (p Pair) bridged() bool { return p.NVLinks > 0 }
func (p Pair) granted() bool { return isTrue(p.PeerAccess) }
func (p Pair) denied() bool  { return isFalse(p.PeerAccess) }

// far reports whether PCIe traffic between the cards leaves their host bridge.
func (p Pair) far() bool { return p.Path == "NODE" || p.Path == "SYS" }

func (p Pair) joins(index int) bool { return p.A == index || p.B == index }

func (p Pair) label() string { return fmt.Sprintf("cards %d and %d", p.A, p.B) }

// pathDistance orders PCIe routes from 1, the closest. It is 0 for any other word.
func pathDistance(path string) int {
	return 1 + slices.Index([]string{"PIX", "PXB", "PHB", "NODE", "SYS"}, path)
}

func every(pairs []Pair, test func(Pair) bool) bool {
	return !slices.ContainsFunc(pairs, func(p Pair) bool { return !test(p) })
}
