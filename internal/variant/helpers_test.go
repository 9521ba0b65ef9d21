package variant_test

import (
	"path/filepath"
	"strings"
	"testing"

	_ "club/internal/engine/engines"
	"club/internal/testkit"
	"club/internal/variant"
	"club/internal/variant/settings"
	"club/variants"
)

// user is a config folder, a shell and the flags of one command.
type user struct {
	files map[string]string
	shell []string
	flags variant.Overrides
}

// mine is a user whose only file is the variant "mine".
func mine(text string) user { return user{files: map[string]string{"variants/mine.yaml": text}} }

func (u user) open(t *testing.T) (*variant.Registry, settings.Settings, string) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range u.files {
		path := filepath.Join(dir, name)
		testkit.WriteFile(t, path, text)
	}
	registry := testkit.Must(variant.Open(variants.FS, dir))(t)
	s := testkit.Must(settings.Load(u.shell, filepath.Join(dir, ".env"), false))(t)
	return registry, s, dir
}

// try resolves a variant. Paths in origins and in the error's text are made
// relative to the config folder.
func (u user) try(t *testing.T, ref string) (v variant.Variant, problem string) {
	t.Helper()
	registry, s, dir := u.open(t)
	v, err := registry.Resolve(ref, s, u.flags)
	if err != nil {
		return v, strings.ReplaceAll(err.Error(), dir+"/", "")
	}
	for i := range v.Values {
		v.Values[i].Origin = strings.ReplaceAll(v.Values[i].Origin, dir+"/", "")
	}
	return v, ""
}

func (u user) resolve(t *testing.T, ref string) variant.Variant {
	t.Helper()
	v, problem := u.try(t, ref)
	if problem != "" {
		t.Fatal(problem)
	}
	return v
}

func valueAt(v variant.Variant, key string) variant.Value {
	for _, value := range v.Values {
		if value.Key == key {
			return value
		}
	}
	return variant.Value{}
}

// wantValues checks values by dotted key. "" means that the key is not there.
func wantValues(t *testing.T, v variant.Variant, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for key := range want {
		got[key] = valueAt(v, key).Text
	}
	testkit.Equal(t, want, got)
}
