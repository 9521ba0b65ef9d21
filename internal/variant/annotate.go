package variant

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// Annotate puts a comment above each dotted key of a file that Encode wrote. One about a flag that
// the file lacks goes at its end.
func Annotate(file []byte, comments map[string]string) []byte {
	var document yaml.Node
	_ = yaml.Unmarshal(file, &document) // Encode writes a valid map
	root := document.Content[0]
	var absent []string
	for _, key := range slices.Sorted(maps.Keys(comments)) {
		// A comment may quote a model's files, which must not get a line of their own.
		comment := strings.Join(strings.FieldsFunc(comments[key], isBlank), " ")
		flag, isFlag := strings.CutPrefix(key, "args.")
		if found := findKey(root, key); found != nil {
			found.HeadComment = "# " + comment
		} else if isFlag {
			absent = append(absent, "# No "+flag+": "+comment)
		}
	}
	root.FootComment = strings.Join(absent, "\n")
	return encodeYAML(root)
}

func isBlank(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }

func findKey(mapping *yaml.Node, dotted string) *yaml.Node {
	key, inner, nested := strings.Cut(dotted, ".")
	for pair := range slices.Chunk(mapping.Content, 2) {
		switch {
		case mapping.Kind != yaml.MappingNode || pair[0].Value != key:
		case nested:
			return findKey(pair[1], inner)
		default:
			return pair[0]
		}
	}
	return nil
}
