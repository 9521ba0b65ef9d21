package variant

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Args are engine flags by name, without dashes. A value is a bool, a string,
// a json.Number, a []any or a map[string]any.
type Args map[string]any

// Text returns a flag's value, or "" if it is not set.
func (a Args) Text(name string) string {
	if value, ok := a[name]; ok {
		return Text(value)
	}
	return ""
}

// Flag returns whether a bare flag is on, or fallback if it is not set.
func (a Args) Flag(name string, fallback bool) bool {
	if on, ok := a[name].(bool); ok {
		return on
	}
	return fallback
}

// Object returns a flag whose value is a JSON object, however it was written.
func (a Args) Object(name string) map[string]any {
	if object, ok := a[name].(map[string]any); ok {
		return object
	}
	object, _ := jsonObject(a[name])
	return object
}

// Words returns what follows a flag of this value on the command line.
func Words(value any) (words []string) {
	switch value := value.(type) {
	case bool:
		return nil
	case []any:
		for _, item := range value {
			words = append(words, Text(item))
		}
		return words
	}
	return []string{Text(value)}
}

// MapStrings returns a copy of a value with each string changed.
func MapStrings(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		list := slices.Clone(value)
		for i := range list {
			list[i] = MapStrings(list[i], change)
		}
		return list
	case map[string]any:
		object := maps.Clone(value)
		for key := range object {
			object[key] = MapStrings(object[key], change)
		}
		return object
	}
	return value
}

func jsonObject(value any) (map[string]any, bool) {
	text, ok := value.(string)
	if !ok || !strings.HasPrefix(strings.TrimSpace(text), "{") || !json.Valid([]byte(text)) {
		return nil, false
	}
	var object map[string]any
	err := DecodeJSON([]byte(text), &object)
	return object, err == nil
}

// DecodeJSON decodes with numbers kept as written, as Args holds them.
func DecodeJSON(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}
