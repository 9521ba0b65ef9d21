package flags

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"club/internal/remedy"
)

// Type is what a flag's value must be. The zero value takes any text.
type Type string

// The types of a value.
const (
	Integer Type = "integer"
	// Size is an integer that may end in k, M and the like.
	Size   Type = "size"
	Number Type = "number"
	// LeadingNumber is read as C reads it: whatever follows the digits is dropped.
	LeadingNumber Type = "leading-number"
	JSON          Type = "json"
)

var descriptions = map[Type]string{
	Integer: "a whole number", Size: "a whole number, such as 8192 or 8K",
	Number: "a number", LeadingNumber: "a number", JSON: "a map or JSON",
}

var (
	integerPattern = Pattern(`^[+-]?\d+(_\d+)*$`)
	sizePattern    = Pattern(`^(\d+(\.\d+)?[kmgt]|\d+[KMGT])$`)
	leadingPattern = Pattern(`^[+-]?(\d+\.?\d*|\.\d+)`)
)

// Pattern compiles on first use, which keeps every command's start quick.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Takes describes the flag's value in a few words.
func (f *Flag) Takes() string {
	switch {
	case f.Max == 0:
		return "no value"
	case len(f.Choices) > 0:
		return "one of " + strings.Join(f.Choices, ", ")
	}
	return cmp.Or(descriptions[f.Type], "text")
}

func (f *Flag) valueFaults(key, word string) []error {
	var err error
	switch {
	case slices.Contains(f.Also, word), f.Type == Size && slices.Contains(f.Also, strings.ToLower(word)):
	case len(f.Choices) > 0:
		err = f.checkChoice(key, word)
	case f.Type == JSON:
		return f.jsonFaults(key, word)
	default:
		err = f.checkNumber(key, strings.TrimSpace(word))
	}
	if err == nil {
		return nil
	}
	return []error{err}
}

func (f *Flag) checkChoice(key, word string) error {
	parts := []string{word}
	if f.Commas {
		parts = strings.Split(word, ",")
	}
	for _, part := range parts {
		switch {
		case slices.Contains(f.Choices, f.tidy(part)):
		case f.Open:
			return uncertainf("%w, unless a plugin adds it", notAChoice(key, part, f.Choices))
		default:
			return notAChoice(key, part, f.Choices)
		}
	}
	return nil
}

func (f *Flag) tidy(word string) string {
	if f.Loose {
		return strings.ReplaceAll(strings.ToLower(word), "-", "_")
	}
	return word
}

func notAChoice(key, word string, choices []string) error {
	var hint string
	if nearest := NearestChoice(word, choices); nearest != "" {
		hint = fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	return remedy.Attach(fmt.Errorf("%s cannot be %.60q%s", key, word, hint),
		"the choices are %s", strings.Join(choices, ", "))
}

// NearestChoice returns the choice that a value was probably meant to be, or "".
// A choice that holds the value, or else its first part, comes first: "k8v4" is
// short for turboquant_k8v4, though few edits from "nvfp4".
func NearestChoice(value string, choices []string) string {
	holding := func(part string) string {
		return remedy.Nearest(part, slices.DeleteFunc(slices.Clone(choices), func(choice string) bool {
			return !strings.Contains(strings.ToLower(choice), strings.ToLower(part))
		}))
	}
	first, _, _ := strings.Cut(value, "_")
	return cmp.Or(holding(value), remedy.Nearest(value, choices), holding(first))
}

func (f *Flag) checkNumber(key, word string) error {
	_, err := strconv.ParseFloat(strings.ReplaceAll(word, "_", ""), 64)
	isNumber := err == nil || errors.Is(err, strconv.ErrRange)
	var fits bool
	switch f.Type {
	case Integer:
		fits = integerPattern().MatchString(word)
	case Size:
		fits = integerPattern().MatchString(word) || sizePattern().MatchString(word)
	case Number:
		fits = isNumber
	case LeadingNumber:
		fits = isNumber && !strings.Contains(word, "_")
		if read := leadingPattern().FindString(word); !fits && read != "" {
			return uncertainf("%s is read as %.60s, not as %.60q", key, read, word)
		}
	default:
		fits = true
	}
	if !fits {
		return fmt.Errorf("%s must be %s, not %.60q", key, f.Takes(), word)
	}
	return nil
}

// beyondJSON matches the numbers that vLLM takes in JSON and Go does not.
var beyondJSON = Pattern(`\b(\d+(\.\d+)?[kKmMgGtT]|NaN|Infinity)\b`)

// keyError is a fault in one key of a JSON value.
type keyError struct {
	error
	key string
}

func (e keyError) Unwrap() error { return e.error }

func (f *Flag) jsonFaults(name, word string) []error {
	var value any
	err := json.Unmarshal([]byte(word), &value)
	if err != nil {
		err = json.Unmarshal([]byte(beyondJSON().ReplaceAllString(word, "0")), &value)
	}
	if err != nil {
		return []error{remedy.Attach(fmt.Errorf("%s must be a map or JSON, not %.60q", name, word),
			`write a map as {key: value}, and any other JSON in quotes, as '["a", "b"]'`)}
	}
	if len(f.Keys) == 0 {
		return nil
	}
	object, _ := value.(map[string]any)
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if err := f.checkKey(name, key, object[key]); err != nil {
			faults = append(faults, keyError{err, key})
		}
	}
	return faults
}

func (f *Flag) checkKey(name, key string, value any) error {
	choices, known := f.Keys[f.tidy(key)]
	if !known {
		return fmt.Errorf("%s has no key %.60q%s", name, key, remedy.DidYouMean(key, slices.Collect(maps.Keys(f.Keys))))
	}
	if word, isText := value.(string); isText && len(choices) > 0 && !slices.Contains(choices, word) {
		return notAChoice(name+"."+key, word, choices)
	}
	return nil
}
