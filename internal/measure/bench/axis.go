package bench

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"club/internal/remedy"
)

// Each value is a boot of some minutes.
const maxValues = 16

// Axis is what trials vary: an argument of the engine, or the link.
type Axis struct {
	Name   string
	Values []string
}

// ParseAxis reads a flag's ARG=a,b,c. A comma within brackets or double quotes is part of its value.
func ParseAxis(flag, text string) (Axis, error) {
	name, list, _ := strings.Cut(text, "=")
	values, err := splitValues(list)
	axis := Axis{strings.TrimLeft(strings.TrimSpace(name), "-"), values}
	switch {
	case err != nil:
	case axis.Name == "" || slices.Contains(axis.Values, ""):
		err = errors.New("the name or a value is missing")
	case len(axis.Values) > maxValues:
		err = fmt.Errorf("it has more than %d values", maxValues)
	case len(slices.Compact(slices.Sorted(slices.Values(axis.Values)))) < len(axis.Values):
		err = errors.New("a value is there twice")
	default:
		return axis, nil
	}
	return Axis{}, remedy.Attach(fmt.Errorf("%s %.80q: %w", flag, text, err),
		"write it as %s max-num-seqs=2,4,8 or %[1]s link=nvlink,pcie", flag)
}

func splitValues(text string) (values []string, err error) {
	depth, start, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == ',' && depth == 0:
			values, start = append(values, strings.TrimSpace(text[start:i])), i+1
		}
	}
	if depth != 0 || quoted {
		return nil, errors.New("its brackets or quotes do not pair up")
	}
	return append(values, strings.TrimSpace(text[start:])), nil
}

// Settings gives each value as ARG=VALUE.
func (a Axis) Settings() (settings []string) {
	for _, value := range a.Values {
		settings = append(settings, a.Name+"="+value)
	}
	return settings
}
