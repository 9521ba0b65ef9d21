package docker

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/system"

	"club/internal/testkit"
)

func TestAPullsProgressIsSummedOverItsLayers(t *testing.T) {
	const stream = `{"status":"Pulling from vllm/vllm-openai","id":"v0.25.1"}
{"status":"Already exists","id":"z"}
{"status":"Downloading","progressDetail":{"current":10,"total":100},"id":"a"}
{"status":"Downloading","progressDetail":{"current":5,"total":50},"id":"b"}
{"status":"Download complete","progressDetail":{},"id":"a"}
{"status":"Extracting","progressDetail":{"current":1,"total":100},"id":"a"}
`
	var got [][2]int64
	record := func(done, total int64) { got = append(got, [2]int64{done, total}) }
	testkit.Check(t, followPull(strings.NewReader(stream), record))
	testkit.Equal(t, [][2]int64{{10, 100}, {15, 150}, {105, 150}}, got)
}

func TestAPullThatFailsMidwayIsAnError(t *testing.T) {
	for stream, want := range map[string]string{
		`{"error":"no space left"}`:                   "no space left",
		`{"errorDetail":{"message":"no space left"}}`: "no space left",
		`{"status":"Downl`:                            "unexpected EOF",
	} {
		if err := followPull(strings.NewReader(stream), func(_, _ int64) {}); err == nil || err.Error() != want {
			t.Errorf("%s gives %v, want %q", stream, err, want)
		}
	}
}

func TestOnlyAnEngineOnThisMachineIsLocal(t *testing.T) {
	for host, want := range map[string]bool{
		"unix:///var/run/docker.sock": true, "tcp://localhost:2375": true, "tcp://127.0.0.1:2375": true,
		"tcp://[::1]:2375": true, "tcp://0.0.0.0:2375": true,
		"tcp://192.0.2.1:2375": false, "tcp://localhost.example:2375": false, "ssh://me@localhost": false, "%": false,
	} {
		if isLocal(host) != want {
			t.Errorf("isLocal(%q) is not %t", host, want)
		}
	}
}

func TestOffersCDI(t *testing.T) {
	folderWith := func(name, kind string) system.Info {
		dir := t.TempDir()
		testkit.WriteFile(t, filepath.Join(dir, name), "kind: "+kind)
		return system.Info{CDISpecDirs: []string{dir + "/none", dir}}
	}
	tests := map[string]struct {
		info system.Info
		want bool
	}{
		"no CDI":           {system.Info{}, false},
		"listed":           {system.Info{DiscoveredDevices: []system.DeviceInfo{{ID: "nvidia.com/gpu=0"}}}, true},
		"another's device": {system.Info{DiscoveredDevices: []system.DeviceInfo{{ID: "amd.com/gpu=0"}}}, false},
		"spec":             {folderWith("nvidia.yaml", "nvidia.com/gpu"), true},
		"another's spec":   {folderWith("amd.json", "amd.com/gpu"), false},
		"spec set aside":   {folderWith("nvidia.yaml.bak", "nvidia.com/gpu"), false},
	}
	for name, test := range tests {
		if describe(test.info).CDIGPUs != test.want {
			t.Errorf("%s: want %t", name, test.want)
		}
	}
}
