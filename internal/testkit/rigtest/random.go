package rigtest

import (
	"math/rand/v2"

	"club/internal/topology"
)

// Random is a valid rig of up to eight cards: mixed or matched, bridged in any
// pattern, on any host, and now and then as sparse as a pasted matrix.
func Random(r *rand.Rand) topology.Rig {
	rig := unbridged(pick(r, 0, 1, 2, 2, 2, 3, 4, 4, 5, 6, 8))
	rig.WSL2 = pick(r, nil, new(false), new(false), new(true))
	rig.VM = pick(r, nil, new(false), new(rig.InWSL2()), new(true))

	bridgeOdds, nvswitch := pick(r, 0, 0, 0.3, 0.6, 1), r.IntN(8) == 0
	for i := range rig.Pairs {
		pair := &rig.Pairs[i]
		pair.Path = pick(r, "", "PIX", "PXB", "PHB", "NODE", "SYS")
		pair.PeerAccess = pick(r, nil, new(false), new(true))
		switch {
		case nvswitch:
			pair.NVLinks, pair.NVSwitch, pair.PeerAccess = 12, true, new(true)
		case r.Float64() < bridgeOdds:
			pair.NVLinks = pick(r, 4, 4, 4, 2)
			pair.PeerAccess = pick(r, new(true), new(true), pair.PeerAccess)
		}
	}

	pasted, mixed := r.IntN(6) == 0, r.IntN(3) == 0
	for i := range rig.Cards {
		if pasted {
			rig.Cards[i] = topology.Card{Index: i}
		} else {
			vary(r, &rig.Cards[i], mixed)
		}
	}
	return rig
}

func vary(r *rand.Rand, card *topology.Card, mixed bool) {
	if mixed {
		switch r.IntN(4) {
		case 0:
			card.Name, card.Memory = "NVIDIA GeForce RTX 3060", 12*topology.GiB
		case 1:
			card.Name, card.ComputeCapability, card.Memory = "NVIDIA GeForce RTX 4090", "8.9", 24564*topology.MiB
		}
	}
	card.Used = pick(r, 0, 0, 1300*topology.MiB, 11*topology.GiB)
	card.PCIe.Width = pick(r, 16, 16, 8, 4)
	card.BAR1 = pick(r, 32*topology.GiB, 256*topology.MiB)
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
