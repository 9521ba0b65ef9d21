package compose

import (
	"context"
	"regexp"
	"strings"

	"github.com/compose-spec/compose-go/v2/loader"
	"github.com/compose-spec/compose-go/v2/types"

	"club/internal/variant"
)

var faultyKey = regexp.MustCompile(`services(?:\.` + Service + `|\[` + Service + `\])\.(\w+)`)

// Load validates a variant's rendered file and reads it as Compose would, with
// the variant's secrets filled in. What club starts comes from here alone.
func Load(ctx context.Context, file []byte, v variant.Variant) (*types.Project, error) {
	// Compiling Compose's schema takes a third of a render. What club itself
	// writes is held to it by the tests; the user's keys always are.
	project, err := load(ctx, file, v.Secrets, func(o *loader.Options) { o.SkipValidation = len(v.Compose) == 0 })
	if err == nil {
		return project, nil
	}
	problem := strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "validating compose.yaml:")), " ")
	key := "compose"
	if match := faultyKey.FindStringSubmatch(problem); match != nil {
		key += "." + match[1]
		problem = strings.Replace(problem, match[0], key, 1)
	}
	return nil, v.Errorf(key, "%s", problem)
}

// Reread loads a file that Load has accepted before, and leaves the references to secrets as they are.
func Reread(ctx context.Context, file []byte) (*types.Project, error) {
	return load(ctx, file, nil, func(o *loader.Options) { o.SkipValidation, o.SkipInterpolation = true, true })
}

func load(
	ctx context.Context, file []byte, secrets types.Mapping, adjust func(*loader.Options),
) (*types.Project, error) {
	details := types.ConfigDetails{
		WorkingDir:  "/",
		ConfigFiles: []types.ConfigFile{{Filename: "compose.yaml", Content: file}},
		Environment: secrets.Clone(),
	}
	return loader.LoadWithContext(ctx, details, adjust, func(o *loader.Options) {
		// Left unresolved, keys that read other files are refused by name later.
		o.SkipExtends, o.SkipResolveEnvironment, o.SkipResolveLabels = true, true, true
		o.Profiles = []string{"*"}
	})
}
