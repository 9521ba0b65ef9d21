package gateway

import (
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"club/internal/launch"
	"club/internal/progress"
	"club/internal/switcher"
)

// surveyed is a slot that can only be asked what it offers.
type surveyed struct{ Slot }

func (surveyed) Survey(context.Context) (Survey, error) {
	return Survey{Offers: []launch.Offer{{Name: "quad", Reason: "needs 4 cards"}}}, nil
}

// before returns a gateway in front of an engine that serves the model "qwen".
func before(t *testing.T, engine http.HandlerFunc, options Options) (*Gateway, string) {
	upstream := httptest.NewServer(engine)
	t.Cleanup(upstream.Close)
	g := New(surveyed{}, options, func(progress.Event) {})
	status := switcher.Status{Variant: "dual", State: switcher.Serving, URL: upstream.URL, Model: "qwen"}
	g.door.afterLook(switcher.Backend{Status: status, Run: "1", Models: []string{"qwen"}, APIKey: "inner"}, 0)
	server := httptest.NewServer(g.routes())
	t.Cleanup(server.Close)
	return g, server.URL
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Got-Key", r.Header.Get("Authorization")+r.Header.Get("X-Api-Key"))
	_, _ = w.Write(body)
}

func post(ctx context.Context, url, body string, headers ...string) (status int, header http.Header, text string) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err.Error()
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, response.Header, string(data)
}

func await(holds func() bool) {
	for !holds() {
		time.Sleep(time.Millisecond)
	}
}

func TestOnlyTheModelsNameIsChanged(t *testing.T) {
	_, url := before(t, echo, DefaultOptions)
	random := rand.New(rand.NewPCG(9, 9))
	others := []string{`"a":{"model":"default"}`, `"b" : "\"model\":\"default\\"`, `"c":[1.10,{"d":"}"}]`, `"é\u00e9":null`, "\n\t\"e\":1e3 "}
	for i := range 200 {
		asked, served := []string{"default", "dual", "qwen", "my-lora"}[i%4], "qwen"
		if asked == "my-lora" {
			served = asked
		}
		fields := append([]string{`"model" : "NAME"`}, others[:random.IntN(len(others)+1)]...)
		random.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
		body := " {" + strings.Join(fields, ",") + "}"
		if _, _, got := post(t.Context(), url+"/v1/completions", strings.Replace(body, "NAME", asked, 1)); got != strings.Replace(body, "NAME", served, 1) {
			t.Fatalf("%s with %s became %s", body, asked, got)
		}
		mangled := body[:random.IntN(len(body))]
		if status, _, got := post(t.Context(), url+"/v1/completions", mangled); got != mangled {
			t.Fatalf("%q became %d %q", mangled, status, got)
		}
	}
}

func TestWhoMayAskForWhat(t *testing.T) {
	keyed := DefaultOptions
	keyed.APIKey = "outer"
	_, open := before(t, echo, DefaultOptions)
	_, locked := before(t, echo, keyed)
	const chat, control = "/v1/chat/completions", "/club/switch"
	for _, test := range []struct {
		url, body string
		headers   []string
		want      int
	}{
		{open + chat, "", nil, 200},
		{open + chat, "", []string{"Host", "localhost:8000"}, 200},
		{open + chat, "", []string{"Host", "rebound.example:8000"}, 403},
		{open + chat, "", []string{"Origin", "http://other.example"}, 403},
		{open + control, `{"variant":"quad"}`, []string{"Sec-Fetch-Site", "same-site"}, 403},
		{open + control, `{"variant":"quad"}`, nil, 409},
		{open + control, `{"variant":"../quad.yaml"}`, nil, 404},
		{open + control, `{"variant":"quad","set":["x=1"]}`, nil, 400},
		{open + "/sleep", "", nil, 404},
		{open + "/v1/load_lora_adapter", "", nil, 404},
		{open + chat + "/../../../reset_prefix_cache", "", nil, 404},
		{open + chat + "/%2e%2e/x", "", nil, 404},
		{locked + chat, "", nil, 401},
		{locked + control, "", []string{"Authorization", "Bearer inner"}, 401},
		{locked + chat, "", []string{"Authorization", "Bearer outer", "Host", "rig.example"}, 200},
		{locked + "/v1/messages", "", []string{"X-Api-Key", "outer"}, 200},
	} {
		status, header, body := post(t.Context(), test.url, test.body, test.headers...)
		if status != test.want || status == http.StatusOK && header.Get("Got-Key") != "Bearer inner" {
			t.Errorf("%+v: got %d %s, and the engine got %q", test, status, body, header.Get("Got-Key"))
		}
	}
}

func TestWaitingIsBounded(t *testing.T) {
	for code, limits := range map[string]Limits{
		"wait_timeout":      {Wait: time.Millisecond, Waiting: 9, WaitingBytes: 99, RequestBytes: 99},
		"queue_full":        {Wait: time.Hour, Waiting: 0, WaitingBytes: 99, RequestBytes: 99},
		"queue_full, bytes": {Wait: time.Hour, Waiting: 9, WaitingBytes: 1, RequestBytes: 99},
		"request_too_large": {Wait: time.Hour, Waiting: 9, WaitingBytes: 99, RequestBytes: 1},
	} {
		g, url := before(t, echo, Options{Limits: limits})
		g.door.hold(+1)
		status, header, body := post(t.Context(), url+"/v1/embeddings", "{}")
		var answer struct {
			Error struct{ Code, Message string }
		}
		if json.Unmarshal([]byte(body), &answer) != nil || answer.Error.Message == "" || !strings.HasPrefix(code, answer.Error.Code) ||
			(status == http.StatusServiceUnavailable) != (header.Get("Retry-After") != "") || len(g.door.state().waiting) > 0 {
			t.Errorf("%s: got %d %s", code, status, body)
		}
	}
}

func TestAClientThatLeavesIsForgotten(t *testing.T) {
	arrived, cancelled := make(chan struct{}), make(chan struct{})
	g, url := before(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.ReadAll(r.Body)
		close(arrived)
		<-r.Context().Done()
		close(cancelled)
	}, DefaultOptions)
	ctx, leave := context.WithCancel(t.Context())
	go post(ctx, url+"/v1/completions", "{}")
	<-arrived
	g.door.hold(+1)
	go post(ctx, url+"/v1/completions", "{}")
	await(func() bool { return len(g.door.state().waiting) == 1 })
	leave()
	<-cancelled
	await(func() bool { state := g.door.state(); return state.inFlight+len(state.waiting) == 0 })
}

func TestALookFromBeforeASwitchOpensNothing(t *testing.T) {
	g, _ := before(t, echo, DefaultOptions)
	stale := g.door.state().seen
	_, epoch := g.door.beforeLook()
	g.door.hold(+1)
	g.door.hold(-1)
	if g.door.afterLook(stale, epoch); g.door.state().open != nil {
		t.Error("the door is open")
	}
}
