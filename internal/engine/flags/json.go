package flags

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"club/internal/remedy"
)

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
