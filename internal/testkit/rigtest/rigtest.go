// Package rigtest builds rigs for tests. Unless a rig is random, its cards are
// idle 24 GiB RTX 3090s with UUIDs.
package rigtest

import (
	"fmt"
	"math/rand/v2"

	"club/internal/topology"
)

// CPU is a machine without cards.
func CPU() topology.Rig {
	return topology.Rig{
		Format: topology.Format,
		VM:     new(false),
		WSL2:   new(false),
		Cards:  []topology.Card{},
		Pairs:  []topology.Pair{},
	}
}

// OneCard has one card.
func OneCard() topology.Rig { return unbridged(1) }

// PCIe has two cards, no bridge and no peer access.
func PCIe() topology.Rig { return unbridged(2) }

// PCIePeer has two cards and no bridge, and its driver grants peer access.
func PCIePeer() topology.Rig {
	rig := unbridged(2)
	rig.Pairs[0].PeerAccess = new(true)
	return rig
}

// NVLink has two bridged cards.
func NVLink() topology.Rig {
	rig := unbridged(2)
	bridge(&rig.Pairs[0])
	return rig
}

// CrossedPairs has four cards, with bridges from 0 to 2 and from 1 to 3.
func CrossedPairs() topology.Rig {
	rig := unbridged(4)
	for i, pair := range rig.Pairs {
		if pair.A/2 != pair.B/2 {
			rig.Pairs[i].Path = "NODE"
		}
		if pair.B-pair.A == 2 {
			bridge(&rig.Pairs[i])
		}
	}
	return rig
}

// WSL2 has two cards and no bridge, under WSL2.
func WSL2() topology.Rig {
	rig := unbridged(2)
	rig.VM, rig.WSL2 = new(true), new(true)
	rig.Pairs[0].Path = "SYS"
	return rig
}

func unbridged(count int) topology.Rig {
	rig := CPU()
	rig.Driver, rig.CUDA = "580.95.05", "13.0"
	for index := range count {
		rig.Cards = append(rig.Cards, rtx3090(index))
	}
	for a := range count {
		for b := a + 1; b < count; b++ {
			rig.Pairs = append(rig.Pairs, topology.Pair{A: a, B: b, Path: "PHB", PeerAccess: new(false)})
		}
	}
	return rig
}

func bridge(pair *topology.Pair) { pair.NVLinks, pair.PeerAccess = 4, new(true) }

func rtx3090(index int) topology.Card {
	return topology.Card{
		Index:             index,
		UUID:              fmt.Sprintf("GPU-%02xc0ffee-3090-4000-8000-%012d", 0xa0+index, index),
		Name:              "NVIDIA GeForce RTX 3090",
		ComputeCapability: "8.6",
		Memory:            24 * topology.GiB,
		Reserved:          450 * topology.MiB,
		BusID:             fmt.Sprintf("0000:%02x:00.0", index+1),
		PCIe:              topology.PCIe{Width: 16, MaxWidth: 16, Generation: 4, MaxGeneration: 4},
		BAR1:              32 * topology.GiB,
		NUMANode:          new(0),
		CPUAffinity:       "0-23",
		PowerLimitWatts:   350,
	}
}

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
