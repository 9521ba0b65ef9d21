// Package schema describes variant files to editors, for completion.
package schema

import (
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"club/internal/flags"
	"club/internal/variant"
)

//go:embed variant.schema.json
var keys []byte

const fileName = "variant.schema.json"

// Modeline points an editor from a file in the user's variants folder to the schema.
const Modeline = "# yaml-language-server: $schema=../" + fileName + "\n"

// JSON returns the JSON Schema of a variant. It offers both engines' flags, and
// leaves judging them to club, which knows the version.
func JSON() []byte {
	var schema map[string]any
	_ = json.Unmarshal(keys, &schema) // a test validates it
	offered := map[string]any{}
	for _, engine := range []string{variant.LlamaCpp, variant.VLLM} {
		catalog := flags.Closest(variant.Variant{Engine: engine})
		for _, name := range catalog.Names() {
			if flag := catalog.Lookup(name); flag != nil {
				offered[name] = struct {
					Description string   `json:"description"`
					Examples    []string `json:"examples,omitempty"`
				}{engine + ": " + flag.Takes(), flag.Choices}
			}
		}
	}
	schema["properties"].(map[string]any)["args"].(map[string]any)["properties"] = offered
	data, _ := json.MarshalIndent(schema, "", "  ")
	return append(data, '\n')
}

// Install writes the schema where Modeline points.
func Install(configDir string) error {
	if err := os.MkdirAll(configDir, 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(configDir, fileName), JSON(), 0o644, renameio.WithTempDir(configDir))
}
