package topology_test

import (
	"slices"
	"strings"
	"testing"

	"club/internal/remedy"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
	"club/internal/topology"
)

// mesh is a rig of identical cards, each pair of which is like the one given.
func mesh(count int, like topology.Pair) topology.Rig {
	rig := rigtest.CPU()
	for a := range count {
		card := rigtest.OneCard().Cards[0]
		card.Index, card.UUID = a, ""
		rig.Cards = append(rig.Cards, card)
		for b := a + 1; b < count; b++ {
			like.A, like.B = a, b
			rig.Pairs = append(rig.Pairs, like)
		}
	}
	return rig
}

func pcieMesh(count int) topology.Rig { return mesh(count, topology.Pair{Path: "PHB"}) }

type edit func(*topology.Rig)

func with(rig topology.Rig, edits ...edit) topology.Rig {
	for _, apply := range edits {
		apply(&rig)
	}
	return rig
}

func card(index int, change func(*topology.Card)) edit {
	return func(r *topology.Rig) { change(&r.Cards[index]) }
}

func pair(replacement topology.Pair) edit {
	return func(r *topology.Rig) {
		sameCards := func(p topology.Pair) bool { return p.A == replacement.A && p.B == replacement.B }
		r.Pairs[slices.IndexFunc(r.Pairs, sameCards)] = replacement
	}
}

func rtx3060(c *topology.Card) { c.Name, c.Memory = "NVIDIA GeForce RTX 3060", 12*topology.GiB }
func narrow(c *topology.Card)  { c.PCIe.Width = 4 }
func rtx4090(c *topology.Card) {
	c.Name, c.ComputeCapability, c.Memory = "NVIDIA GeForce RTX 4090", "8.9", 24564*topology.MiB
}

func place(t *testing.T, rig topology.Rig, need topology.Need) topology.Placement {
	t.Helper()
	return testkit.Must(topology.Place(rig, need))(t)
}

func indexes(cards []topology.Card) []int {
	var indexes []int
	for _, card := range cards {
		indexes = append(indexes, card.Index)
	}
	return indexes
}

func TestPlaceChoosesTheBestCards(t *testing.T) {
	type need = topology.Need
	crossed := rigtest.CrossedPairs()
	tests := map[string]struct {
		rig  topology.Rig
		need need
		want []int
	}{
		"the bridged pair":             {crossed, need{Count: 2}, []int{0, 2}},
		"the same pair with link pcie": {crossed, need{Count: 2, Link: topology.LinkPCIe}, []int{0, 2}},
		"the pair that is not busy":    {crossed, need{Count: 2, Busy: []string{crossed.Cards[2].ID()}}, []int{1, 3}},
		"the well seated bridge": {
			with(rigtest.CrossedPairs(), pair(topology.Pair{A: 0, B: 2, NVLinks: 2})), need{Count: 2}, []int{1, 3}},
		"matched models": {with(pcieMesh(3), card(0, rtx3060)), need{Count: 2}, []int{1, 2}},
		"matched chips when models differ": {
			with(pcieMesh(3), card(0, rtx4090), card(1, rtx3060)), need{Count: 2}, []int{1, 2}},
		"matched cards before a close path": {
			with(pcieMesh(3), card(1, rtx4090), pair(topology.Pair{A: 0, B: 1, Path: "PIX"})),
			need{Count: 2}, []int{0, 2}},
		"the closest path": {
			with(pcieMesh(3), pair(topology.Pair{A: 1, B: 2, Path: "PIX"})), need{Count: 2}, []int{1, 2},
		},
		"a known path":     {with(pcieMesh(3), pair(topology.Pair{A: 0, B: 1})), need{Count: 2}, []int{0, 2}},
		"the widest links": {with(pcieMesh(3), card(1, narrow)), need{Count: 2}, []int{0, 2}},
		"the larger pair":  {with(pcieMesh(4), card(0, rtx3060), card(1, rtx3060)), need{Count: 2}, []int{2, 3}},
		"for one card, memory before width": {
			with(pcieMesh(2), card(0, rtx3060), card(1, narrow)), need{Count: 1}, []int{1}},
		"for one card, the wider of two alike": {with(pcieMesh(2), card(0, narrow)), need{Count: 1}, []int{1}},
		"a 4090 counts as 24 GiB, and is newer": {
			with(pcieMesh(2), card(1, rtx4090)), need{Count: 1, MinMemory: 24 * topology.GiB}, []int{1}},
		"for p2p, the pair that is granted it": {
			with(pcieMesh(3), pair(topology.Pair{A: 1, B: 2, Path: "NODE", PeerAccess: new(true)})),
			need{Count: 2, Link: topology.LinkP2P}, []int{1, 2}},
		"the user's cards, in their order": {crossed, need{Count: 2, Cards: []string{"1", " 0"}}, []int{1, 0}},
		"the best of the user's cards":     {crossed, need{Count: 2, Cards: []string{"0", "1", "3"}}, []int{1, 3}},
		"all of them":                      {crossed, need{Count: 2, Cards: []string{"all"}}, []int{0, 2}},
		"UUIDs, prefixes and labels": {
			crossed, need{Count: 4, Cards: []string{crossed.Cards[3].UUID, "gpu-A2", "a1c0", "GPU0"}},
			[]int{3, 2, 1, 0}},
		"the close half of sixteen": {
			with(pcieMesh(16), func(r *topology.Rig) {
				for i, p := range r.Pairs {
					if p.A%2 == 1 && p.B%2 == 1 {
						r.Pairs[i].Path = "PXB"
					}
				}
			}), need{Count: 8}, []int{1, 3, 5, 7, 9, 11, 13, 15}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			testkit.Equal(t, test.want, indexes(place(t, test.rig, test.need).Cards))
		})
	}
}

