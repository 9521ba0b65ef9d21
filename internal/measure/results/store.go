package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"club/internal/host"
	"club/internal/remedy"
	"club/internal/variant"
)

// Store is a folder of runs, one file each, numbered in their order.
type Store struct{ Dir string }

// In returns the store in club's state folder.
func In(stateDir string) Store { return Store{Dir: filepath.Join(stateDir, "results")} }

func (s Store) path(number int) string { return filepath.Join(s.Dir, strconv.Itoa(number)+".json") }

// numbers lists the runs, oldest first.
func (s Store) numbers() (numbers []int) {
	files, _ := os.ReadDir(s.Dir) // without the folder there are none
	for _, file := range files {
		if number, err := strconv.Atoi(strings.TrimSuffix(file.Name(), ".json")); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// Save gives a run the next ID, stores it and returns its file.
func (s Store) Save(run *Run) (path string, err error) {
	if err := os.MkdirAll(s.Dir, 0o755); err != nil {
		return "", err
	}
	run.Format = Format
	for number := slices.Max(append(s.numbers(), 0)) + 1; ; number++ {
		run.ID, path = strconv.Itoa(number), s.path(number)
		// Taking the name first keeps two runs that end together apart.
		claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", err
		}
		claim.Close()
		data, err := json.MarshalIndent(run, "", "  ")
		if err != nil {
			return "", errors.Join(err, os.Remove(path))
		}
		return path, host.WriteFile(path, append(data, '\n'), 0o644)
	}
}

// All returns the runs, newest first, and an error for each that cannot be read.
func (s Store) All() (runs []Run, damaged []error) {
	for _, number := range slices.Backward(s.numbers()) {
		run, err := ReadFile(s.path(number))
		if err != nil {
			damaged = append(damaged, err)
		} else {
			runs = append(runs, run)
		}
	}
	return runs, damaged
}

// Find returns the run that ref means: its ID, a file, or the newest with that
// label or of that variant.
func (s Store) Find(ref string) (Run, error) {
	if number, err := strconv.Atoi(ref); err == nil && slices.Contains(s.numbers(), number) {
		return ReadFile(s.path(number))
	}
	runs, _ := s.All()
	var known []string
	for _, run := range runs {
		known = append(known, run.Subject(), run.Label)
		if ref != "" && (run.Label == ref || run.Subject() == ref) {
			return run, nil
		}
	}
	if _, err := os.Stat(ref); err == nil || strings.HasSuffix(ref, ".json") {
		return ReadFile(ref)
	}
	err := fmt.Errorf("there is no stored run %.60q%s", ref, remedy.DidYouMean(ref, known))
	return Run{}, remedy.Attach(err, "list them with: club compare")
}

// ReadFile reads a stored run, or the saved output of "club bench --json".
func ReadFile(path string) (Run, error) {
	data, err := host.ReadText(path)
	if err != nil {
		return Run{}, err
	}
	var read Run
	err = variant.DecodeJSON(data, &read)
	switch {
	case read.Format > Format:
		return Run{}, fmt.Errorf("%s was written by a newer club", path)
	case err != nil || read.Format < 1 || read.Time.IsZero():
		return Run{}, fmt.Errorf("%s is damaged, or not a result of club bench", path)
	}
	// A file may come from anyone, so its summaries are made afresh.
	run := read
	run.Figures = []Figure{}
	for _, figure := range read.Figures {
		figure.Samples = slices.DeleteFunc(figure.Samples, isAbsurd)
		run.Add(figure)
	}
	return run, nil
}

func isAbsurd(sample float64) bool { return sample < 0 || sample > 1e15 }
