package stress

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"club/internal/launch"
	"club/internal/measure"
	"club/internal/measure/workload"
	"club/internal/progress"
	"club/internal/testkit"
	"club/internal/testkit/standin"
	"club/internal/variant"
	"club/internal/verify"
)

// tamperer sees each chat request before the stand-in, and returns the body to pass
// on, or "" if it has answered.
type tamperer func(w http.ResponseWriter, body string) string

func say(w http.ResponseWriter, text string) string {
	quoted, _ := json.Marshal(text)
	fmt.Fprintf(w, `data: {"choices": [{"delta": {"content": %s}, "finish_reason": "stop"}], `+
		`"usage": {"prompt_tokens": 99999, "completion_tokens": 9}}`+"\n\ndata: [DONE]\n\n", quoted)
	return ""
}

var imageData = regexp.MustCompile(`base64,([^"]+)`)

// seeing names the colour that an image really has.
func seeing(w http.ResponseWriter, body string) string {
	match := imageData.FindStringSubmatch(body)
	if match == nil {
		return body
	}
	picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(match[1])))
	if err != nil {
		return say(w, err.Error())
	}
	red, green, _, _ := picture.At(9, 9).RGBA()
	names := map[[2]uint32]string{{0, 170}: "Green", {255, 140}: "Orange", {255, 255}: "Yellow"}
	return say(w, names[[2]uint32{red >> 8, green >> 8}])
}

func on(text string, answer func(http.ResponseWriter)) tamperer {
	return func(w http.ResponseWriter, body string) string {
		if strings.Contains(body, text) {
			answer(w)
			return ""
		}
		return seeing(w, body)
	}
}

func stress(t *testing.T, config standin.Config, identity *launch.Identity, tamper tamperer, only ...string) Report {
	t.Helper()
	engine := testkit.Must(standin.New(config))(t)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); len(body) > 0 {
			body = []byte(tamper(w, string(body)))
			if len(body) == 0 {
				return
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
		}
		engine.ServeHTTP(w, r)
	}))
	defer listener.Close()
	server := testkit.Must(measure.Open(t.Context(), listener.URL, "", ""))(t)
	server.Launch = identity
	quiet := func(progress.Event) {}
	subject := testkit.Must(workload.New(server, 0, quiet))(t)
	chosen := testkit.Must(Select(only))(t)
	return testkit.Must(Run(t.Context(), subject, chosen, quiet))(t)
}

func having(result verify.Result, report Report) string {
	var names []string
	for _, check := range report.Checks {
		if check.Result == result {
			names = append(names, check.Name)
		}
	}
	return strings.Join(names, " ")
}

func TestEachFaultFailsItsProbes(t *testing.T) {
	full := standin.Config{Context: 4096, Tools: true, Reasoning: true}
	with := func(mode string) standin.Config { c := full; c.Mode = mode; return c }
	saying := func(text string) func(http.ResponseWriter) { return func(w http.ResponseWriter) { say(w, text) } }
	const agents = "tool-result ide-agent multi-turn"
	const needles = "needle-small needle-medium needle-large needle-huge needle-full"
	cut := func(http.ResponseWriter) { panic(http.ErrAbortHandler) }
	var code strings.Builder
	for i := range 40 {
		fmt.Fprintf(&code, "moves[%d] = search(%d)\n", i, i*i)
	}
	passage := code.String()
	for name, c := range map[string]struct {
		config        standin.Config
		tamper        tamperer
		fail, missing string
	}{
		"healthy":   {full, seeing, "", ""},
		"llama.cpp": {standin.Config{Context: 2048, Mode: "llama-cpp"}, seeing, "", agents + " reasoning"},
		"plain chat": {standin.Config{Context: 2048}, on("image_url", func(w http.ResponseWriter) {
			http.Error(w, "standin is not a multimodal model", http.StatusBadRequest)
		}), "", agents + " vision reasoning"},
		"blind":            {full, on("image_url", saying("Blue")), "vision", ""},
		"calls as text":    {with("call-as-text"), seeing, agents, ""},
		"broken arguments": {with("broken-arguments"), seeing, agents, ""},
		"forgetful":        {full, on("password", saying("I do not know.")), needles, ""},
		"empty":            {full, on("diary.txt", saying(" ")), "tool-result", ""},
		"a long loop":      {full, on("warehouse", saying(strings.Repeat(passage, 5))), "coding", ""},
		"a second draft":   {full, on("warehouse", saying(passage+"Again:\n"+passage)), "", ""},
		"a cut stream":     {full, on("warehouse", cut), "coding", ""},
		"short thinking": {full, func(w http.ResponseWriter, body string) string {
			return seeing(w, strings.ReplaceAll(body, "essay", "note"))
		}, "reasoning", ""},
	} {
		t.Run(name, func(t *testing.T) {
			report := stress(t, c.config, nil, c.tamper)
			got := []any{having(verify.Fail, report), having(verify.NotApplicable, report), report.OK, report.Cause}
			if diff := cmp.Diff([]any{c.fail, c.missing, c.fail == "", measure.Cause("")}, got); diff != "" {
				t.Errorf("%s\n%#v", diff, report.Checks)
			}
		})
	}
}

func TestTheFullNeedleFitsWhateverTheVocabulary(t *testing.T) {
	const context = 100_000
	for _, the := range []string{" the ", " t h e "} {
		split := func(_ http.ResponseWriter, body string) string { return strings.ReplaceAll(body, " the ", the) }
		check := stress(t, standin.Config{Context: context}, nil, split, "needle-full").Checks[0]
		var tokens int
		_, err := fmt.Sscanf(check.Detail, "recalled a secret from %d tokens", &tokens)
		if err != nil || tokens < 0.91*context || tokens > 0.93*context {
			t.Errorf("with %q: %#v", the, check)
		}
	}
}

func TestADeathIsOneCause(t *testing.T) {
	var dead atomic.Bool
	config := standin.Config{Context: 8000, Tools: true, Reasoning: true}
	report := stress(t, config, nil, func(w http.ResponseWriter, body string) string {
		if dead.Load() || len(strings.Fields(body)) > 5000 {
			dead.Store(true)
			http.Error(w, "out of memory", http.StatusInternalServerError)
			return ""
		}
		return seeing(w, body)
	})
	last := report.Checks[len(report.Checks)-3:]
	if report.Cause != measure.Died || having(verify.Fail, report) != "needle-large needle-huge needle-full" ||
		!strings.Contains(last[0].Detail, "out of memory") || last[1].Detail != NotRun {
		t.Errorf("got %#v", report)
	}
}

func TestAVariantSaysWhatApplies(t *testing.T) {
	var v variant.Variant
	v.Args = variant.Args{"language-model-only": true, "tool-call-parser": "hermes", "reasoning-parser": "qwen3"}
	v.Verify.Skip = []string{"tools"}
	report := stress(t, standin.Config{Context: 4096, Tools: true}, &launch.Identity{Variant: v}, seeing)
	testkit.Equal(t, "tool-result ide-agent multi-turn vision", having(verify.NotApplicable, report))
	testkit.Equal(t, "reasoning", having(verify.Fail, report))
}
