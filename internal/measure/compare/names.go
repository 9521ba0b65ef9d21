package compare

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"club/internal/measure/results"
)

// Name tells a run from the others.
type Name struct {
	Title string `json:"title"`
	// Mark stands for the run where its title has no room: #ID, or a letter.
	Mark string `json:"mark"`
}

var shortID = regexp.MustCompile(`^\d{1,5}$`)

// namesOf uses letters unless IDs will do: a run from a file may have none, or another's.
func namesOf(runs []results.Run) []Name {
	usable := map[string]bool{}
	for _, run := range runs {
		if shortID.MatchString(run.ID) {
			usable[run.ID] = true
		}
	}
	names := make([]Name, len(runs))
	for i, run := range runs {
		names[i] = Name{Title: run.Title(), Mark: "#" + run.ID}
		if len(usable) < len(runs) {
			const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
			names[i].Mark = strings.Repeat(string(letters[i%len(letters)]), 1+i/len(letters))
		}
	}
	return names
}

func (n Name) markIsID() bool { return strings.HasPrefix(n.Mark, "#") }

// AfterMark is the title, less what the mark before it has said.
func (n Name) AfterMark() string {
	if n.markIsID() {
		return strings.TrimSuffix(n.Title, " "+n.Mark)
	}
	return n.Title
}

// Heading is the title, with the mark if the title lacks it.
func (n Name) Heading() string {
	if n.markIsID() {
		return n.Title
	}
	return n.Mark + ": " + n.Title
}

// Label is the row's key for people to read. A shape that is named after a size,
// such as prefill-90k, gets its true size if a run's prompts were cut.
func (r Row) Label() results.Key {
	label := r.Key
	var thousands int
	_, err := fmt.Sscanf(r.Shape, "prefill-%dk", &thousands)
	var sizes []int
	for _, cell := range r.Cells {
		if cell != nil && cell.PromptTokens > 0 {
			sizes = append(sizes, cell.PromptTokens)
		}
	}
	if err != nil || len(sizes) == 0 {
		return label
	}
	least, most := slices.Min(sizes), slices.Max(sizes)
	switch {
	case least >= thousands*1000:
	case least == most:
		label.Shape += fmt.Sprintf(" (cut to %d)", least)
	default:
		label.Shape += fmt.Sprintf(" (%d to %d tokens)", least, most)
	}
	return label
}
