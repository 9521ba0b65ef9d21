package launch_test

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"

	"club/internal/engine/vllm"
	"club/internal/launch"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
	"club/internal/topology"
	"club/internal/variant"
)

func TestAUsersLinkSettingWinsOrIsTurnedDownAloud(t *testing.T) {
	const allocator = "PYTORCH_CUDA_ALLOC_CONF="
	nvlink, pcie := rigtest.NVLink(), rigtest.PCIe()
	tests := map[string]struct {
		rig           topology.Rig
		shell, set    []string
		want, warning string
	}{
		"level on PCIe": {pcie, []string{"NCCL_P2P_LEVEL=SYS"}, nil,
			"NCCL_P2P_LEVEL=SYS --disable-custom-all-reduce " + alone, "in place of the detected NCCL_P2P_DISABLE=1"},
		"disable on NVLink": {nvlink, []string{"NCCL_P2P_DISABLE=1"}, nil,
			"NCCL_P2P_DISABLE=1 max_split_size_mb:512", "in place of the detected NCCL_P2P_LEVEL=NVL"},
		"the same as detected": {nvlink, []string{"NCCL_P2P_LEVEL=NVL", "NCCL_P2P_DISABLE=0"}, nil, overNVL, ""},
		"expandable segments on NVLink": {nvlink,
			[]string{allocator + "expandable_segments:\tTrue, max_split_size_mb:128,x:[1:2,3:4]"}, nil,
			"NCCL_P2P_LEVEL=NVL max_split_size_mb:128,x:[1:2,3:4]", "expandable_segments:True is left out"},
		"segments off on PCIe": {pcie, []string{allocator + "expandable_segments:False"}, nil, pcieOnWSL2, ""},
		"all-reduce on PCIe": {pcie, nil, []string{"disable-custom-all-reduce=false"},
			"NCCL_P2P_DISABLE=1 max_split_size_mb:512", ""},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			l, s := machine{rig: test.rig, shell: test.shell}.launch(t, "dual", variant.Overrides{Set: test.set})
			testkit.Equal(t, test.want, s.link())
			wantWarning(t, l, test.warning)
		})
	}
}

func TestTheLogIsHeldOnlyToWhatThePlanIsSureOf(t *testing.T) {
	unknown := rigtest.NVLink()
	unknown.Pairs[0].PeerAccess = nil
	for name, test := range map[string]struct {
		rig    topology.Rig
		set    []string
		unsure bool
	}{
		"granted":                 {rigtest.NVLink(), nil, false},
		"unknown":                 {unknown, nil, true},
		"unknown, but turned off": {unknown, []string{"disable-custom-all-reduce"}, false},
		"PCIe":                    {rigtest.PCIe(), nil, false},
		"PCIe, but turned on":     {rigtest.PCIe(), []string{"disable-custom-all-reduce=false"}, true},
	} {
		_, s := machine{rig: test.rig}.launch(t, "dual", variant.Overrides{Set: test.set})
		identity, _ := launch.Identify(s.Labels)
		if identity.AllReduceUnsure != test.unsure {
			t.Errorf("%s: want %t", name, test.unsure)
		}
	}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// some takes, now and then, one of each group.
func some(r *rand.Rand, groups ...[]string) (taken []string) {
	for _, group := range groups {
		if r.IntN(3) == 0 {
			taken = append(taken, pick(r, group...))
		}
	}
	return taken
}

func TestNothingGivesSettingsThatCrashTogether(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	p := machine{}.planner(t)
	var withAllReduce, withSegments int
	for i := range 700 {
		rig := rigtest.Random(r)
		p.Rig = func(context.Context) (topology.Rig, error) { return rig, nil }
		request := launch.Request{Variant: pick(r, for3090s...),
			Allow: []string{"min-memory"}, Overrides: variant.Overrides{
				Link: pick(r, "", "auto", "nvlink", "p2p", "pcie"),
				Set: some(r,
					[]string{
						"disable-custom-all-reduce", "disable-custom-all-reduce=false", "no-disable-custom-all-reduce",
					},
					[]string{"tp=1", "tp=2", "pp=2"}),
				Env: some(r,
					[]string{"NCCL_P2P_LEVEL=SYS", "NCCL_P2P_LEVEL=NVL", "NCCL_P2P_LEVEL="},
					[]string{"NCCL_P2P_DISABLE=1", "NCCL_P2P_DISABLE=0"},
					[]string{
						"PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True",
						"PYTORCH_CUDA_ALLOC_CONF=a:b, expandable_segments : True",
					},
					[]string{"PYTORCH_ALLOC_CONF=expandable_segments:True",
						"PYTORCH_ALLOC_CONF=expandable_segments:False"}),
			}}
		l, err := plan(t, p, request)
		if err != nil || l.Variant.Engine != vllm.Engine.Name {
			continue
		}
		s := serviceOf(t, l)
		// Judged from the file alone: vLLM tries custom all-reduce unless told not to.
		allReduce := len(l.Cards) > 1 && s.flag("tensor-parallel-size") != "1" && !s.has("--disable-custom-all-reduce")
		segments := strings.Contains(s.env("PYTORCH_CUDA_ALLOC_CONF")+s.env("PYTORCH_ALLOC_CONF"), "True")
		if allReduce && segments || strings.Count(s.link(), "NCCL_") > 1 {
			t.Fatalf("case %d: %s gives %s", i, request.Command(p.Slot), s.link())
		}
		if allReduce {
			withAllReduce++
		} else if segments {
			withSegments++
		}
	}
	if withAllReduce < 20 || withSegments < 20 {
		t.Errorf("only %d cases had custom all-reduce and %d expandable segments", withAllReduce, withSegments)
	}
}
