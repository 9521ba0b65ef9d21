package e2e

import (
	"strconv"
	"testing"

	"club/internal/openai"
	"club/internal/testkit"
	"club/internal/verify"
)

// BenchmarkParking compares a switch that resumes real llama.cpp with one that boots and gates it.
func BenchmarkParking(b *testing.B) {
	u := newRealUser(b)
	u.variant("other", "extends: cpu\nserved-name: other")
	u.run(0, "up", "cpu")
	booting := timed(func() { u.run(0, "switch", "other", "--park") })
	for b.Loop() {
		u.run(0, "switch", "-", "--park").says("Resuming")
	}
	resuming := b.Elapsed().Seconds() / float64(b.N)
	b.ReportMetric(resuming, "s/switch")
	b.ReportMetric(resuming/booting.Seconds(), "x-boot-and-gate")
}

// BenchmarkTheSameReply is why the proof of a return asks for a copy.
func BenchmarkTheSameReply(b *testing.B) {
	u := newRealUser(b)
	u.run(0, "up", "cpu", "--no-verify", "--set", "parallel=4", "--set", "spec-type=ngram-simple")
	for b.Loop() {
		for name, share := range u.sameReplies(load{clients: 3, tokens: 17}) {
			b.ReportMetric(share, name)
		}
	}
}

// sameReplies gives the share of greedy replies that equal the first, with the engine otherwise
// idle and under a load: for the proof's question, and for open ones.
func (u *user) sameReplies(l load) map[string]float64 {
	const tries = 20
	model := u.status().Model
	client := testkit.Must(openai.New(u.url(), ""))(u)
	asked := 0
	ask := func(question int) (witness verify.Witness, open string) {
		asked++
		witness = testkit.Must(verify.TakeWitness(u.Context(), verify.Target{URL: u.url()}))(u)
		return witness, testkit.Must(client.Chat(u.Context(), openai.Request{
			Model: model, Messages: openai.UserSays("Tell a story about the number " + strconv.Itoa(question) + "."),
			MaxTokens: 24, Temperature: new(0.0), CacheSalt: strconv.Itoa(asked), CachePrompt: new(false),
		}))(u).Content
	}
	var first verify.Witness
	var stories [tries]string
	for i := range tries {
		first, stories[i] = ask(i)
	}
	same := map[string]float64{}
	compare := func(how string) {
		var copies, opens, doubts float64
		for i := range tries {
			witness, story := ask(i)
			copies += oneIf(witness.Reply == first.Reply)
			opens += oneIf(story == stories[i])
			doubts += oneIf(first.Doubt(witness) != nil)
		}
		same["same-copy-"+how], same["same-open-"+how], same["doubts-"+how] = copies/tries, opens/tries, doubts/tries
	}
	compare("alone")
	_, stop := u.keepAsking(u.url(), model, l)
	defer stop()
	compare("batched")
	u.Logf("the proof's reply: %+v", first)
	return same
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
