package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// printed runs club with --json, and returns its result.
func (u *user) printed(exit int, args ...string) string {
	u.Helper()
	return u.run(exit, append([]string{"--json"}, args...)...).stdout.String()
}

// flatten gives every value in a document by its path, such as ".checks[0].name". The document's own is "".
func flatten(path string, value any, into map[string]any) map[string]any {
	into[path] = value
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			flatten(path+"."+key, child, into)
		}
	case []any:
		for i, item := range value {
			flatten(fmt.Sprintf("%s[%d]", path, i), item, into)
		}
	}
	return into
}

// documents reads one JSON document, or one a line, and flattens each.
func (u *user) documents(text string) (all []map[string]any) {
	u.Helper()
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var value any
		if err := decoder.Decode(&value); err != nil {
			u.Fatalf("%v in: %s", err, text)
		}
		all = append(all, flatten("", value, map[string]any{}))
	}
	if all == nil {
		u.Fatalf("there is no JSON in %q", text)
	}
	return all
}

func jsonType(value any) string {
	switch value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case float64:
		return "number"
	case bool:
		return "boolean"
	}
	return "null"
}

var arrayIndex = regexp.MustCompile(`\[\d+\]`)

// wantFields checks that each "path: type" in a section of fields.txt is in at least one of the outputs.
func (u *user) wantFields(name string, outputs ...string) {
	u.Helper()
	types := map[string][]string{}
	for _, document := range u.documents(strings.Join(outputs, "\n")) {
		for path, value := range document {
			path = arrayIndex.ReplaceAllString(path, "[]")
			types[path] = append(types[path], jsonType(value))
		}
	}
	for _, line := range releasedSection(u, "fields.txt", name).lines() {
		path, want, _ := strings.Cut(line, ": ")
		switch {
		case types[path] == nil:
			u.Errorf("%s: the JSON field %s is gone", name, path)
		case !slices.Contains(types[path], want):
			u.Errorf("%s: the JSON field %s is of type %s, and was of type %s", name, path, types[path][0], want)
		}
	}
}

// wantValues checks that got has each value of want at the same path. It may have more.
func (u *user) wantValues(name, got, want string) {
	u.Helper()
	have, wanted := u.documents(got)[0], u.documents(want)[0]
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		value, found := have[path]
		if !found {
			u.Errorf("%s: %s is gone", name, path)
		} else if !sameValue(value, wanted[path]) {
			u.Errorf("%s: %s is %#v, want %#v", name, path, value, wanted[path])
		}
	}
}

// sameValue leaves what is inside an object or an array to the longer paths.
func sameValue(got, want any) bool {
	kind := jsonType(want)
	if kind == "object" || kind == "array" {
		return jsonType(got) == kind
	}
	return cmp.Equal(got, want, cmpopts.EquateApprox(1e-9, 0)) // processors differ in how they round a mean
}
