package share

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/distribution/reference"

	"club/internal/doctor/redact"
	"club/internal/remedy"
	"club/internal/variant"
	"club/patches"
)

// checkShareable refuses a variant that no removal could make work for others.
func checkShareable(v variant.Variant, builtIn []variant.Variant) error {
	if v.BuiltIn {
		return remedy.Attach(fmt.Errorf("%s is built in already", v.Name),
			"share your results on it with: club report\n"+
				"or make a variant of your own with: club new my-%s --from %[1]s", v.Name)
	}
	// Some file systems do not tell upper case from lower.
	isTaken := func(name string) bool { return strings.EqualFold(name, v.Name) }
	for _, b := range builtIn {
		if isTaken(b.Name) || slices.ContainsFunc(b.Aliases, isTaken) {
			return remedy.Attach(fmt.Errorf("the name %s belongs to the built-in variant %s", v.Name, b.Name),
				"give yours another with: club new NAME --from %s", v.Name)
		}
	}
	if filepath.IsAbs(v.Model) {
		return remedy.Attach(v.Errorf("model", "the model is a path on this machine, which nobody else has"),
			"name its Hugging Face repository there (model: org/name), and keep your path in override.yaml")
	}
	if image, err := reference.ParseNormalizedNamed(v.Image); err == nil && isPrivateRegistry(reference.Domain(image)) {
		return remedy.Attach(v.Errorf("image", "the image is in a private registry, which nobody else can reach"),
			"name a public image there, and keep yours in override.yaml")
	}
	for _, name := range v.Patches {
		if _, err := fs.Stat(patches.FS, name); err != nil {
			return remedy.Attach(v.Errorf("patches", "the patch %s does not ship with club", name),
				"contribute the patch first, or move it to override.yaml")
		}
	}
	return nil
}

func isPrivateRegistry(host string) bool {
	return host == "localhost" || strings.Contains(host, ":") || redact.Redactor{}.Finds(host)
}
