package docker

import (
	"testing"

	"github.com/compose-spec/compose-go/v2/loader"
	"github.com/compose-spec/compose-go/v2/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"

	"club/internal/testkit"
)

// projectWith loads a project whose service has the given keys, in flow style.
func projectWith(t *testing.T, keys string) *types.Project {
	t.Helper()
	file := "name: club\nnetworks: {proxy: {external: true}}\nvolumes: {cache: {name: c1, labels: {k: v}}}\n" +
		"services: {engine: {image: i, container_name: c1, " + keys + "}}"
	files := []types.ConfigFile{{Filename: "compose.yaml", Content: []byte(file)}}
	details := types.ConfigDetails{WorkingDir: "/", ConfigFiles: files, Environment: types.Mapping{}}
	return testkit.Must(loader.LoadWithContext(t.Context(), details))(t)
}

func translated(t *testing.T, keys string) Spec {
	t.Helper()
	return testkit.Must(Translate(projectWith(t, keys), "engine"))(t)
}

func TestDeviceRequests(t *testing.T) {
	reserve := func(request string) string {
		return "deploy: {resources: {reservations: {devices: [{capabilities: [gpu], " + request + "}]}}}"
	}
	gpu := [][]string{{"gpu"}}
	for keys, want := range map[string]container.DeviceRequest{
		reserve("driver: nvidia, device_ids: [GPU-a, GPU-b]"): {
			Driver: "nvidia", DeviceIDs: []string{"GPU-a", "GPU-b"}, Capabilities: gpu,
		},
		reserve("driver: cdi, device_ids: [nvidia.com/gpu=GPU-a]"): {
			Driver: "cdi", DeviceIDs: []string{"nvidia.com/gpu=GPU-a"}, Capabilities: gpu,
		},
		reserve("driver: nvidia, count: all"): {Driver: "nvidia", Count: -1, Capabilities: gpu},
		"devices: [nvidia.com/gpu=all]":       {Driver: "cdi", DeviceIDs: []string{"nvidia.com/gpu=all"}},
	} {
		testkit.Equal(t, []container.DeviceRequest{want}, translated(t, keys).host.DeviceRequests)
	}
}

func TestComposeRecognisesWhatIsMade(t *testing.T) {
	spec := translated(t, "labels: {a: b}, volumes: ['cache:/c']")
	testkit.Equal(t, map[string]string{
		"a":                                   "b",
		"com.docker.compose.project":          "club",
		"com.docker.compose.service":          "engine",
		"com.docker.compose.container-number": "1",
		"com.docker.compose.oneoff":           "False",
		"com.docker.compose.config-hash":      spec.Digest(),
	}, spec.config.Labels)
	testkit.Equal(t, "club_default", spec.host.NetworkMode)
	const project, network = "com.docker.compose.project", "com.docker.compose.network"
	testkit.Equal(t, map[string]string{project: "club", network: "default"}, spec.networks[0].labels)
	testkit.Equal(t, map[string]string{project: "club", "com.docker.compose.volume": "cache", "k": "v"},
		spec.volumes[0].labels)
}

func TestMounts(t *testing.T) {
	spec := translated(t, `volumes: ["cache:/c", "/logs:/l:ro,z", "cache:/z:z",
  {type: bind, source: /m, target: /models, read_only: true, bind: {create_host_path: false}}]`)
	testkit.Equal(t, []mount.Mount{
		{Type: mount.TypeVolume, Source: "c1", Target: "/c"},
		{Type: mount.TypeBind, Source: "/m", Target: "/models", ReadOnly: true, BindOptions: &mount.BindOptions{}},
	}, spec.host.Mounts)
	testkit.Equal(t, []string{"/logs:/l:ro,z", "c1:/z:rw,z"}, spec.host.Binds)
	want := []Mount{
		{Target: "/c"}, {Source: "/m", Target: "/models", Required: true},
		{Source: "/logs", Target: "/l"}, {Target: "/z"},
	}
	testkit.Equal(t, want, spec.Mounts())
}

func TestTheRestartPolicyIsHeldBack(t *testing.T) {
	spec := translated(t, "restart: unless-stopped")
	testkit.Equal(t, "unless-stopped", spec.Restart)
	testkit.Equal(t, container.RestartPolicy{}, spec.host.RestartPolicy)
}

func TestADigestIgnoresOnlyTheLabelsNamed(t *testing.T) {
	one, two := translated(t, "labels: {a: '1'}"), translated(t, "labels: {a: '2'}")
	if one.Digest() == two.Digest() || one.Digest("a") != two.Digest("a") {
		t.Error("the label does not count, or cannot be ignored")
	}
}

func TestASpecWithoutAPartIsAsIfItNeverHadIt(t *testing.T) {
	for _, volume := range []string{"/a:/kept", "{type: volume, target: /kept}"} {
		with := translated(t, "volumes: ["+volume+"], environment: {A: /kept}")
		testkit.Equal(t, translated(t, "").Digest(), with.WithoutMount("/kept").WithoutVariable("A", "/kept").Digest())
		testkit.Equal(t, with.Digest(), with.WithoutMount("/other").WithoutVariable("A", "/other").Digest())
	}
}

func TestTranslatingLeavesTheProjectAsItWas(t *testing.T) {
	const keys = "volumes: ['/a:/b'], healthcheck: {test: x}, networks: {proxy: {aliases: [a]}}, " +
		"deploy: {resources: {limits: {memory: 1g}}}"
	project := projectWith(t, keys)
	if _, err := Translate(project, "engine"); err != nil {
		t.Fatal(err)
	}
	testkit.Equal(t, projectWith(t, keys).Services, project.Services)
}
