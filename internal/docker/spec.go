package docker

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/compose-spec/compose-go/v2/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
)

// The labels by which "docker compose" knows its containers, networks and volumes.
const (
	projectLabel = "com.docker.compose.project"
	serviceLabel = "com.docker.compose.service"
	numberLabel  = "com.docker.compose.container-number"
	oneOffLabel  = "com.docker.compose.oneoff"
	hashLabel    = "com.docker.compose.config-hash"
	networkLabel = "com.docker.compose.network"
	volumeLabel  = "com.docker.compose.volume"
)

// Spec is a Compose service as Docker API requests.
type Spec struct {
	Name string
	// Restart is the policy that the container gets once it has proved itself.
	Restart string

	config            container.Config
	host              container.HostConfig
	networks, volumes []resource
}

// UntranslatedError names the keys of a service that club cannot pass on.
type UntranslatedError struct{ Keys []string }

func (e *UntranslatedError) Error() string {
	return "club cannot pass the Compose key " + strings.Join(e.Keys, ", ") + " on to Docker"
}

// Translate turns a project's service into a spec, without asking Docker.
// Each key is taken out of the service as it is translated, so that whatever
// is left over can be refused by name.
func Translate(project *types.Project, service string) (Spec, error) {
	unchanged := func(_ string, s types.ServiceConfig) (types.ServiceConfig, error) { return s, nil }
	project, err := project.WithServicesTransform(unchanged) // a deep copy
	if err != nil {
		return Spec{}, fmt.Errorf("copy the project: %w", err)
	}
	s := project.Services[service]
	spec := Spec{Name: take(&s.ContainerName), Restart: take(&s.Restart)}
	spec.config, spec.host = containerConfig(&s), hostConfig(&s)
	spec.translatePorts(&s)
	spec.translateMounts(project, &s)
	spec.translateNetworks(project, &s)
	keys, err := remainingKeys(s)
	if err != nil {
		return Spec{}, fmt.Errorf("read the service's remaining keys: %w", err)
	}
	if keys != nil {
		return Spec{}, &UntranslatedError{keys}
	}
	if err := container.ValidateRestartPolicy(parseRestart(spec.Restart)); err != nil {
		return Spec{}, err
	}
	maps.Copy(spec.config.Labels, map[string]string{
		projectLabel: project.Name, serviceLabel: service, numberLabel: "1", oneOffLabel: "False",
	})
	spec.config.Labels[hashLabel] = spec.Digest()
	return spec, nil
}

// take returns a field's value and clears it.
func take[T any](field *T) (value T) {
	value, *field = *field, value
	return value
}

// Digest is equal for specs that make the same container, whatever their
// values for the ignored labels.
func (s Spec) Digest(ignoredLabels ...string) string {
	config := s.config
	config.Labels = maps.Clone(config.Labels)
	for _, label := range append(slices.Clip(ignoredLabels), hashLabel) {
		delete(config.Labels, label)
	}
	parts := []any{s.Name, s.Restart, config, s.host}
	for _, n := range s.networks {
		parts = append(parts, n.name, n.endpoint)
	}
	data, _ := json.Marshal(parts) // the client encodes these same values
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// WithoutMount returns the spec without what it mounts at a target.
func (s Spec) WithoutMount(target string) Spec {
	s.host.Mounts = without(s.host.Mounts, func(m mount.Mount) bool { return m.Target == target })
	s.host.Binds = without(s.host.Binds, func(bind string) bool { return strings.Split(bind, ":")[1] == target })
	return s
}

// WithoutVariable returns the spec without a variable, if it has that value.
func (s Spec) WithoutVariable(name, value string) Spec {
	s.config.Env = without(s.config.Env, func(entry string) bool { return entry == name+"="+value })
	return s
}

// without leaves nil of an emptied list, since a digest tells the two apart.
func without[T any](list []T, unwanted func(T) bool) []T {
	return append([]T(nil), slices.DeleteFunc(slices.Clone(list), unwanted)...)
}

// Ports returns the TCP ports that the container publishes.
func (s Spec) Ports() []Port { return boundPorts(&s.host) }

// Mount is something mounted into the container.
type Mount struct {
	// Source is the path on the host, or "" for a volume and where it cannot be told.
	Source, Target string
	// Required is whether Docker refuses a Source that is missing.
	Required bool
	// ReadOnly is known only of a container that exists.
	ReadOnly bool
}

// Mounts returns what the container mounts.
func (s Spec) Mounts() []Mount {
	var mounts []Mount
	for _, m := range s.host.Mounts {
		if m.Type == mount.TypeBind {
			mounts = append(mounts, Mount{Source: m.Source, Target: m.Target, Required: true})
		} else {
			mounts = append(mounts, Mount{Target: m.Target})
		}
	}
	for _, bind := range s.host.Binds {
		parts := strings.Split(bind, ":")
		if !path.IsAbs(parts[0]) {
			parts[0] = "" // a volume's name
		}
		mounts = append(mounts, Mount{Source: parts[0], Target: parts[1]})
	}
	return mounts
}

// remainingKeys lists the keys that still hold a value.
func remainingKeys(s types.ServiceConfig) ([]string, error) {
	if s.Build != nil {
		return []string{"build"}, nil // compose-go cannot write all of it as JSON
	}
	data, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	var tree any
	err = json.Unmarshal(data, &tree)
	keys := leafKeys("", tree)
	slices.Sort(keys)
	return slices.Compact(keys), err
}

func leafKeys(at string, value any) (keys []string) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for key, child := range value {
			keys = append(keys, leafKeys(strings.TrimPrefix(at+"."+key, "."), child)...)
		}
	case []any:
		for _, item := range value {
			keys = append(keys, leafKeys(at, item)...)
		}
	default:
		keys = []string{at}
	}
	return keys
}
