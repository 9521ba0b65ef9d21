package importer

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"club/internal/engine/flags"
	"club/internal/variant"
)

var (
	flagWord   = regexp.MustCompile(`^--?[A-Za-z]`)
	flagName   = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)
	flagParts  = regexp.MustCompile(`(?s)^(--?)([^=\s]+)(?:(=|\s+)(.*))?$`)
	jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,14})(\.\d+)?$`)
	// joinable flags add up when repeated, and take their values with commas too.
	joinable = []string{"override-tensor", "override-kv", "lora", "lora-scaled", "control-vector"}
)

// takeFlags reads the engine's command line into the variant's args.
func (c *conversion) takeFlags() {
	catalog := flags.Closest(variant.Variant{Engine: c.v.Engine, Image: text(c.keys["image"])})
	c.takeLlamaVariables(catalog)
	for words := c.call.args; len(words) > 0; {
		word := strings.TrimSpace(words[0])
		switch words = words[1:]; {
		case flagWord.MatchString(word):
			words = words[c.takeFlag(catalog, word, words):]
		case word == "" || word == "--":
		case c.v.Engine == variant.VLLM && c.v.Args["model"] == nil && (!hasGap(word) || !slices.Contains(words, "--model")):
			c.v.Args["model"] = word
		default:
			c.leaveOut("%q in the command, which belongs to no flag", word)
		}
	}
}

// takeFlag reads one flag, and returns how many of the next words were its values.
func (c *conversion) takeFlag(catalog *flags.Catalog, word string, next []string) (used int) {
	parts := flagParts.FindStringSubmatch(word)
	written, inner, _ := strings.Cut(parts[2], ".")
	name, flag := longName(catalog, written, parts[1] == "-")
	values := []string{parts[4]}
	if parts[3] == "" {
		for used < len(next) && !flagWord.MatchString(strings.TrimSpace(next[used])) && (flag == nil || flag.Max < 0 || used < flag.Max) {
			used++
		}
		values = next[:used]
	} else if parts[3] != "=" && (flag == nil || flag.Max != 1) {
		values = strings.Fields(parts[4]) // a list item that holds a flag and its values
	}

	switch {
	case !flagName.MatchString(name) || flag == nil && parts[1] == "-":
		c.leaveOut("%s, which is no flag that club knows", strings.Join(append([]string{word}, next[:used]...), " "))
	case inner != "" && len(values) == 1:
		c.v.Args[name] = withKey(c.v.Args.Object(name), strings.Split(inner, "."), values[0])
	case name == "flash-attn" && (len(values) == 0 || values[0] == "true" || values[0] == "false"):
		c.v.Args[name] = map[bool]string{true: "off", false: "on"}[slices.Contains(values, "false")]
	case flag != nil && flag.Min > 0 && strings.Join(values, "") == "":
		c.leaveOut("--%s, which has no value", name)
	default:
		c.setFlag(name, values)
	}
	return used
}

func (c *conversion) setFlag(name string, values []string) {
	earlier := c.v.Args.Text(name)
	switch {
	case len(values) == 0:
		positive, negated := strings.CutPrefix(name, "no-")
		c.v.Args[positive] = !negated
	case len(values) > 1:
		var list []any
		for _, value := range values {
			list = append(list, flagValue(value))
		}
		c.v.Args[name] = list
	case earlier != "" && slices.Contains(joinable, name):
		c.v.Args[name] = earlier + "," + values[0]
	default:
		if earlier != "" && earlier != values[0] {
			c.leaveOut("--%s %s, since a later value replaces it", name, earlier)
		}
		c.v.Args[name] = flagValue(values[0])
	}
}

// longName spells a flag as a variant does. The flag is nil if the catalog lacks it.
func longName(catalog *flags.Catalog, written string, short bool) (string, *flags.Flag) {
	name := strings.ReplaceAll(strings.ToLower(written), "_", "-")
	for i, flag := range catalog.Flags {
		if !short || !slices.Contains(flag.Short, written) {
			continue
		}
		// Of -kvo and -nkvo, or -cb and -nocb, the longer is the negation.
		negated := slices.ContainsFunc(flag.Short, func(other string) bool {
			return written == "n"+other || written == "no"+other || written == "no-"+other
		})
		switch name = flag.Names[0]; {
		case negated:
			name = "no-" + name
		case written == "ngl":
			name = "n-gpu-layers"
		}
		return name, &catalog.Flags[i]
	}
	return name, catalog.Lookup(name)
}

func flagValue(word string) any {
	if jsonNumber.MatchString(word) {
		return json.Number(word)
	}
	// In a variant's map, null would remove a key and {} would change nothing.
	if object := (variant.Args{"": word}).Object(""); object != nil && !strings.Contains(word, "null") && !strings.Contains(text(object), "{}") {
		return object
	}
	return word
}

// withKey sets one key of a JSON flag, as vLLM's --flag.key does.
func withKey(object map[string]any, keys []string, word string) map[string]any {
	if object == nil {
		object = map[string]any{}
	}
	var value any = word
	if len(keys) > 1 {
		value = withKey(asMap(object[keys[0]]), keys[1:], word)
	} else if json.Valid([]byte(word)) {
		_ = variant.DecodeJSON([]byte(word), &value) // it is valid
	}
	object[keys[0]] = value
	return object
}

// takeLlamaVariables turns LLAMA_ARG_ variables into flags, where the gate sees
// them. Those that match no flag stay variables, which the engine still reads.
func (c *conversion) takeLlamaVariables(catalog *flags.Catalog) {
	for _, variable := range sortedKeys(c.env) {
		suffix, ok := strings.CutPrefix(variable, "LLAMA_ARG_")
		if !ok || c.v.Engine != variant.LlamaCpp || c.rendered.hadVariable(variable) {
			continue
		}
		suffix = cmp.Or(map[string]string{"N_PARALLEL": "PARALLEL", "BATCH": "BATCH_SIZE", "UBATCH": "UBATCH_SIZE", "ENDPOINT_METRICS": "METRICS"}[suffix], suffix)
		switch name, flag := longName(catalog, suffix, false); {
		case flag == nil:
		case flag.Max == 1:
			c.takeFlag(catalog, "--"+name+"="+take(c.env, variable), nil)
		case flag.Max == 0 && slices.Contains([]string{"1", "true", "on"}, c.env[variable]):
			delete(c.env, variable)
			c.setFlag(name, nil)
		}
	}
}
