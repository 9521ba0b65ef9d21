package launch_test

import (
	"maps"
	"strings"
	"testing"

	"club/internal/docker"
	"club/internal/launch"
	"club/internal/testkit"
	"club/internal/variant"
)

func TestALabelIsEnoughToMakeTheSameLaunchAgain(t *testing.T) {
	p := machine{shell: []string{"SPEC_N=2"}, slot: "b"}.planner(t)
	first, err := plan(t, p, launch.Request{Variant: "vllm/dual",
		Overrides: variant.Overrides{Set: []string{"download-dir=a b"}, Port: "9000"}})
	testkit.Check(t, err)
	s := serviceOf(t, first)
	testkit.Equal(t, "vllm-qwen36-27b-dual-b", s.ContainerName)

	identity, _ := launch.Identify(s.Labels)
	testkit.Equal(t, "env SPEC_N=2 club up dual --port 9000 --set 'download-dir=a b' --slot b",
		identity.Request.Command(p.Slot))
	p.Settings = machine{}.planner(t).Settings
	again := testkit.Must(plan(t, p, identity.Request))(t)
	testkit.Equal(t, string(first.File), string(again.File))
	testkit.Equal(t, first.Spec.Digest(), again.Spec.Digest())
}

func TestAPathIsRememberedWhole(t *testing.T) {
	p := machine{files: map[string]string{"trial.yaml": "extends: dual"}}.planner(t)
	dir := strings.TrimSuffix(p.Store.Cache, "/hub")
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	for _, ref := range []string{"trial.yaml", "~/trial.yaml"} {
		l := testkit.Must(plan(t, p, launch.Request{Variant: ref}))(t)
		testkit.Equal(t, dir+"/trial.yaml", l.Request.Variant)
	}
}

func TestSettingsLaidOverARequestTakeThePlaceOfItsOwn(t *testing.T) {
	own := variant.Overrides{Set: []string{"seed=1", "seeds=2", "config={a: 1}"}}
	laid := launch.Request{Variant: "dual", Overrides: own}.With("seed=3", "config={b: 2}", "link=pcie")
	testkit.Equal(t, []string{"seeds=2", "config={a: 1}", "seed=3", "config={b: 2}"}, laid.Set)
	testkit.Equal(t, "pcie", laid.Link)
	testkit.Equal(t, "seed=1", own.Set[0])
}

func TestAForeignContainerHasNoIdentity(t *testing.T) {
	for _, label := range []string{"", "{", "{}", `{"format": "x"}`} {
		if _, ok := launch.Identify(map[string]string{launch.IdentityLabel: label}); ok {
			t.Errorf("%q counts as an identity", label)
		}
	}
}

func TestParseSlot(t *testing.T) {
	for name, valid := range map[string]bool{
		"b": true, "gpu-2": true, "": false, "B": false, "../x": false, strings.Repeat("a", 41): false,
	} {
		if _, err := launch.ParseSlot(name); valid != (err == nil) {
			t.Errorf("%q gives %v", name, err)
		}
	}
}

func TestHostOf(t *testing.T) {
	both := docker.Info{ClassicGPUs: true, CDIGPUs: true}
	p := machine{}.planner(t)
	testkit.Equal(t, false, p.HostOf(both, nil).CDI)
	testkit.Equal(t, true, p.HostOf(docker.Info{CDIGPUs: true}, nil).CDI)
	testkit.Equal(t, true, machine{shell: []string{"CLUB_GPU_RUNTIME=CDI"}}.planner(t).HostOf(both, nil).CDI)

	other, s := machine{slot: "b"}.launch(t, "single-card", variant.Overrides{GPUs: "1"})
	ours := maps.Clone(s.Labels)
	ours[launch.SlotLabel] = string(launch.DefaultSlot)
	containers := []docker.Listing{
		{Labels: s.Labels, Running: true}, {Labels: s.Labels}, {Labels: ours, Running: true}, {Running: true},
	}
	testkit.Equal(t, []string{other.Rig.Cards[1].UUID}, p.HostOf(both, containers).Busy())
}

func TestASettingIsLaidOverARequest(t *testing.T) {
	original := launch.Request{Variant: "dual", Overrides: variant.Overrides{Set: []string{"seed=1"}, Link: "nvlink"}}
	for name, want := range map[string]string{
		"link":  "dual --link pcie --set seed=1",
		"other": "dual --link nvlink --set seed=1 --set other=pcie",
	} {
		if got := strings.Join(original.With(name+"=pcie").Words(), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
