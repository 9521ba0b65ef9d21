package variant

import (
	"regexp"
	"strings"

	"club/internal/remedy"
)

// secretFlags would show a secret to everyone who can list processes.
var secretFlags = map[string]string{"api-key": APIKey, "hf-token": "HF_TOKEN"}

var flagName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)

// args is the shape of a variant's flags. Dotted names, as vLLM takes them, set
// one key each of a JSON value.
func args(key string, n *node) (*node, error) {
	written, err := eachEntry(tidyFlag)(key, n)
	if err != nil {
		return nil, err
	}
	flags := n.with(mapping{})
	for _, e := range written.entries() {
		flags = combine(flags, e.under(strings.Split(e.key, ".")...))
	}
	return flags, nil
}

func tidyFlag(_ string, e entry) (entry, error) {
	written, inner, dotted := strings.Cut(strings.TrimSpace(e.key), ".")
	key := longFlag(strings.ReplaceAll(strings.ToLower(strings.TrimLeft(written, "-")), "_", "-"))
	switch {
	case !flagName.MatchString(key) || strings.Count(inner, ".") >= MaxDepth:
		return e, remedy.Attach(e.errorf("%.60q is not a flag's name", e.key), "write it as \"max-model-len: 32768\"")
	case secretFlags[key] != "":
		return e, remedy.Attach(e.errorf("%s would put a secret on the command line", key),
			"set %s in the environment or in .env instead", secretFlags[key])
	case key == "host":
		return e, remedy.Attach(e.errorf("club sets the engine's host itself"),
			"choose the address with --bind or BIND_HOST")
	case e.blank:
		return e, remedy.Attach(e.errorf("%s has no value", key),
			"write true for a bare flag, or null to remove the parent's")
	}

	value := e.node
	if text, ok := value.value.(string); ok && (strings.EqualFold(text, "true") || strings.EqualFold(text, "false")) {
		value = value.with(strings.EqualFold(text, "true"))
	}
	if dotted {
		return entry{key + "." + inner, value}, nil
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
}
