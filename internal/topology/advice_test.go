package topology_test

import (
	"strings"
	"testing"

	"club/internal/testkit/rigtest"
	"club/internal/topology"
)

func smallBAR1(c *topology.Card) { c.BAR1 = 256 * topology.MiB }
func pasted(c *topology.Card)    { *c = topology.Card{Index: c.Index} }
func inVM(r *topology.Rig)       { r.VM = new(true) }

// expectLines wants one line for each fragment, holding it.
func expectLines(t *testing.T, got, fragments []string) {
	t.Helper()
	if len(got) != len(fragments) {
		t.Fatalf("got %q, want lines with %q", got, fragments)
	}
	for i, fragment := range fragments {
		if !strings.Contains(got[i], fragment) {
			t.Errorf("%q lacks %q", got[i], fragment)
		}
	}
}

func TestRigWarnings(t *testing.T) {
	halfBridge := pair(topology.Pair{A: 0, B: 1, NVLinks: 2})
	unified := func(c *topology.Card) { c.UnifiedMemory = true }
	turing := func(c *topology.Card) { c.Name = "NVIDIA TITAN RTX" }
	tests := map[string]struct {
		rig  topology.Rig
		want []string
	}{
		"healthy":                  {rigtest.CrossedPairs(), nil},
		"no cards":                 {rigtest.CPU(), nil},
		"half a bridge":            {with(rigtest.NVLink(), halfBridge), []string{"2 of 4 links up"}},
		"two links are all it has": {with(rigtest.NVLink(), halfBridge, card(0, turing), card(1, turing)), nil},
		"two links on unknown cards": {
			with(rigtest.NVLink(), halfBridge, card(0, pasted), card(1, pasted)), []string{"RTX 3090s show NV4"},
		},
		"bridge without peer access": {
			mesh(2, topology.Pair{NVLinks: 4, PeerAccess: new(false)}), []string{"denies peer access"},
		},
		"small BAR1 with peer access": {
			with(rigtest.PCIePeer(), card(1, smallBAR1)), []string{"card 1 has a BAR1 of 256 MiB"},
		},
		"small BAR1 with a bridge":   {with(rigtest.NVLink(), card(1, smallBAR1)), nil},
		"small BAR1 without a peer":  {with(rigtest.PCIe(), card(1, smallBAR1)), nil},
		"mixed models":               {with(rigtest.PCIe(), card(1, rtx3060)), []string{"RTX 3060, 12 GiB) differ"}},
		"mixed chips":                {with(rigtest.PCIe(), card(1, rtx4090)), []string{"differ", "8.6 and 8.9"}},
		"narrow link":                {with(rigtest.PCIe(), card(1, narrow)), []string{"card 1 has a PCIe x4 link"}},
		"unified memory has no link": {with(rigtest.OneCard(), card(0, narrow), card(0, unified)), nil},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { expectLines(t, test.rig.Warnings(), test.want) })
	}
}

func TestPlacementWarningsAndHints(t *testing.T) {
	type need = topology.Need
	two, p2p := need{Count: 2}, need{Count: 2, Link: topology.LinkP2P}
	far := pair(topology.Pair{A: 0, B: 1, Path: "NODE", PeerAccess: new(true)})
	withheld := func(r *topology.Rig) { r.Notes = []string{"vfio-pci"} }
	large := need{Count: 1, MinMemory: 23*topology.GiB + 600*topology.MiB}
	unconfirmed := []string{"only a boot confirms"}
	tests := map[string]struct {
		rig             topology.Rig
		need            need
		warnings, hints []string
	}{
		"a grant is suggested":    {rigtest.PCIePeer(), two, nil, []string{"--link p2p"}},
		"not without a grant":     {rigtest.PCIe(), two, nil, nil},
		"not in a VM":             {with(rigtest.PCIePeer(), inVM), two, nil, nil},
		"not across host bridges": {with(rigtest.PCIePeer(), far), two, nil, nil},
		"not with a small BAR1":   {with(rigtest.PCIePeer(), card(0, smallBAR1)), two, nil, nil},
		"not against the user":    {rigtest.PCIePeer(), need{Count: 2, Link: topology.LinkPCIe}, nil, nil},
		"p2p against the odds": {
			with(rigtest.PCIePeer(), inVM, far, card(0, smallBAR1)), p2p,
			[]string{"BAR1", "NODE", "virtual machine"}, unconfirmed,
		},
		"p2p with an unknown grant": {pcieMesh(2), p2p, []string{"unknown whether"}, unconfirmed},
		"p2p on a bridge":           {rigtest.NVLink(), p2p, nil, []string{"not needed"}},
		"an unused bridge": {
			rigtest.NVLink(), need{Count: 2, Link: topology.LinkPCIe}, nil, []string{"unused"},
		},
		"a narrow link in use":       {with(rigtest.PCIe(), card(0, narrow)), two, []string{"x4"}, nil},
		"a narrow link and a bridge": {with(rigtest.NVLink(), card(0, narrow)), two, nil, nil},
		"only the chosen cards":      {with(pcieMesh(3), card(2, rtx4090), card(2, narrow)), two, nil, nil},
		"unknown memory": {with(rigtest.OneCard(), card(0, pasted)), large,
			[]string{"card 0 is unknown; this variant needs 23.6 GiB"}, nil},
		"the CPU beside a withheld card": {with(rigtest.CPU(), withheld), need{}, []string{"vfio-pci"}, nil},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			placement := place(t, test.rig, test.need)
			expectLines(t, placement.Warnings, test.warnings)
			expectLines(t, placement.Hints, test.hints)
		})
	}
}
