//go:build k8s

package kube_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"club/internal/testkit"
)

func TestAPIServerAcceptsTheManifests(t *testing.T) {
	s, p := startAPIServer(t), planner(t)
	s.installLeaderWorkerSets(t)

	awkward := testkit.WriteFile(t, filepath.Join(t.TempDir(), "my_variant.v2-with-a-name-too-long-for-a-label.yaml"),
		"extends: dual\nenv: {A: 'on', B: '1:30', C: '', D: '0o17', E: '=', F: '1_000', G: 'y', H: \" a\\n\\tb\"}")
	for _, name := range append(p.Registry.BuiltInNames(), awkward) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			testkit.Check(t, s.apply(t, render(t, p, name, options(1, 1))))
			// Applied over the first, so that a change to an immutable field shows.
			testkit.Check(t, s.apply(t, render(t, planner(t, "VLLM_API_KEY=key", "PORT=9000"), name, options(3, 1))))
		})
	}
	for _, name := range []string{"dual", "quad", "qwen38-concurrency", awkward} {
		t.Run(filepath.Base(name)+" on two nodes", func(t *testing.T) {
			file := render(t, p, name, options(2, 2))
			testkit.Check(t, s.apply(t, file))
			for _, pod := range podsOfTheSet(t, file) {
				testkit.Check(t, s.apply(t, pod))
			}
		})
	}
	for nodes := 1; nodes <= 2; nodes++ {
		misspelled := bytes.ReplaceAll(render(t, p, "dual", options(1, nodes)),
			[]byte("startupProbe"), []byte("startProbe"))
		if err := s.apply(t, misspelled); err == nil || !strings.Contains(err.Error(), "startProbe") {
			t.Errorf("on %d nodes, an unknown field gives %v", nodes, err)
		}
	}
}

// podsOfTheSet makes Pods of its templates, whose values the set's schema does not judge.
func podsOfTheSet(t *testing.T, file []byte) (pods [][]byte) {
	type object = map[string]any
	for _, document := range decode[object](t, file) {
		if document["kind"] != "LeaderWorkerSet" {
			continue
		}
		group := document["spec"].(object)["leaderWorkerTemplate"].(object)
		for _, role := range []string{"leader", "worker"} {
			pod := group[role+"Template"].(object)
			pod["apiVersion"], pod["kind"] = "v1", "Pod"
			pod["metadata"].(object)["name"] = document["metadata"].(object)["name"].(string) + "-" + role
			data := testkit.Must(json.Marshal(pod))(t)
			pods = append(pods, data)
		}
	}
	testkit.Equal(t, 2, len(pods))
	return pods
}
