package weights

import (
	"cmp"
	"errors"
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
		q := Quantization{Label: labelIn(base), File: name, Bytes: c.size(parts)}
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

// labelIn returns the label in a file's name, or else that name.
func labelIn(name string) string {
	labels := quantizationLabel.FindAllStringSubmatch(name, -1)
	if labels == nil {
		return name
	}
	return strings.ToUpper(labels[len(labels)-1][1])
}

var errSeveral = errors.New("several files in")

// Quantization returns the one that a label or a file's name means.
func (c Contents) Quantization(wanted string) (Quantization, error) {
	all := c.Quantizations()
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
	if len(all) == 0 {
		return Quantization{}, remedy.Attach(fmt.Errorf("%s has no GGUF files to choose from", c.Source),
			"leave out the colon and what follows, or look for a repository named like %s-GGUF", c.Source.Name())
	}
	labelled := func(q Quantization) bool { return strings.EqualFold(labelIn(path.Base(q.File)), wanted) }
	if slices.ContainsFunc(all, labelled) {
		return Quantization{}, c.orOneOf(fmt.Errorf("%s has %w %s", c.Source, errSeveral, wanted))
	}
	hint := remedy.DidYouMean(wanted, labelsOf(all))
	return Quantization{}, c.orOneOf(fmt.Errorf("%s has no quantization %.100q%s", c.Source, wanted, hint))
}

// usualQuantizations keep most of a model's quality at a modest size. The first is also the
// default of llama.cpp and of Ollama.
var usualQuantizations = []string{
	"Q4_K_M", "Q4_K_XL", "Q4_K_S", "IQ4_XS", "MXFP4", "MXFP4_MOE", "Q4_0", "Q5_K_M", "Q6_K", "Q8_0", "BF16", "F16",
}

// UsualQuantization returns the one to take where none is named.
func (c Contents) UsualQuantization() (Quantization, error) {
	if all := c.Quantizations(); len(all) == 1 {
		return all[0], nil
	}
	for _, label := range usualQuantizations {
		if q, err := c.Quantization(label); err == nil || errors.Is(err, errSeveral) {
			return q, err
		}
	}
	return Quantization{}, c.orOneOf(fmt.Errorf("%s has several GGUF files, and none is the usual choice", c.Source))
}

func (c Contents) orOneOf(err error) error {
	return remedy.Attach(err, "after the model's name and a colon, write one of %.1000s",
		strings.Join(labelsOf(c.Quantizations()), ", "))
}

func labelsOf(all []Quantization) (labels []string) {
	for _, q := range all {
		labels = append(labels, q.Label)
	}
	return labels
}
