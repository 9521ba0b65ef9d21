// Package compose turns a variant and its placement into a Compose file.
// Rendering is a pure function: it needs no Docker, weights or network.
package compose

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net"
	"path/filepath"
	"strconv"
	"strings"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/topology"
	"club/internal/variant"
)

const (
	// Service is the name of the one service in every file.
	Service = "engine"
	// CacheLabel marks a compile cache's volume, and names the image it is for.
	CacheLabel = variant.LabelPrefix + "cache"
)

// Input is everything that a file is rendered from.
type Input struct {
	Project   string
	Variant   variant.Variant
	Placement topology.Placement
	Setup     engine.Setup
	// ModelPath is the model's path inside the container.
	ModelPath string
	Mounts    []Mount
	// PatchDigest stands for the edits made to the engine.
	PatchDigest string
	Labels      map[string]string
	// CDI is whether cards are requested through CDI and not the classic runtime.
	CDI, WSL2 bool
	// CPUs are the cores that the engine is kept on, if any.
	CPUs string
	// Notes go into the comment at the top.
	Notes []string
}

// Mount is a host path that the container reads.
type Mount struct{ Source, Target string }

func (m Mount) readOnly() section {
	return section{
		{"type", "bind"}, {"source", m.Source}, {"target", m.Target}, {"read_only", true},
		// Docker would make a missing folder, empty and owned by root.
		{"bind", section{{"create_host_path", false}}},
	}
}

// Render returns the Compose file.
func Render(in Input) ([]byte, error) {
	service, volumes := in.service()
	file := section{{"name", in.Project}, {"services", section{{Service, service}}}}
	if networks := externalNetworks(service); len(networks) > 0 {
		file = append(file, field{"networks", networks})
	}
	maps.Copy(volumes, externalVolumes(in.Variant))
	if len(volumes) > 0 {
		file = append(file, field{"volumes", volumes})
	}
	return encode(file, Header(in.Variant, in.Notes...))
}

// service returns the service and the named volumes that it needs.
func (in Input) service() (section, map[string]any) {
	v, eng := in.Variant, engines.Of(in.Variant)
	service := section{
		{"image", v.Image},
		{"container_name", v.Container},
		{"restart", "unless-stopped"},
		{"stop_grace_period", "30s"},
	}
	if eng.SharedMemory {
		service = append(service, field{"ipc", "host"}, field{"shm_size", "16gb"})
	}
	host, port := "0.0.0.0", eng.Port
	if v.Compose["network_mode"] == "host" {
		host, port = v.Bind, v.Port
	} else {
		published := net.JoinHostPort(v.Bind, strconv.Itoa(v.Port)) + ":" + strconv.Itoa(port)
		service = append(service, field{"ports", []any{quoted(published)}})
	}
	mounts, volumes := in.volumes(eng)
	if set := v.PatchSet; set != nil {
		// The engine starts only if the set's command succeeds. Its flags follow
		// as arguments, where the shell does not read them.
		script := "{\n" + set.Command + "\n} && exec " + strings.Join(eng.Program, " ") + ` "$@"`
		service = append(service, field{"entrypoint", []any{"sh", "-c", script, "sh"}})
		mounts = append(mounts, Mount{set.Folder, set.MountPath()}.readOnly())
	}
	service = append(service,
		field{"command", in.command(eng, host, port)},
		field{"environment", in.environment(eng)},
		field{"volumes", mounts},
	)
	if len(in.Placement.Cards) > 0 {
		service = append(service, field{"deploy", in.deploy()})
	}
	if in.CPUs != "" {
		service = append(service, field{"cpuset", commented{in.CPUs, "the cores nearest to the cards"}})
	}
	labels := map[string]any{}
	for name, value := range in.Labels {
		labels[name] = value
	}
	return withUserKeys(append(service, field{"labels", labels}), v.Compose), volumes
}

func (in Input) command(eng *engine.Engine, host string, port int) []any {
	var words []any
	for _, word := range eng.Command(in.ModelPath, in.Variant.ServedNames, in.Setup.ArgsAt(host, port)) {
		reason := ""
		if strings.HasPrefix(word, "--") {
			reason = in.Setup.Reasons[word]
		}
		words = append(words, commented{word, reason})
	}
	return words
}

func (in Input) environment(eng *engine.Engine) map[string]any {
	env := map[string]any{}
	for name, folder := range eng.CacheEnv(in.Variant) {
		env[name] = commented{folder, "a cache that is kept between boots"}
	}
	for name, value := range in.Setup.Env {
		if variant.IsSecretReference(name, value) {
			env[name] = interpolated(value)
		} else {
			env[name] = commented{value, in.Setup.Reasons[name]}
		}
	}
	if _, chosen := env[visibleDevices]; !chosen && len(in.Placement.Cards) > 0 {
		in.pinCards(env)
	}
	return env
}

func (in Input) volumes(eng *engine.Engine) (mounts []any, volumes map[string]any) {
	for _, mount := range in.Mounts {
		mounts = append(mounts, mount.readOnly())
	}
	// Kernels compiled from one image, or from unpatched code, are wrong for another.
	code := append([]string{in.Variant.Image, in.PatchDigest, in.patchSetKey()}, in.Variant.Patches...)
	key := sha256.Sum256([]byte(strings.Join(code, "\n")))
	volumes = map[string]any{}
	for _, cache := range eng.CachesOf(in.Variant) {
		if in.Variant.MountsAt(cache.Path) {
			continue
		}
		name := fmt.Sprintf("club-cache-%x-%s", key[:6], cache.Name)
		if dir := in.Variant.CacheDir; dir != "" {
			mounts = append(mounts, section{
				{"type", "bind"}, {"source", filepath.Join(dir, name)}, {"target", cache.Path},
				{"bind", section{{"create_host_path", true}}},
			})
			continue
		}
		mounts = append(mounts, cache.Name+"-cache:"+cache.Path)
		volumes[cache.Name+"-cache"] = section{
			{"name", name},
			{"labels", section{{CacheLabel, in.Variant.Image}}},
		}
	}
	return mounts, volumes
}

func (in Input) patchSetKey() string {
	if set := in.Variant.PatchSet; set != nil {
		return set.Folder + " " + set.Command
	}
	return ""
}
