package author

import (
	_ "embed"
	"encoding/json"
	"path/filepath"
	"slices"

	"club/internal/engine/engines"
	"club/internal/host"
	"club/internal/variant"
)

//go:embed variant.schema.json
var schemaKeys []byte

const schemaFile = "variant.schema.json"

// Modeline points an editor from a file in the user's variants folder to the schema.
const Modeline = "# yaml-language-server: $schema=../" + schemaFile + "\n"

// Schema returns the JSON Schema of a variant. It offers every engine's flags, and
// leaves judging them to club, which knows the version.
func Schema() []byte {
	var schema map[string]any
	_ = json.Unmarshal(schemaKeys, &schema) // a test validates it
	offered := map[string]any{}
	for _, e := range slices.Backward(engines.All) { // of two flags with one name, the default engine's stays
		catalog := e.Flags.Newest()
		for _, name := range catalog.Names() {
			if flag := catalog.Lookup(name); flag != nil {
				offered[name] = struct {
					Description string   `json:"description"`
					Examples    []string `json:"examples,omitempty"`
				}{e.Name + ": " + flag.Takes(), flag.Choices}
			}
		}
	}
	keys := schema["properties"].(map[string]any)
	keys["engine"] = map[string]any{"enum": variant.EngineNames()}
	keys["args"].(map[string]any)["properties"] = offered
	data, _ := json.MarshalIndent(schema, "", "  ")
	return append(data, '\n')
}

// InstallSchema writes the schema where Modeline points.
func InstallSchema(configDir string) error {
	return host.SaveFile(filepath.Join(configDir, schemaFile), Schema(), 0o644)
}