func TestPlaceRefuses(t *testing.T) {
	type need = topology.Need
	crossed := rigtest.CrossedPairs()
	tests := []struct {
		rig          topology.Rig
		need         need
		want, remedy string
	}{
		{rigtest.CPU(), need{Count: 1}, "needs 1 card, this rig has none", "club list"},
		{with(rigtest.CPU(), func(r *topology.Rig) { r.Notes = []string{"100% held by vfio-pci"} }),
			need{Count: 2}, "needs 2 cards, this rig has none", "100% held by vfio-pci"},
		{rigtest.OneCard(), need{Count: 2}, "needs 2 cards, this rig has 1", "club list"},
		{with(pcieMesh(2), card(1, rtx3060)), need{Count: 2, MinMemory: 20 * topology.GiB},
			"needs 20 GiB a card, card 1 has 12 GiB", "club list"},
		{pcieMesh(3), need{Count: 2, Busy: []string{"0", "2"}},
			"needs 2 cards, another slot holds cards 0 and 2", "club down"},
		{rigtest.PCIePeer(), need{Count: 2, NVLink: true}, "needs NVLink, this rig has no bridge", "variant"},
		{rigtest.PCIePeer(), need{Count: 2, NVLink: true, Link: topology.LinkP2P},
			"needs NVLink, this rig has no bridge", "variant"},
		{rigtest.PCIe(), need{Count: 2, Link: topology.LinkNVLink},
			"needs NVLink, this rig has no bridge", "drop --link"},
		{crossed, need{Count: 2, NVLink: true, Cards: []string{"2", "3"}},
			"needs NVLink, cards 2 and 3 are not bridged", "club topology"},
		{crossed, need{Count: 4, NVLink: true}, "needs NVLink, cards 0 and 1 are not bridged", "club topology"},
		{rigtest.NVLink(), need{Count: 2, NVLink: true, Link: topology.LinkPCIe},
			"needs NVLink, which --link pcie turns off", "drop --link"},
		{rigtest.PCIe(), need{Count: 2, Link: topology.LinkP2P},
			"the driver denies peer access between cards 0 and 1", "drop --link"},
		{crossed, need{Count: 2, Cards: []string{"0"}}, "needs 2 cards, --gpus names 1", "--gpus"},
		{crossed, need{Count: 1, Cards: []string{"4"}},
			`unknown card "4": this rig has cards 0, 1, 2 and 3`, "club topology"},
		{rigtest.OneCard(), need{Count: 1, Cards: []string{""}},
			`unknown card "": this rig has card 0`, "club topology"},
		{with(rigtest.OneCard(), card(0, func(c *topology.Card) { c.UUID = "GPU-1f" })),
			need{Count: 1, Cards: []string{"1"}}, `unknown card "1": this rig has card 0`, "club topology"},
		{rigtest.PCIe(), need{Count: 1, Cards: []string{"GPU-a"}}, `"GPU-a" could mean cards 0 and 1`, "club topology"},
		{crossed, need{Count: 2, Cards: []string{"1", "GPU-a1"}}, "card 1 is named twice", "once"},
		{pcieMesh(32), need{Count: 16}, "too many ways to choose 16 of 32 cards", "--gpus"},
	}
	for _, test := range tests {
		t.Run(test.want, func(t *testing.T) {
			_, err := topology.Place(test.rig, test.need)
			if err == nil || err.Error() != test.want {
				t.Fatalf("got error %v", err)
			}
			if next := remedy.Of(err); !strings.Contains(next, test.remedy) {
				t.Errorf("remedy %q lacks %q", next, test.remedy)
			}
		})
	}
}

func BenchmarkPlaceEightOfSixteen(b *testing.B) {
	rig := pcieMesh(16)
	for b.Loop() {
		if _, err := topology.Place(rig, topology.Need{Count: 8}); err != nil {
			b.Fatal(err)
		}
	}
}
