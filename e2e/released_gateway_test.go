package e2e

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"club/internal/testkit"
)

// call makes a request that is written like "GET /health", with the key of the released .env.
func (u *user) call(url, route, body string) answer {
	u.Helper()
	method, path, _ := strings.Cut(route, " ")
	request := testkit.Must(http.NewRequestWithContext(u.Context(), method, url+path, strings.NewReader(body)))(u)
	request.Header.Set("Authorization", "Bearer pa$$word")
	response, err := http.DefaultClient.Do(request)
	u.check(err)
	defer response.Body.Close()
	return answer{response.StatusCode, response.Header, string(testkit.Must(io.ReadAll(response.Body))(u))}
}

func TestReleasedGateway(t *testing.T) {
	u := newReleasedUser(t)
	u.run(0, upOnCards("pair")...)
	url := u.serve("--json", "--rig", "rig.json")
	u.wantFields("serve", u.gateway.stdout.String())

	u.wantRoutes(url)
	metrics := u.call(url, "GET /metrics", "").body
	for _, line := range releasedSection(t, "gateway.txt", "metrics").lines() {
		if !strings.Contains("\n"+metrics, "\n"+line) {
			t.Errorf("no line of /metrics starts with %q", line)
		}
	}

	u.wantFields("GET /health", u.call(url, "GET /health", "").body)
	u.wantFields("GET /v1/models", u.call(url, "GET /v1/models", "").body)
	u.wantFields("the gateway's errors", u.call(url, "GET /no/such/route", "").body)
	var state string
	u.eventually("the gateway has taken a sample", func() bool {
		state = u.call(url, "GET /club/state", "").body
		return !strings.Contains(state, `"samples":[]`) && !strings.Contains(state, `"samples":null`)
	})
	u.wantFields("GET /club/state", state)
}

func (u *user) wantRoutes(url string) {
	u.Helper()
	const chat = `{"model": "default", "max_tokens": 4, "messages": [{"role": "user", "content": "Hello"}]}`
	// The stand-in lacks most of these routes. Its own 404 shows as well that a request was passed on.
	for _, route := range releasedSection(u, "gateway.txt", "passed on").lines() {
		direct := u.call(u.url(), route, strings.Replace(chat, "default", "pair-model", 1))
		got := u.call(url, route, chat)
		if got.status != direct.status || strings.Contains(got.body, "unknown_route") {
			u.Errorf("%s is not passed on: got %d %s", route, got.status, got.body)
		}
	}
	for _, line := range releasedSection(u, "gateway.txt", "its own").lines() {
		route, want, _ := strings.Cut(line, " -> ")
		status, text, _ := strings.Cut(want, " ")
		got := u.call(url, route, "")
		if strconv.Itoa(got.status) != status || !strings.Contains(got.body, text) {
			u.Errorf("%s: got %d %.200s, want %s", route, got.status, got.body, want)
		}
	}
}

func TestReleasedGatewaySwitch(t *testing.T) {
	u := newUser(t)
	u.variant("broken", "extends: a\nenv: {STANDIN_EXIT: 1}")
	url := u.serve("--on-demand")
	u.wantAnswer(ask(t.Context(), url, "broken"), http.StatusServiceUnavailable, `"variant_failed"`)
	u.wantFields("GET /club/state after a failure", u.call(url, "GET /club/state", "").body)

	var accepted answer
	u.eventually("the gateway is no longer busy", func() bool {
		accepted = u.call(url, "POST /club/switch", `{"variant": "a"}`)
		return accepted.status != http.StatusConflict
	})
	u.wantAnswer(accepted, http.StatusAccepted, `"a"`)
	u.wantFields("POST /club/switch", accepted.body)
}
