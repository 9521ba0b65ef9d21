package launch_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"club/internal/launch"
	"club/internal/testkit"
	"club/internal/variant"
)

func TestAChangedPortIsTheOnlyOnePublished(t *testing.T) {
	tests := map[string]struct {
		machine machine
		want    string
	}{
		"unchanged":     {machine{}, "127.0.0.1 8010:8000"},
		"override.yaml": {machine{files: map[string]string{"override.yaml": "port: 9000"}}, "127.0.0.1 9000:8000"},
		"as in Compose": {
			machine{files: map[string]string{"override.yaml": "compose: {ports: ['127.0.0.1:9000:8000']}"}},
			"127.0.0.1 9000:8000",
		},
		".env": {
			machine{files: map[string]string{".env": "\ufeffexport PORT=\"9000\" # mine\r\nBIND_HOST='::1'\r\n"}},
			"::1 9000:8000",
		},
		"shell": {machine{files: map[string]string{".env": "PORT=9000"}, shell: []string{"PORT=9001"}},
			"127.0.0.1 9001:8000"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			_, s := test.machine.launch(t, "dual", variant.Overrides{})
			var got []string
			for _, port := range s.Ports {
				got = append(got, fmt.Sprintf("%s %s:%d", port.HostIP, port.Published, port.Target))
			}
			testkit.Equal(t, []string{test.want}, got)
		})
	}
}

func TestOnTheHostsNetworkTheEngineBindsTheAddressItself(t *testing.T) {
	_, s := mine("compose: {network_mode: host}").launch(t, "mine", variant.Overrides{})
	testkit.Equal(t, "127.0.0.1:8010, 0 published",
		fmt.Sprintf("%s:%s, %d published", s.flag("host"), s.flag("port"), len(s.Ports)))
}

func TestAValueReachesTheEngineByteForByte(t *testing.T) {
	pieces := []string{
		"$", "$$", "${HOME}", "$HOME", "${X:?}", `"`, "'", `\`, " ", "\n", "\t", "\r",
		"#", ": ", "- ", "`id`", "*a", "&a", "!", "%", "|", ">", "~",
		`{"b": 1.10,  "a": "$x"}`, "[", "0777", "1e3", "0x1F", "12:30", "2026-01-01",
		"no", "Null", "<<", "=", "é", "🚀", "\u2028", "\u0085", "\ufeff",
	}
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 150 {
		parts := []string{pieces[i%len(pieces)]}
		for range i / len(pieces) {
			parts = append(parts, pick(r, pieces...))
		}
		value := strings.Join(parts, "")
		quoted := fmt.Sprintf("%+q", value)
		m := mine(fmt.Sprintf("image: any/flags:1\ndescription: %s\nargs: {text: %[1]s, json: {k: %[1]s}}\n"+
			"env: {A: %[1]s}\ncompose: {labels: {a: %[1]s}}", quoted))
		l, s := m.launch(t, "mine",
			variant.Overrides{Set: []string{"set=" + value}, Env: []string{"B=" + value, "C_TOKEN=x" + value}})

		var nested struct{ K string }
		testkit.Check(t, json.Unmarshal([]byte(s.flag("json")), &nested))
		identity, _ := launch.Identify(s.Labels)
		for place, got := range map[string]string{
			"args": s.flag("text"), "JSON": nested.K, "--set": s.flag("set"), "env": s.env("A"), "--env": s.env("B"),
			"secret": strings.TrimPrefix(s.env("C_TOKEN"), "x"),
			"label":  s.Labels["a"], "identity": identity.Variant.Env["A"],
		} {
			if got != value {
				t.Fatalf("%q arrives through %s as %q:\n%s", value, place, got, l.File)
			}
		}
	}
}

func TestASecretReachesTheEngineAndNothingElse(t *testing.T) {
	for name, keyVariable := range map[string]string{"dual": "VLLM_API_KEY", "cpu": "LLAMA_API_KEY"} {
		m := machine{shell: []string{"VLLM_API_KEY=s3cret$1", "HF_TOKEN=s3cret2"}}
		l, s := m.launch(t, name, variant.Overrides{Env: []string{"MY_PASSWORD=s3cret3"}})
		testkit.Equal(t, []string{"s3cret$1", "", "s3cret3"},
			[]string{s.env(keyVariable), s.env("HF_TOKEN"), s.env("MY_PASSWORD")})
		shown := fmt.Sprint(string(l.File), s.Labels, s.Command, l.Request.Command(l.Slot), l.Warnings)
		if strings.Contains(shown, "s3cret") {
			t.Errorf("a secret shows in:\n%s", shown)
		}
	}
}
