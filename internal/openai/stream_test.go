package openai

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
)

const (
	hello    = `data: {"choices": [{"delta": {"content": "Hello"}}]}` + "\n\n"
	finished = `data: {"choices": [{"delta": {}, "finish_reason": "stop"}]}` + "\n\ndata: [DONE]\n\n"
)

func read(stream io.Reader) (Reply, error) {
	return (&Client{apiKey: testKey}).readStream(stream, func(Delta) {})
}

func TestBrokenStreams(t *testing.T) {
	megabyte := strings.Repeat("x", 1<<20)
	for _, c := range []struct{ stream, want string }{
		{"", "without [DONE], after 0 deltas"},
		{hello, "without [DONE], after 1 deltas"},
		{hello + "data: [DONE]\n\n", "without a finish reason"},
		{hello + `data: {"choi`, "not the expected JSON"},
		{`data: {"error": {"message": "dead ` + testKey + `"}}` + "\n\n" + finished, `an error: "dead ***"`},
		{"event: error\ndata: overloaded\n\n" + finished, `an error: "overloaded"`},
		{`error: {"code": 500, "message": "full"}` + "\n\n" + finished, `an error: "full"`},
		{`data: {"choices": [{"delta": {"tool_calls": [{"index": 1000000000}]}}]}` + "\n\n", "limit is 128"},
		{"data: " + strings.Repeat(megabyte, 9), "larger than"},
		{strings.Repeat("data: "+megabyte+"\n", 9), "larger than"},
		{strings.Repeat(strings.Replace(hello, "Hello", megabyte, 1), 9), "larger than"},
	} {
		_, err := read(strings.NewReader(c.stream))
		wantError(t, err, c.want)
	}
}

func TestAnyFramingGivesTheSameReplyAndAnyCutAnError(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		stream, want := randomStream(random)
		got, err := read(iotest.OneByteReader(strings.NewReader(stream)))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("seed %d: error %v (-want +got):\n%s", seed, err, diff)
		}
		cut := random.IntN(strings.LastIndex(stream, "]") + 1)
		if _, err := read(strings.NewReader(stream[:cut])); err == nil {
			t.Fatalf("seed %d: no error for a stream cut at byte %d", seed, cut)
		}
	}
}

func randomStream(random *rand.Rand) (string, Reply) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	stream, newline := pick("", "\ufeff"), pick("\n", "\r\n")
	send := func(data string) {
		event := pick("", "", ": ping\n\n", "id: 7\n", "event: message\n") + pick("data: ", "data:") + data + "\n\n"
		stream += strings.ReplaceAll(event, "\n", newline)
	}
	sendDelta := func(delta string) { send(`{"choices":` + pick("", "\ndata: ") + `[{"delta": {` + delta + `}}]}`) }

	want := Reply{FinishReason: "tool_calls", Usage: Usage{7, 9, nil}, ToolCalls: []ToolCall{{Name: "f"}, {Name: "g"}}}
	sendDelta(`"content": null, "tool_calls": [{"index": 0, "function": {"name": "f"}}, ` +
		`{"index": 1, "function": {"name": "g"}}]`)
	for range random.IntN(20) {
		text := pick(" ", "é", "\n\n", "data: [DONE]", `"`, "word")
		quoted, _ := json.Marshal(text)
		kind := random.IntN(4)
		switch kind {
		case 0, 1:
			want.ToolCalls[kind].Arguments += text
			sendDelta(fmt.Sprintf(`"tool_calls": [{"index": %d, "function": {"arguments": %s}}]`, kind, quoted))
		case 2:
			want.Reasoning += text
			field := pick(`"reasoning": T`, `"reasoning_content": T`, `"reasoning": T, "reasoning_content": T`)
			sendDelta(strings.ReplaceAll(field, "T", string(quoted)))
		default:
			want.Content += text
			sendDelta(`"content": ` + string(quoted))
		}
	}
	send(`{"choices": [{"finish_reason": "tool_calls"}], "usage": null, "error": null}`)
	const usage = `"usage": {"prompt_tokens": 7, "completion_tokens": 9}}`
	send(`{` + pick("", `"choices": [],`, `"choices": null,`) + usage)
	send("[DONE]")
	return strings.TrimSuffix(stream, pick("", newline+newline)), want
}

func BenchmarkStream(b *testing.B) {
	const deltas = 1000
	const event = `data: {"id":"chatcmpl-bf465b3e9d1644a8","object":"chat.completion.chunk",` +
		`"created":1798185101,"model":"m","choices":[{"index":0,"delta":{"content":" capital"},` +
		`"logprobs":null,"finish_reason":null,"token_ids":null}]}` + "\n\n"
	stream := strings.Repeat(event, deltas) + finished
	for b.Loop() {
		if _, err := read(strings.NewReader(stream)); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*deltas), "ns/delta")
}
