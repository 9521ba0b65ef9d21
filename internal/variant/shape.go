package variant

import (
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"club/internal/remedy"
	"club/internal/variant/settings"
)

// A shape checks the value written under key and returns it in its one
// canonical form, so that nothing later has to allow for untidiness.
type shape func(key string, n *node) (*node, error)

// check lets null through: it fits every shape, and removes the key.
func (s shape) check(key string, n *node) (*node, error) {
	if n.value == nil {
		return n, nil
	}
	return s(key, n)
}

func mismatch(key string, n *node, want string) error {
	switch n.value.(type) {
	case mapping:
		return n.errorf("%s must be %s, not a map", key, want)
	case []*node:
		return n.errorf("%s must be %s, not a list", key, want)
	}
	return n.errorf("%s must be %s, not %.60q", key, want, n.text())
}

func isScalar(n *node) bool {
	switch n.value.(type) {
	case mapping, []*node:
		return false
	}
	return true
}

// parsed is the shape of a scalar that parse accepts.
func parsed(want string, parse func(text string) (any, bool)) shape {
	return func(key string, n *node) (*node, error) {
		value, ok := parse(strings.TrimSpace(n.text()))
		if !ok || !isScalar(n) {
			return nil, mismatch(key, n, want)
		}
		return n.with(value), nil
	}
}

// verbatim is text whose spaces matter.
func verbatim(key string, n *node) (*node, error) {
	if !isScalar(n) {
		return nil, mismatch(key, n, "text")
	}
	return n.with(n.text()), nil
}

var (
	prose = parsed("text", func(text string) (any, bool) { return text, true })

	boolean = parsed("true or false", func(text string) (any, bool) {
		value, err := strconv.ParseBool(text)
		return value, err == nil
	})
	number = parsed("a number", func(text string) (any, bool) { return asNumber(text) })

	duration = parsed("a length of time such as 90s or 5m", func(text string) (any, bool) {
		value, err := settings.ParseDuration(text)
		return decimal(value.Seconds()), err == nil
	})
)

func decimal(value float64) json.Number { return json.Number(strconv.FormatFloat(value, 'f', -1, 64)) }

func matching(pattern, want string) shape {
	valid := regexp.MustCompile(pattern)
	return parsed(want, func(text string) (any, bool) { return text, valid.MatchString(text) })
}

func whole(least, most int) shape {
	want := "a whole number from " + strconv.Itoa(least) + " to " + strconv.Itoa(most)
	return parsed(want, func(text string) (any, bool) {
		value, err := strconv.ParseFloat(text, 64)
		inRange := value >= float64(least) && value <= float64(most)
		return decimal(value), err == nil && value == math.Trunc(value) && inRange
	})
}

func oneOf(choices ...string) shape {
	return func(key string, n *node) (*node, error) {
		choice := strings.ToLower(strings.TrimSpace(n.text()))
		if !slices.Contains(choices, choice) {
			return nil, n.errorf("%s must be one of %s, not %.60q%s",
				key, strings.Join(choices, ", "), n.text(), remedy.DidYouMean(choice, choices))
		}
		return n.with(choice), nil
	}
}

// listOf also takes a single item without the brackets.
func listOf(item shape) shape {
	return func(key string, n *node) (*node, error) {
		items, isList := n.value.([]*node)
		if !isList {
			items = []*node{n}
		}
		list := make([]*node, len(items))
		for i := range items {
			tidy, err := item(key, items[i])
			if err != nil {
				return nil, err
			}
			list[i] = tidy
		}
		return n.with(list), nil
	}
}

// eachEntry is the shape of a map whose entries tidy checks one by one.
func eachEntry(tidy func(path string, e entry) (entry, error)) shape {
	return func(key string, n *node) (*node, error) {
		entries, ok := n.value.(mapping)
		if !ok {
			return nil, mismatch(key, n, "a map of \"name: value\" lines")
		}
		tidied := mapping{}
		for _, written := range entries {
			e, err := tidy(key, written)
			if err != nil {
				return nil, err
			}
			if tidied.index(e.key) >= 0 {
				return nil, written.errorf("%q is given twice", e.key)
			}
			tidied = append(tidied, e)
		}
		return n.with(tidied), nil
	}
}

// mapOf is a map with keys of the user's choosing.
func mapOf(name, value shape) shape {
	return eachEntry(func(path string, e entry) (entry, error) {
		key, err := name("a name in "+path, e.with(e.key))
		if err != nil {
			return e, err
		}
		e.node, err = value.check(path+"."+key.text(), e.node)
		return entry{key.text(), e.node}, err
	})
}

// object is a map with fixed keys.
func object(fields map[string]shape) shape {
	known := slices.Sorted(maps.Keys(fields))
	return eachEntry(func(path string, e entry) (entry, error) {
		key := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(e.key)), "_", "-")
		field, ok := fields[key]
		if !ok {
			return e, unknownKey(path, e, known)
		}
		value, err := field.check(strings.TrimPrefix(path+"."+key, wholeFile+"."), e.node)
		return entry{key, value}, err
	})
}

// wholeFile is what messages call the value at the top of a file.
const wholeFile = "a variant"

func unknownKey(path string, e entry, known []string) error {
	err := e.errorf("unknown key %.60q in %s%s", e.key, path, remedy.DidYouMean(e.key, known))
	if path == wholeFile {
		return remedy.Attach(err, "engine flags go under \"args:\"; the keys here are %s", strings.Join(known, ", "))
	}
	return remedy.Attach(err, "the keys here are %s", strings.Join(known, ", "))
}
