package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"club/internal/testkit"
	"club/internal/verify"
)

// Thoughts in the syntax of two families' templates.
const (
	qwenThought = "<think>\nEasy.\n</think>\n\n"
	seedThought = "<seed:think>Easy.</seed:think>"
)

// forced is what a model too small to think or call tools is made to write.
type forced struct{ thought, call string }

// gateForced returns checks 4 and 6 of the running engine. A proxy adds a grammar that leaves the model
// only that text, so the engine generates it and its own parsers read it. The other checks are turned away.
func (u *user) gateForced(f forced) (tools, reasoning verify.Check) {
	engine := httputil.NewSingleHostReverseProxy(testkit.Must(url.Parse(u.url()))(u))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && !f.impose(r) {
			http.Error(w, "nothing is forced for this", http.StatusBadRequest)
			return
		}
		engine.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	report := decode[verify.Report](u.run(1, "verify", "--json", "--url", proxy.URL, "--expect", "tools,reasoning"))
	return report.Checks[3], report.Checks[5]
}

// impose reports whether there is a text for a request, and then makes it the only one.
func (f forced) impose(r *http.Request) bool {
	var request map[string]any
	body, _ := io.ReadAll(r.Body)
	if json.Unmarshal(body, &request) != nil {
		return false
	}
	var text string
	switch {
	case request["tools"] != nil && f.call != "":
		text = f.thought + "Let me look. " + f.call
	case strings.Contains(string(body), "47 + 38"):
		text = f.thought + "It is 85."
	default:
		return false
	}
	if request["tool_choice"] == nil { // else the gate forces a call by itself
		grammar := "root ::= " + strconv.Quote(text)
		request["grammar"], request["structured_outputs"] = grammar, map[string]string{"grammar": grammar}
	}
	body, _ = json.Marshal(request)
	r.Body, r.ContentLength = io.NopCloser(strings.NewReader(string(body))), int64(len(body))
	return true
}

func (u *user) wantCheck(got verify.Check, want verify.Result, detail string) {
	u.Helper()
	u.Logf("%s: %s", got, got.Detail)
	if got.Result != want || !strings.Contains(got.Detail, detail) {
		u.Errorf("want %s to be %s with %q", got.Name, want, detail)
	}
}

// llama.cpp derives its parsers from the template, and takes no grammar beside tools.
func TestRealEngineProvesItsReasoningParser(t *testing.T) {
	u := newParallelRealUser(t)
	template := u.write("thinks.jinja", `{% for m in messages %}<|im_start|>{{ m.role }}
{% if m.reasoning_content %}<think>
{{ m.reasoning_content }}
</think>

{% endif %}{{ m.content }}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}`)
	u.variant("thinks", "extends: cpu\nfiles: {template: {model: "+template+"}}\n"+
		"args: {chat-template-file: 'file:template', reasoning-format: deepseek}")
	u.run(0, "up", "thinks", "--no-verify")

	_, reasoning := u.gateForced(forced{thought: qwenThought})
	u.wantCheck(reasoning, verify.Pass, `thought for 1 words, then said "It is 85."`)
	_, reasoning = u.gateForced(forced{thought: seedThought})
	u.wantCheck(reasoning, verify.Fail, "does not fit the model")
}
