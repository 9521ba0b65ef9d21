package topology_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"club/internal/remedy"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
	"club/internal/topology"
)

func TestTheLinkDecidesTheSettings(t *testing.T) {
	const auto, nvlink, p2p, pcie = topology.LinkAuto, topology.LinkNVLink, topology.LinkP2P, topology.LinkPCIe
	nvswitch := mesh(8, topology.Pair{NVLinks: 12, NVSwitch: true, PeerAccess: new(true)})
	bridgedWSL2 := rigtest.NVLink()
	bridgedWSL2.WSL2 = new(true)
	tests := map[string]struct {
		rig   topology.Rig
		count int
		mode  topology.LinkMode
		want  string
	}{
		"CPU variant":             {rigtest.WSL2(), 0, nvlink, "none = unused segments= cap=0"},
		"one card":                {rigtest.OneCard(), 1, auto, "single = unused segments=True cap=0"},
		"one card ignores a link": {rigtest.PCIe(), 1, nvlink, "single = unused segments=True cap=0"},
		"bridge":                  {rigtest.NVLink(), 2, auto, "nvlink NCCL_P2P_LEVEL=NVL on segments= cap=0"},
		"bridge beats p2p":        {rigtest.NVLink(), 2, p2p, "nvlink NCCL_P2P_LEVEL=NVL on segments= cap=0"},
		"bridge turned off":       {rigtest.NVLink(), 2, pcie, "pcie NCCL_P2P_DISABLE=1 off segments=True cap=0"},
		"bridge without peer access": {mesh(2, topology.Pair{NVLinks: 4, PeerAccess: new(false)}), 2, auto,
			"nvlink NCCL_P2P_LEVEL=NVL engine-disables segments= cap=0"},
		"bridge with unknown peer access": {mesh(2, topology.Pair{NVLinks: 4}), 2, auto,
			"nvlink NCCL_P2P_LEVEL=NVL engine-decides segments= cap=0"},
		"bridge on WSL2": {bridgedWSL2, 2, auto,
			"nvlink NCCL_P2P_LEVEL=NVL engine-decides segments=False cap=0.94"},
		"NVSwitch":            {nvswitch, 8, auto, "nvlink NCCL_P2P_LEVEL=NVL on segments= cap=0"},
		"NVSwitch, odd count": {nvswitch, 3, auto, "nvlink NCCL_P2P_LEVEL=NVL engine-disables segments= cap=0"},
		"crossed pairs": {
			rigtest.CrossedPairs(), 4, auto, "partial-nvlink NCCL_P2P_LEVEL=NVL engine-disables segments= cap=0",
		},
		"PCIe":                  {rigtest.PCIe(), 2, "", "pcie NCCL_P2P_DISABLE=1 off segments=True cap=0"},
		"a grant is not enough": {rigtest.PCIePeer(), 2, auto, "pcie NCCL_P2P_DISABLE=1 off segments=True cap=0"},
		"p2p":                   {rigtest.PCIePeer(), 2, p2p, "p2p NCCL_P2P_LEVEL=PHB on segments= cap=0"},
		"p2p on four":           {pcieMesh(4), 4, p2p, "p2p NCCL_P2P_LEVEL=PHB engine-disables segments= cap=0"},
		"WSL2":                  {rigtest.WSL2(), 2, auto, "pcie NCCL_P2P_DISABLE=1 off segments=False cap=0.94"},
		"WSL2, one card":        {rigtest.WSL2(), 1, auto, "single = unused segments=False cap=0.94"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			p := place(t, test.rig, topology.Need{Count: test.count, Link: test.mode})
			got := fmt.Sprintf("%s %s=%s %s segments=%s cap=%v",
				p.Link, p.NCCL.Name, p.NCCL.Value, p.AllReduce.Mode, p.Allocator.ExpandableSegments, p.MaxUtilization)
			if got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestPlacementsOnRandomRigs(t *testing.T) {
	r := rand.New(rand.NewPCG(3090, 2))
	modes := []topology.LinkMode{
		topology.LinkAuto, topology.LinkAuto, topology.LinkNVLink, topology.LinkP2P, topology.LinkPCIe,
	}
	seen := make(map[topology.Link]bool)
	for round := range 3000 {
		rig := rigtest.Random(r)
		need := topology.Need{
			Count:     r.IntN(5),
			MinMemory: topology.Bytes(r.IntN(2)) * 20 * topology.GiB,
			NVLink:    r.IntN(5) == 0,
			Link:      modes[r.IntN(len(modes))],
		}
		p, err := topology.Place(rig, need)
		if err != nil {
			if len(err.Error()) > 60 || remedy.Of(err) == "" {
				t.Fatalf("round %d: refusal %q is long or has no remedy", round, err)
			}
			continue
		}
		seen[p.Link] = true
		if broken := brokenRules(rig, need, p); len(broken) > 0 {
			t.Fatalf("round %d: %s\nneed %+v\nplacement %+v", round, strings.Join(broken, "; "), need, p)
		}
		for i := range rig.Cards {
			rig.Cards[i].Used = topology.Bytes(r.IntN(12)) * topology.GiB
		}
		if diff := cmp.Diff(indexes(p.Cards), indexes(place(t, rig, need).Cards)); diff != "" {
			t.Fatalf("round %d: the choice moved with memory use:\n%s", round, diff)
		}
	}
	if len(seen) != 6 {
		t.Errorf("the rigs reached only the links %v", seen)
	}
}

func brokenRules(rig topology.Rig, need topology.Need, p topology.Placement) []string {
	mayReduce := p.AllReduce.Mode != topology.AllReduceOff && p.AllReduce.Mode != topology.AllReduceUnused
	needsNVLink := need.Count > 1 && (need.NVLink || need.Link == topology.LinkNVLink)
	onWSL2, distinct := need.Count > 0 && rig.InWSL2(), slices.Compact(slices.Sorted(slices.Values(indexes(p.Cards))))
	tooSmall := func(c topology.Card) bool { return c.Memory > 0 && c.Memory < need.MinMemory }
	reasons := []string{p.NCCL.Reason, p.AllReduce.Reason, p.Allocator.Reason}
	var broken []string
	for rule, isBroken := range map[string]bool{
		"custom all-reduce with expandable segments": mayReduce && p.Allocator.ExpandableSegments == "True",
		"custom all-reduce with peer access off":     mayReduce && p.NCCL.Name == "NCCL_P2P_DISABLE",
		"p2p chosen unasked":                         p.Link == topology.LinkKindP2P && need.Link != topology.LinkP2P,
		"NVLink required but not used":               needsNVLink && p.Link != topology.LinkKindNVLink,
		"expandable segments on WSL2":                onWSL2 && p.Allocator.ExpandableSegments != "False",
		"wrong number of distinct cards":             len(distinct) != need.Count,
		"a card too small":                           slices.ContainsFunc(p.Cards, tooSmall),
		"a setting without a reason":                 slices.Contains(reasons, ""),
	} {
		if isBroken {
			broken = append(broken, rule)
		}
	}
	return broken
}

func TestParseLinkMode(t *testing.T) {
	for text, want := range map[string]topology.LinkMode{
		"": topology.LinkAuto, "auto": topology.LinkAuto,
		"NVLink": topology.LinkNVLink, "force_on": topology.LinkNVLink,
		"p2p": topology.LinkP2P, "pcie_p2p": topology.LinkP2P,
		"pcie": topology.LinkPCIe, "force-off": topology.LinkPCIe,
	} {
		if got, err := topology.ParseLinkMode(text); got != want || err != nil {
			t.Errorf("ParseLinkMode(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
	_, err := topology.ParseLinkMode("nvlnk")
	testkit.ErrorContains(t, err, `did you mean "nvlink"`)
}
