package author

import (
	"bytes"
	"io/fs"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"club/internal/variant"
	"club/variants"
)

func TestTheSchemaTakesEveryKeyAndBuiltInAndNoTypo(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schema()))
	compiler := jsonschema.NewCompiler()
	if err != nil || compiler.AddResource(schemaFile, document) != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile(schemaFile)
	validate := func(file []byte) error {
		var value any
		if err := yaml.Unmarshal(file, &value); err != nil {
			return err
		}
		return schema.Validate(value)
	}

	files, _ := fs.Glob(variants.FS, "*.yaml")
	for _, name := range files {
		if file, _ := variants.FS.ReadFile(name); validate(file) != nil {
			t.Errorf("%s: %v", name, validate(file))
		}
	}
	for _, bad := range []string{"prot: 1", "port: eighty", "gpus: {cuont: 2}"} {
		if validate([]byte(bad)) == nil {
			t.Errorf("%q passes", bad)
		}
	}
	for _, key := range variant.Keys() {
		if schema.Properties[key] == nil {
			t.Errorf("the schema lacks %s", key)
		}
	}
	if schema.Properties["args"].Properties["max-model-len"] == nil {
		t.Error("no flags are offered")
	}
}
