package kube

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

type object = map[string]any

func encode(header string, documents ...object) ([]byte, error) {
	var out bytes.Buffer
	out.WriteString(header)
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	for _, document := range documents {
		if err := encoder.Encode(document); err != nil {
			return nil, fmt.Errorf("write the %s: %w", document["kind"], err)
		}
	}
	return out.Bytes(), nil
}

// literal keeps the kubelet from expanding $(NAME) in an argument or a variable.
func literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

func literals(words ...string) []string {
	escaped := make([]string, len(words))
	for i, word := range words {
		escaped[i] = literal(word)
	}
	return escaped
}

func digest(value any) string {
	data, _ := json.Marshal(value) // plain maps, lists and text
	return fmt.Sprintf("%.4x", sha256.Sum256(data))
}
