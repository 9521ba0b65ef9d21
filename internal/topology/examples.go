package topology

// Example is a kind of rig, for planning where there is no such machine.
type Example struct {
	Name string
	Rig  Rig
}

// Examples returns a rig of each kind that has the given cards.
func Examples(cards int, memory Bytes) []Example {
	build := func(name string, links int, wsl2 bool) Example {
		rig := Rig{Format: Format, WSL2: &wsl2, Cards: []Card{}, Pairs: []Pair{}}
		for a := range cards {
			rig.Cards = append(rig.Cards, Card{Index: a, Name: "Example card", Memory: memory})
			for b := a + 1; b < cards; b++ {
				rig.Pairs = append(rig.Pairs, Pair{A: a, B: b, NVLinks: links, Path: "PHB", PeerAccess: new(links > 0)})
			}
		}
		return Example{name, rig}
	}
	return []Example{build("nvlink", linksOn3090Bridge, false), build("pcie", 0, false), build("wsl2", 0, true)}
}

// Open reads a rig file, or takes the name of an example with two 24 GiB cards.
func Open(pathOrName string) (Rig, error) {
	for _, example := range Examples(2, 24*GiB) {
		if example.Name == pathOrName {
			return example.Rig, nil
		}
	}
	return ReadFile(pathOrName)
}
