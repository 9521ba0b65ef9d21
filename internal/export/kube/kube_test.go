package kube_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"club/internal/launch"
	"club/internal/testkit"
	"club/internal/verify"
)

func TestEveryBuiltInIsGatedOnItsOwnTerms(t *testing.T) {
	p := planner(t)
	for _, name := range p.Registry.BuiltInNames() {
		t.Run(name, func(t *testing.T) {
			l := testkit.Must(plan(t, p, name, options(1, 1)))(t)
			kinds := byKind(t, l.File)
			inCluster, err := p.Resolve(t.Context(),
				launch.Request{Variant: own(t, kinds["ConfigMap"].Data["variant.yaml"])})
			testkit.Check(t, err)
			testkit.Equal(t, verify.TargetOf(l.Variant), verify.TargetOf(inCluster))
			testkit.Equal(t, l.Variant.Model+l.Variant.ModelFile, inCluster.Model+inCluster.ModelFile)
			testkit.Equal(t, len(l.Variant.Files), len(inCluster.Files))

			pod := kinds["Deployment"].Spec.Template
			testkit.Equal(t, pod.Metadata.Labels, kinds["Service"].Spec.Selector)
			testkit.Equal(t, l.Variant.GPUs.Count, pod.Spec.Containers[0].Resources.Limits["nvidia.com/gpu"])
			testkit.Equal(t, len(l.Variant.Patches) > 0,
				slices.Contains(pod.Spec.Containers[0].Command, "/etc/club/edits.json"))
		})
	}
}

func TestLinkSettings(t *testing.T) {
	for _, test := range []struct{ variant, mode, variable, note string }{
		{"dual", "auto", "NCCL_P2P_DISABLE=1", "safe on any node"},
		{"dual", "force_on", "NCCL_P2P_LEVEL=NVL", "must have NVLink"},
		{"dual", "pcie_p2p", "NCCL_P2P_LEVEL=PHB", "must have working peer access"},
		{"dual-nvlink", "auto", "NCCL_P2P_LEVEL=NVL", "must have NVLink"},
	} {
		file := render(t, planner(t, "NVLINK_MODE="+test.mode, "NVIDIA_VISIBLE_DEVICES=2,3"),
			test.variant, options(1, 1))
		var decided []string
		for _, variable := range server(t, file).Env {
			if strings.HasPrefix(variable.Name, "NCCL_P2P") || strings.HasSuffix(variable.Name, "VISIBLE_DEVICES") {
				decided = append(decided, variable.Name+"="+variable.Value)
			}
		}
		testkit.Equal(t, []string{test.variable}, decided)
		testkit.Equal(t, true, strings.Contains(string(file), test.note))
	}
}

func TestNodesDivideTheCards(t *testing.T) {
	kinds := byKind(t, render(t, planner(t), "quad", options(1, 2)))
	set := kinds["LeaderWorkerSet"]
	leader, worker := set.Spec.Group.Leader.Spec.Containers[0], set.Spec.Group.Worker.Spec.Containers[0]
	testkit.Equal(t, []string{"4", "2", "$(LWS_WORKER_INDEX)"},
		[]string{leader.flag("--tensor-parallel-size"), leader.flag("--nnodes"), leader.flag("--node-rank")})
	testkit.Equal(t, append(leader.Args, "--headless"), worker.Args)
	testkit.Equal(t, 2, worker.Resources.Limits["nvidia.com/gpu"])
	testkit.Equal(t, []bool{true, false}, []bool{leader.Startup != nil, worker.Startup != nil})
	testkit.Equal(t, set.Spec.Group.Leader.Metadata.Labels, kinds["Service"].Spec.Selector)
	if set.Metadata.Name == kinds["Service"].Metadata.Name {
		t.Error("the Service has the name of the set's own")
	}
}

func TestTextStaysTextAndSecretsStayOut(t *testing.T) {
	mine := own(t,
		"extends: cpu\ndescription: \"a\\nkind: Pod\"\nargs: {chat-template: '$(HOME) $$'}\n"+
			"env: {A: '$(B)', MY_TOKEN: hunter2}\ncompose: {labels: {a: b}}")
	file := render(t, planner(t, "VLLM_API_KEY=hunter3", "HF_TOKEN=hunter4"), mine, options(1, 1))
	engine := server(t, file)
	testkit.Equal(t, "$$(HOME) $$$$", engine.flag("--chat-template"))
	testkit.Equal(t, "$$(B)", engine.Env[0].Value)
	reference := map[string]any{"name": "club", "key": "VLLM_API_KEY", "optional": false}
	testkit.Equal(t, "LLAMA_API_KEY", engine.Env[1].Name)
	testkit.Equal(t, reference, engine.Env[1].From["secretKeyRef"])
	testkit.Equal(t, reference, byKind(t, file)["Job"].Spec.Template.Spec.Containers[0].Env[1].From["secretKeyRef"])
	testkit.Equal(t, false, strings.Contains(string(file), "hunter"))
	testkit.Equal(t, true, strings.Contains(string(file), "Docker host: compose.labels."))
}

func TestAChangeGetsItsOwnGate(t *testing.T) {
	gate := func(shell ...string) string {
		return byKind(t, render(t, planner(t, shell...), "dual", options(1, 1)))["Job"].Metadata.Name
	}
	testkit.Equal(t, gate(), gate())
	if gate() == gate("NVLINK_MODE=force_on") {
		t.Error("other pods have the same Job, which would not run again")
	}
}

func TestNamesAreDistinctLabels(t *testing.T) {
	var names []string
	for _, name := range []string{"a-b", "a.b", "a_b", strings.Repeat("a", 50), strings.Repeat("a", 51)} {
		file := testkit.WriteFile(t, filepath.Join(t.TempDir(), name+".yaml"), "extends: cpu")
		got := byKind(t, render(t, planner(t), file, options(1, 1)))["Job"].Metadata.Name
		service, _, _ := strings.Cut(got, "-gate-")
		if len(got) > 63 || strings.ContainsAny(got, "._") || slices.Contains(names, service) {
			t.Errorf("%s gives %s, after %v", name, got, names)
		}
		names = append(names, service)
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		text            string
		replicas, nodes int
		want            string
	}{
		{"extends: dual", 0, 1, "--replicas must be"},
		{"extends: dual", 1, 3, "cannot be divided among 3"},
		{"extends: dual-nvlink", 1, 2, "must be in one machine"},
		{"extends: cpu", 1, 2, "--nodes is for vLLM"},
		{"extends: dual\nargs: {nnodes: 2}", 1, 2, "cannot go with --nodes"},
		{"extends: dual\nmodel: /models/mine", 1, 1, "cannot see a path"},
		{"extends: dual\ncompose: {volumes: ['/a:/b']}", 1, 1, "compose.volumes has no Kubernetes form"},
		{"extends: dual\nargs: {max-model-lenn: 1}", 1, 1, "did you mean"},
	} {
		_, err := plan(t, planner(t), own(t, test.text), options(test.replicas, test.nodes))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q gives %v, want %q", test.text, err, test.want)
		}
	}
}

func TestTheGateLearnsTheTask(t *testing.T) {
	file := render(t, planner(t), own(t, "extends: cpu\ntask: rerank"), options(1, 1))
	if !regexp.MustCompile(`"task": ?"rerank"`).Match(file) {
		t.Errorf("the gate's variant has no task:\n%s", file)
	}
}
