package engines_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"club/internal/author"
	"club/internal/author/importer"
	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/engine/monitor"
	"club/internal/export/kube"
	"club/internal/launch"
	"club/internal/openai"
	"club/internal/testkit"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/variant/settings"
	"club/internal/weights"
	"club/variants"
)

// toy has only what an engine must have, and one setting.
var toy = &engine.Engine{
	Name: "toy", Title: "Toy", Port: 7000, KeyVariable: "TOY_API_KEY",
	Settings: []variant.Setting{{Name: "TOY_LENGTH", Key: "args.length"}},
	CommandLine: engine.CommandLine{
		Program:    []string{"toy-server"},
		ModelWords: func(modelPath string) []string { return []string{"--weights", modelPath} },
	},
	ReadTraits: func(r *engine.ArgReader) engine.Traits { return engine.Traits{Context: r.Count("length")} },
}

const toyVariant = `{description: A toy, engine: toy, image: "toy:v1.0", model: org/toy, gpus: 2, args: {length: 8}}`

func plannerWith(t *testing.T, mine string, shell ...string) *launch.Planner {
	t.Helper()
	dir := t.TempDir()
	testkit.WriteFile(t, filepath.Join(dir, "variants", "mine.yaml"), mine)
	return &launch.Planner{
		Registry: testkit.Must(variant.Open(variants.FS, dir))(t),
		Settings: testkit.Must(settings.Load(shell, filepath.Join(dir, ".env"), false))(t),
		Store:    weights.Store{ModelDir: dir, Cache: dir},
		Slot:     launch.DefaultSlot,
		Rig:      func(context.Context) (topology.Rig, error) { return topology.Open("nvlink") },
		Host:     func(context.Context) launch.Host { return launch.Host{} },
	}
}

func TestAThirdEngineTakesOneLine(t *testing.T) {
	engines.Add(t, toy)
	planner := plannerWith(t, toyVariant, "TOY_LENGTH=64", "MAX_MODEL_LEN=1", "VLLM_API_KEY=secret")
	ctx, request := t.Context(), launch.Request{Variant: "mine"}

	testkit.Equal(t, nil, author.Linter{Planner: planner}.Check(ctx, "mine", true))
	testkit.Contains(t, string(author.Schema()), `"toy"`)

	l := testkit.Must(planner.Plan(ctx, request))(t)
	testkit.Check(t, l.Err())
	testkit.Contains(t, string(l.File), "--weights", "--length", `"64"`, "8000:7000", "TOY_API_KEY")
	for _, foreign := range []string{"max-model-len", "tensor-parallel-size", "NCCL", "triton-cache", "--metrics"} {
		if strings.Contains(string(l.File), foreign) {
			t.Errorf("another engine's %s is in:\n%s", foreign, l.File)
		}
	}

	_, process, err := planner.PlanProcess(ctx, request)
	testkit.Check(t, err)
	testkit.Equal(t, []string{"toy-server", "--weights"}, process.Command[:2])

	cluster := kube.Options{Replicas: 1, Nodes: 1, ClubImage: "club:1", VolumeSize: "1Gi", Secret: "club"}
	testkit.Contains(t, string(testkit.Must(cluster.Plan(ctx, planner, request, nil))(t).File), "containerPort: 7000")
}

func TestWhatAnEngineLacksIsNotSupported(t *testing.T) {
	engines.Add(t, toy)
	planner, ctx, request := plannerWith(t, toyVariant), t.Context(), launch.Request{Variant: "mine"}

	testkit.Contains(t, testkit.Must(planner.Fit(ctx, request, 0))(t).Reason, "club does not know how Toy uses memory")

	cluster := kube.Options{Replicas: 1, Nodes: 2, ClubImage: "club:1", VolumeSize: "1Gi", Secret: "club"}
	_, err := cluster.Plan(ctx, planner, request, nil)
	testkit.ErrorContains(t, err, "--nodes is for vLLM, and mine runs toy")

	_, err = importer.Importer{Registry: planner.Registry}.Import(ctx,
		importer.Request{Text: "toy-server --weights a/b"})
	testkit.ErrorContains(t, err, "no command that starts an engine")

	_, err = plannerWith(t, strings.Replace(toyVariant, "gpus", "patches: [any], gpus", 1)).Plan(ctx, request)
	testkit.ErrorContains(t, err, "for vLLM only")
}

func TestAnEngineNeedNotSayAnythingAboutItself(t *testing.T) {
	engines.Add(t, toy)
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	client := testkit.Must(openai.New(server.URL, ""))(t)
	testkit.Equal(t, engine.Props{}, monitor.Props(t.Context(), client))
}

func TestAnUnknownEngineIsNotTheDefault(t *testing.T) {
	_, err := plannerWith(t, toyVariant).Plan(t.Context(), launch.Request{Variant: "mine"})
	testkit.ErrorContains(t, err, `engine must be one of vllm, llama.cpp, not "toy"`)

	const label = `{"format": 1, "variant": {"engine": "toy"}}`
	identity, ours := launch.Identify(map[string]string{launch.IdentityLabel: label})
	e := engines.Of(identity.Variant)
	if _, known := e.Phase("Loading weights took"); !ours || known || e.Name != "toy" || e.Pool != nil {
		t.Errorf("the container is ours: %t, and its engine is %+v", ours, e)
	}
	_, err = e.Traits(identity.Variant)
	testkit.ErrorContains(t, err, `no engine named "toy"`)
	_, err = e.Configure(identity.Variant, topology.Placement{})
	testkit.ErrorContains(t, err, `no engine named "toy"`)
}

func TestNoEngineNamedMeansTheFirst(t *testing.T) {
	v := testkit.Must(plannerWith(t, "{image: a, model: b/c}").Registry.Plain("mine"))(t)
	testkit.Equal(t, engines.All[0].Name, v.Engine)
	identity, _ := launch.Identify(map[string]string{launch.IdentityLabel: `{"format": 1}`})
	testkit.Equal(t, engines.All[0].Name, identity.Variant.Engine)
}
