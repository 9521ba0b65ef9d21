package docker

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/compose-spec/compose-go/v2/types"

	"club/internal/testkit"
)

// The keys come from compose-go's own type, so one that it gains is tested too.
func TestEveryServiceKeyIsTranslatedOrRefusedByName(t *testing.T) {
	// Compose does not pass these on either: they describe a port, or order several networks.
	descriptive := []string{"ports.name", "ports.mode", "ports.app_protocol", "networks.priority"}
	spec := func(s types.ServiceConfig) (Spec, error) {
		return Translate(&types.Project{Services: types.Services{"engine": s}}, "engine")
	}
	var passed, refused int
	eachLeaf("", reflect.TypeFor[types.ServiceConfig](), func(key string, without, with reflect.Value) {
		before, _ := spec(without.Interface().(types.ServiceConfig))
		after, err := spec(with.Interface().(types.ServiceConfig))
		untranslated, isRefused := errors.AsType[*UntranslatedError](err)
		top, _, _ := strings.Cut(key, ".")
		isUnderTop := func(named string) bool { return strings.HasPrefix(named, top) }
		switch {
		case isRefused && slices.ContainsFunc(untranslated.Keys, isUnderTop):
			refused++
		case err == nil && before.Digest() != after.Digest():
			passed++
		case !slices.Contains(descriptive, key):
			t.Errorf("%s is dropped (error: %v)", key, err)
		}
	})
	if passed < 50 || refused < 50 {
		t.Errorf("only %d keys were translated and %d refused", passed, refused)
	}
}

func TestNetworkPriorityChoosesTheFirstNetwork(t *testing.T) {
	testkit.Equal(t, "proxy", translated(t, "networks: {default: {}, proxy: {priority: 5}}").host.NetworkMode)
}

// eachLeaf visits every scalar within a type, with two values of the type that
// differ only in that scalar.
func eachLeaf(key string, of reflect.Type, visit func(key string, without, with reflect.Value)) {
	within := func(key string, inner reflect.Type, put func(outer, inner reflect.Value)) {
		wrap := func(value reflect.Value) reflect.Value {
			outer := reflect.New(of).Elem()
			put(outer, value)
			return outer
		}
		eachLeaf(key, inner, func(key string, without, with reflect.Value) { visit(key, wrap(without), wrap(with)) })
	}
	switch of.Kind() {
	case reflect.Struct:
		for field := range of.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			// Neither the service's own name nor these fields are keys of a file.
			if key == "" && name == "name" || name == "-" || name == "#extensions" {
				continue
			}
			setField := func(outer, inner reflect.Value) { outer.FieldByIndex(field.Index).Set(inner) }
			within(strings.Trim(key+"."+name, "."), field.Type, setField)
		}
	case reflect.Pointer:
		within(key, of.Elem(), func(outer, inner reflect.Value) {
			outer.Set(reflect.New(of.Elem()))
			outer.Elem().Set(inner)
		})
	case reflect.Slice:
		within(key, of.Elem(), func(outer, inner reflect.Value) { outer.Set(reflect.Append(outer, inner)) })
	case reflect.Map:
		within(key, of.Elem(), func(outer, inner reflect.Value) {
			outer.Set(reflect.MakeMap(of))
			outer.SetMapIndex(reflect.ValueOf("k").Convert(of.Key()), inner)
		})
	default:
		visit(key, reflect.Zero(of), sample(of).Convert(of))
	}
}

func sample(of reflect.Type) reflect.Value {
	switch of.Kind() {
	case reflect.Bool:
		return reflect.ValueOf(true)
	case reflect.String:
		return reflect.ValueOf("always") // valid as a restart policy too
	}
	return reflect.ValueOf(2_000_000_000) // whole seconds, as a duration
}
