package variant

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"club/internal/remedy"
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

// longNames spells out the short flags that people copy from command lines.
var longNames = map[string]string{
	"tp": "tensor-parallel-size", "pp": "pipeline-parallel-size", "dp": "data-parallel-size", "q": "quantization",
	"c": "ctx-size", "np": "parallel", "b": "batch-size", "ub": "ubatch-size", "t": "threads",
	"ngl": "n-gpu-layers", "fa": "flash-attn", "ctk": "cache-type-k", "ctv": "cache-type-v",
}

// secretFlags would show a secret to everyone who can list processes.
var secretFlags = map[string]string{"api-key": APIKey, "hf-token": "HF_TOKEN"}

var flagName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)

var args = eachEntry(func(_ string, e entry) (entry, error) {
	written, inner, dotted := strings.Cut(strings.TrimSpace(e.key), ".")
	key := strings.ReplaceAll(strings.ToLower(strings.TrimLeft(written, "-")), "_", "-")
	if long, ok := longNames[key]; ok {
		key = long
	}
	switch {
	case !flagName.MatchString(key):
		return e, remedy.Attach(e.errorf("%.60q is not a flag's name", e.key), "write it as \"max-model-len: 32768\"")
	case secretFlags[key] != "":
		return e, remedy.Attach(e.errorf("%s would put a secret on the command line", key),
			"set %s in the environment or in .env instead", secretFlags[key])
	case key == "host":
		return e, remedy.Attach(e.errorf("club sets the engine's host itself"), "choose the address with --bind or BIND_HOST")
	}

	value := e.node
	if text, ok := value.value.(string); ok && (strings.EqualFold(text, "true") || strings.EqualFold(text, "false")) {
		value = value.with(strings.EqualFold(text, "true"))
	}
	if dotted {
		return entry{key, value.under(strings.Split(inner, ".")...)}, nil
	}
	// One spelling for each switch, so that a child's overrides its parent's.
	if positive, negated := strings.CutPrefix(key, "no-"); negated {
		switch on := value.value.(type) {
		case bool:
			return entry{positive, value.with(!on)}, nil
		case nil:
			return entry{positive, value}, nil
		}
	}
	return entry{key, value}, nil
})
