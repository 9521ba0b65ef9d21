package compose

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"club/internal/variant"
)

// The values below, with plain maps, lists and scalars, make up a document.
type (
	// section is a map that keeps its order.
	section []field
	field   struct {
		key   string
		value any
	}
	// commented has a line of explanation above it, unless that is empty.
	commented struct{ text, comment string }
	// quoted is text that always gets quotes.
	quoted string
	// interpolated is text whose "$" is meant for Compose. In all other text
	// it is escaped, so that a value reaches the engine byte for byte.
	interpolated string
)

// Older YAML parsers read these as booleans, numbers and merge keys.
var ambiguous = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|<<|=|[\d:_.,+-]+)$`)

func encode(document section, header string) ([]byte, error) {
	var out bytes.Buffer
	out.WriteString(header)
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(toNode(document)); err != nil {
		return nil, fmt.Errorf("write the Compose file: %w", err)
	}
	return out.Bytes(), nil
}

func toNode(value any) *yaml.Node {
	switch value := value.(type) {
	case section:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for _, f := range value {
			key, child := textNode(f.key), toNode(f.value)
			key.HeadComment, child.HeadComment = child.HeadComment, ""
			node.Content = append(node.Content, key, child)
		}
		return node
	case map[string]any:
		sorted := section{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			sorted = append(sorted, field{key, value[key]})
		}
		return toNode(sorted)
	case []any:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range value {
			node.Content = append(node.Content, toNode(item))
		}
		return node
	case commented:
		node := toNode(value.text)
		node.HeadComment = oneLine(value.comment)
		return node
	case quoted:
		node := toNode(string(value))
		node.Style = yaml.DoubleQuotedStyle
		return node
	case interpolated:
		return textNode(string(value))
	case string:
		return textNode(strings.ReplaceAll(value, "$", "$$"))
	case bool, json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
}

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if ambiguous.MatchString(text) || strings.ContainsFunc(text, notPrintable) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// Header is the comment at the top of a file that is rendered from a variant.
func Header(v variant.Variant, notes ...string) string {
	var header strings.Builder
	for _, line := range append([]string{"The variant " + v.Name + ", rendered by club.", v.Description}, notes...) {
		if text := oneLine(line); text != "" {
			header.WriteString("# " + text + "\n")
		}
	}
	return header.String()
}

// oneLine keeps a user's text from leaving its comment.
func oneLine(text string) string { return strings.Join(strings.FieldsFunc(text, notPrintable), " ") }

func notPrintable(r rune) bool { return !unicode.IsPrint(r) }
