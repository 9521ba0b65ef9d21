package weights

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"club/internal/remedy"
)

const ggufExtension = ".gguf"

var (
	quantizationLabel = regexp.MustCompile(
		`(?i)(?:^|[-._])((?:UD-)?(?:[IT]?Q\d(?:_[A-Z0-9]+)*|B?FP?16|FP?32|(?:MX|NV)FP4(?:_MOE)?))(?:[-.]|$)`)
	// Image encoders, drafters and calibration data are published beside the model.
	companion = regexp.MustCompile(`(?i)mmproj|^imatrix|imatrix\.gguf$|^(mtp|draft)[-_]`)
)

// Quantization is one GGUF copy of a model.
type Quantization struct {
	// Label tells it from the others: it is like Q4_K_M if that will do, and else the file's name.
	Label string
	// File is its first part.
	File  string
	Bytes int64
}

// Quantizations lists the GGUF copies of the model, the smallest first.
func (c Contents) Quantizations() []Quantization {
	var all []Quantization
	labelled := map[string]int{}
	for _, name := range c.files.names() {
		parts, base := partsOf(name), path.Base(name)
		if path.Ext(name) != ggufExtension || name != parts[0] || companion.MatchString(base) {
			continue
		}
		q := Quantization{Label: base, File: name, Bytes: c.size(parts)}
		if labels := quantizationLabel.FindAllStringSubmatch(base, -1); labels != nil {
			q.Label = strings.ToUpper(labels[len(labels)-1][1])
		}
		labelled[q.Label]++
		all = append(all, q)
	}
	for i, q := range all {
		if labelled[q.Label] > 1 {
			all[i].Label = path.Base(q.File)
		}
	}
	slices.SortStableFunc(all, func(a, b Quantization) int { return cmp.Compare(a.Bytes, b.Bytes) })
	return all
}

// Quantization returns the one that a label or a file's name means.
func (c Contents) Quantization(wanted string) (Quantization, error) {
	all := c.Quantizations()
	var labels []string
	for _, q := range all {
		labels = append(labels, q.Label)
	}
	for _, means := range []func(Quantization) bool{
		func(q Quantization) bool { return slices.Contains(partsOf(q.File), wanted) },
		func(q Quantization) bool { return strings.EqualFold(path.Base(q.File), path.Base(wanted)) },
		func(q Quantization) bool { return strings.EqualFold(q.Label, wanted) },
		func(q Quantization) bool { return strings.EqualFold(q.Label, "UD-"+wanted) },
	} {
		if i := slices.IndexFunc(all, means); i >= 0 {
			return all[i], nil
		}
	}
	err := fmt.Errorf("%s has no quantization %.100q%s", c.Source, wanted, remedy.DidYouMean(wanted, labels))
	if len(all) == 0 {
		return Quantization{}, remedy.Attach(err, "it has no GGUF files, so leave out the colon and what follows")
	}
	return Quantization{}, remedy.Attach(err, "after the colon, name one of %.1000s", strings.Join(labels, ", "))
}
