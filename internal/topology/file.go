package topology

import (
	"fmt"
	"regexp"
	"strings"

	"club/internal/host"
	"club/internal/remedy"
)

// jsonStart matches the line on which saved JSON begins. A prompt or a code
// fence may come before it.
var jsonStart = regexp.MustCompile(`(?m)^[ \t]*\{`)

// ReadFile reads a rig from saved `club topology --json`, or from the output of
// `nvidia-smi topo -m`, with or without that of `nvidia-smi topo -p2p r`.
func ReadFile(path string) (Rig, error) {
	const next = "on that machine, run club topology --json > rig.json, or nvidia-smi topo -m > rig.txt"
	data, err := host.ReadText(path)
	if err != nil {
		return Rig{}, remedy.Attach(err, next)
	}
	rig, err := parse(string(data))
	if err != nil {
		return Rig{}, remedy.Attach(fmt.Errorf("%s:%w", path, err), next)
	}
	return rig, nil
}

func parse(text string) (Rig, error) {
	// Web pages and chats leave invisible characters in what is copied from them.
	text = strings.NewReplacer("\u00a0", " ", "\u200b", "", "\ufeff", "").Replace(text)
	if start := jsonStart.FindStringIndex(text); start != nil {
		return parseJSON(text, start[0])
	}
	return parseMatrices(text)
}

// errorAt is a problem at a line. Its text follows the file's name.
func errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%d: %s", line, fmt.Sprintf(format, args...))
}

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
