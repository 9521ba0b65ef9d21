package launch_test

import (
	"regexp"
	"strings"
	"testing"

	"club/internal/launch"
	"club/internal/launch/fit"
	"club/internal/testkit"
	"club/internal/topology"
)

func TestWhatIsSetUpToSleep(t *testing.T) {
	const socket, mended = "sleep-socket", "sleep-socket wake-kv-cache"
	tests := map[string]struct {
		variant, setting string
		typed            launch.Parking
		patches          string
	}{
		"by default":                  {},
		"by the setting":              {setting: "Yes", patches: mended},
		"by the flag":                 {typed: launch.ParkOn, patches: mended},
		"the flag wins":               {setting: "on", typed: launch.ParkOff},
		"the checkpoint needs none":   {setting: "checkpoint"},
		"a release that wakes well":   {"image: vllm/vllm-openai:v0.29.0", "on", "", socket},
		"a tag that names no release": {"image: vllm/vllm-openai:nightly", "on", "", socket},
		"a release that is too old":   {variant: "image: vllm/vllm-openai:v0.23.0", setting: "on"},
		"a patch that it has already": {"patches: [wake-kv-cache]", "on", "", "wake-kv-cache sleep-socket"},
		"the user's own no":           {variant: "args: {enable-sleep-mode: false}", setting: "on"},
		"on the host's network":       {variant: "compose: {network_mode: host}", setting: "on"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			m := mine(test.variant)
			m.shell = []string{"PARK=" + test.setting}
			l := testkit.Must(m.planner(t).Plan(t.Context(), launch.Request{Variant: "mine", Park: test.typed}))(t)
			var names []string
			for _, one := range l.Patching.Patches {
				names = append(names, one.Name)
			}
			testkit.Equal(t, test.patches, strings.Join(names, " "))
			s := serviceOf(t, l)
			testkit.Equal(t, test.patches != "", s.has("--enable-sleep-mode"))
			testkit.Equal(t, test.patches != "", s.env("NCCL_SOCKET_IFNAME") == "lo")
			testkit.Equal(t, "", s.env("VLLM_SERVER_DEV_MODE"))
		})
	}
}

func TestSleepKeepsTheCompileCaches(t *testing.T) {
	cacheOf := func(parking launch.Parking) string {
		l := testkit.Must(plan(t, machine{}.planner(t), launch.Request{Variant: "dual", Park: parking}))(t)
		return regexp.MustCompile(`club-cache-\w+`).FindAllString(string(l.File), 1)[0]
	}
	testkit.Equal(t, cacheOf(launch.ParkOff), cacheOf(launch.ParkOn))
}

func TestABadSettingOfParkIsNamed(t *testing.T) {
	_, err := plan(t, machine{shell: []string{"PARK=always"}}.planner(t), launch.Request{Variant: "cpu"})
	testkit.ErrorContains(t, err, `PARK (environment): must be on, off, sleep or checkpoint, not "always"`)
}

func TestFitCountsWhatSleepLeavesOnTheCards(t *testing.T) {
	sleepers := func(name string, set ...string) *fit.Sleepers {
		request := withSet(name, set...)
		request.Park = launch.ParkOn
		return testkit.Must(machine{}.planner(t).Fit(t.Context(), request, rtx3090))(t).Sleepers
	}
	const each = 1100 * topology.MiB
	testkit.Equal(t, &fit.Sleepers{Each: each, Room: 1}, sleepers("dual"))
	testkit.Equal(t, &fit.Sleepers{Each: each, Room: 0}, sleepers("dual", "gpu-memory-utilization=0.95"))
	testkit.Equal(t, nil, sleepers("single-card")) // the checkpoint leaves nothing
}
