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
	details := types.ConfigDetails{
		WorkingDir:  "/",
		ConfigFiles: []types.ConfigFile{{Filename: "compose.yaml", Content: file}},
		Environment: types.Mapping(v.Secrets).Clone(),
	}
	project, err := loader.LoadWithContext(ctx, details, func(o *loader.Options) {
		// Left unresolved, keys that read other files are refused by name later.
		o.SkipExtends, o.SkipResolveEnvironment, o.SkipResolveLabels = true, true, true
		// Compiling Compose's schema takes a third of a render. What club itself
		// writes is held to it by the tests; the user's keys always are.
		o.SkipValidation = len(v.Compose) == 0
		o.Profiles = []string{"*"}
	})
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
