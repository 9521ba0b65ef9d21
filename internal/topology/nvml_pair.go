package topology

import (
	"slices"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

// nvlinks counts a card's active links by where they lead.
type nvlinks struct {
	toCard   map[int]int
	toSwitch int
	// untraced links are up, but the driver does not say what is at the far end.
	untraced int
}

func (q *query) nvlinks(g gpu, all []gpu) nvlinks {
	links := nvlinks{toCard: make(map[int]int)}
	for link := range nvml.NVLINK_MAX_LINKS {
		if !q.linkIsUp(g, link) {
			continue
		}
		remote, code := g.device.GetNvLinkRemotePciInfo(link)
		traced := q.answered(code, g)
		peer := slices.IndexFunc(all, func(other gpu) bool { return other.BusID == busID(remote) })
		kind := q.remoteKind(g, link)
		switch {
		case kind == nvml.NVLINK_DEVICE_TYPE_SWITCH:
			links.toSwitch++
		case traced && peer >= 0:
			links.toCard[all[peer].Index]++
		case traced && kind != nvml.NVLINK_DEVICE_TYPE_UNKNOWN:
			// It leads to a CPU, or to a card that this container was not given.
		default:
			links.untraced++
		}
	}
	return links
}

// linkIsUp fails the query on an unexpected answer, since taking that for "no"
// would quietly serve over PCIe.
func (q *query) linkIsUp(g gpu, link int) bool {
	state, code := g.device.GetNvLinkState(link)
	if code == nvml.ERROR_NOT_SUPPORTED || code == nvml.ERROR_INVALID_ARGUMENT {
		return false
	}
	return q.require(code, "read NVLink %d of card %d", link, g.Index) && state == nvml.FEATURE_ENABLED
}

func (q *query) remoteKind(g gpu, link int) nvml.IntNvLinkDeviceType {
	if q.has("nvmlDeviceGetNvLinkRemoteDeviceType") {
		if kind, code := g.device.GetNvLinkRemoteDeviceType(link); q.answered(code, g) {
			return kind
		}
	}
	return nvml.NVLINK_DEVICE_TYPE_UNKNOWN
}

func (q *query) pair(a, b gpu) Pair {
	pair := Pair{A: a.Index, B: b.Index, Path: q.path(a, b), PeerAccess: q.mutual(a, b, nvml.P2P_CAPS_INDEX_READ)}
	direct := min(a.links.toCard[b.Index], b.links.toCard[a.Index])
	switched := min(a.links.toSwitch, b.links.toSwitch)
	untraced := min(a.links.untraced, b.links.untraced)
	switch {
	case direct > 0:
		pair.NVLinks = direct
	case switched > 0:
		pair.NVLinks, pair.NVSwitch = switched, true
	case untraced > 0 && isTrue(q.mutual(a, b, nvml.P2P_CAPS_INDEX_NVLINK)):
		pair.NVLinks = untraced
	}
	return pair
}

func (q *query) path(a, b gpu) string {
	level, code := a.device.GetTopologyCommonAncestor(b.device)
	if !q.answered(code, a) {
		return ""
	}
	return map[nvml.GpuTopologyLevel]string{
		nvml.TOPOLOGY_INTERNAL:   "PIX",
		nvml.TOPOLOGY_SINGLE:     "PIX",
		nvml.TOPOLOGY_MULTIPLE:   "PXB",
		nvml.TOPOLOGY_HOSTBRIDGE: "PHB",
		nvml.TOPOLOGY_NODE:       "NODE",
		nvml.TOPOLOGY_SYSTEM:     "SYS",
	}[level]
}

// mutual asks whether a peer capability holds in both directions.
func (q *query) mutual(a, b gpu, capability nvml.GpuP2PCapsIndex) *bool {
	ask := func(from, to gpu) *bool {
		status, code := from.device.GetP2PStatus(to.device, capability)
		if !q.answered(code, from) || status == nvml.P2P_STATUS_UNKNOWN {
			return nil
		}
		return new(status == nvml.P2P_STATUS_OK)
	}
	return both(ask(a, b), ask(b, a))
}

// untracedLinks tells of links that are up and yet count for no pair.
func untracedLinks(gpus []gpu, pairs []Pair) []string {
	var notes warnings
	for _, g := range gpus {
		bridged := slices.ContainsFunc(pairs, func(p Pair) bool { return p.bridged() && p.joins(g.Index) })
		if g.links.untraced > 0 && !bridged && len(gpus) > 1 {
			notes.add("card %d has %d NVLink links up, but the driver does not say where they lead, "+
				"so they are not used", g.Index, g.links.untraced)
		}
	}
	return notes
}
