package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"club/internal/testkit"
	"club/internal/verify"
)

const markup = `<img src=x onerror=alert(1)><b>bold</b>`

// The steps share a browser and their boots. Each begins where the one before has ended.
func TestThePageShowsWhatRunsAndSwitches(t *testing.T) {
	u := newBrowsingUser(t).everySlot()
	u.variant("b", "extends: a\nserved-name: model-b\ndescription: "+markup)
	u.variant("slow", "extends: a\nenv: {STANDIN_BOOT: 1h}")
	u.variant("huge", "extends: a\ngpus: {count: 8, min-memory: 900GiB}")
	u.variant("absent", "extends: a\nmodel: org/not-downloaded")
	u.variant("misplaced", "extends: a\nmodel: "+u.path("no-such-folder"))
	u.variant("mounting", fmt.Sprintf("extends: a\ncompose: {volumes: ['%s:/notes:ro']}", u.path("model")))
	u.variant("side", "extends: a\nserved-name: model-side\ntask: embed\nslot: "+u.slot+"\nidle: 1s")
	u.run(0, "up", "a", "--set", "max-model-len=16000")
	b := u.browse(u.serve("--park"))

	b.seeWhatRuns()
	b.seeTheVariants()
	b.seeRequests()
	b.switchByKeyboard()
	b.chooseARiskyVariant()
	b.cancelSwitches()
	b.seeAFailedBoot()
	b.seeAnUnverifiedVariant()
	b.seeAFailedGate()
	b.startASideSlot()

	if problems := b.problems.String(); problems != "" {
		t.Errorf("the browser reports:\n%s", problems)
	}
	u.check(u.gateway.Process.Signal(syscall.SIGTERM))
	b.shows("#away", "not answering")
}

func (b *browser) seeWhatRuns() {
	b.await(`document.querySelector("#status h2")?.textContent === "a"`)
	b.shows("#status", "serving", "Started with --set max-model-len=16000")
	b.shows("#facts", "Context16,000 tokens", "KV cache612,960 tokens")
	b.shows("#endpoint", b.url+"/v1")
	b.want(`document.querySelectorAll("#checks li").length === 8`)
	b.shows("#checks li:has(.good)", "reachable")
}

func (b *browser) seeTheVariants() {
	b.shows("#variants", markup)
	b.shows("#variants li:has(.badge)", "16,000 tokens of context")
	b.shows("#variants li:has([data-variant=absent])", "must download")
	b.shows("#unfit li:has([data-variant=huge]:disabled)", "Cannot run here: ")
	b.shows("#unfit li:has([data-variant=misplaced]:disabled)", "there are no weights at")
	b.lacks("li:has([data-variant=misplaced])", "download")
}

func (b *browser) seeRequests() {
	b.wantAnswer(ask(b.Context(), b.url, markup), http.StatusNotFound, "")
	b.wantAnswer(b.call(b.url, "POST /v1/chat/completions",
		`{"model": "default", "stream": true, "stream_options": {"include_usage": true}, "messages": [`+question+`]}`,
	), http.StatusOK, "Paris")
	b.shows("#requests tbody tr", "default → a", "tokens/s", "answered")
	b.want(`document.querySelector("#requests tbody tr").querySelectorAll("td:empty").length === 1`) // the cache's hits
	b.shows("#requests tbody tr:last-child", markup, "the engine refused it")
	b.lacks("body", "What is the capital")
	b.lacks("#requests", "Paris")
	b.want(`!document.querySelector("main img, main b")`)

	for _, width := range []int64{390, 320} {
		b.do(chromedp.EmulateViewport(width, 640))
		b.want(`document.documentElement.scrollWidth <= document.documentElement.clientWidth`)
		b.want(`document.querySelector("#variants").getBoundingClientRect().top + scrollY < innerHeight`)
	}
}

func (b *browser) switchByKeyboard() {
	// The button keeps the focus while the charts grow.
	b.do(chromedp.Focus(chromedp.CSS("[data-variant=b]")))
	b.await(`document.querySelector("#charts path").getAttribute("d").split("L").length > 2`)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.shows("dialog[open]", "Switch to b?", "It replaces a in the main slot", "max-model-len=16000. That is dropped")
	if status := b.status(); status.Variant != "a" || status.Switch != nil {
		b.Fatalf("it did not wait for an answer: %+v", status)
	}
	b.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	b.shows("#history li", "a → b", "verified", "a parked")
	b.shows("#status", "serving")
	b.shows("#facts", "Parked")
	b.shows("#variants li:has([data-variant=a])", "Parked in host memory")
	b.wantAnswer(ask(b.Context(), b.url, "default"), http.StatusOK, "model-b")
}

func (b *browser) chooseARiskyVariant() {
	b.choose("mounting")
	b.click("#proceed")
	b.shows("#error", "The last change failed", "a terminal must allow it")
	b.shows("#error code", "club up mounting")
}

func (b *browser) cancelSwitches() {
	b.choose("slow")
	b.click("#proceed")
	b.shows("#progress:has(progress)", "slow")
	b.shows("#checks", "slow: no results")
	b.lacks("#checks", "pass")
	b.click("#cancel-switch")
	b.shows("#error", "the switch to slow was cancelled", "All is as it was before")
	b.shows("#history li", "rolled-back")
	b.click("[data-dismiss]")
	b.awaitNo("#error *")

	// A dialog that was opened before follows a switch from a terminal.
	b.choose("slow")
	fromShell := b.command("up", "a", "--env", "STANDIN_BOOT=1h").start()
	b.shows("dialog[open]:has(#proceed:disabled)", "Another switch is in progress")
	b.click("#cancel")
	b.shows("#progress", "expected to take about")
	b.click("#cancel-switch")
	fromShell.exits(1).says("cancelled")
}

func (b *browser) seeAFailedBoot() {
	b.run(1, "up", "a", "--env", "STANDIN_EXIT=1", "--env", "STANDIN_LOG=torch.OutOfMemoryError: CUDA out of memory.")
	b.shows("#error", "a did not start", "A card ran out of memory.", "use smaller ones")
	b.shows("#error pre", "torch.OutOfMemoryError")
}

func (b *browser) seeAnUnverifiedVariant() {
	b.run(0, "up", "a", "--no-verify")
	b.shows("#checks", "a: no results, since it is not checked yet")
	b.lacks("#checks", "pass")
	b.awaitNo("#error *")

	b.choose("a")
	b.shows("dialog[open]", "Restart a?")
	b.run(0, "verify")
	b.awaitNo("dialog[open]")
}

func (b *browser) seeAFailedGate() {
	const token = "hf_abcdefghijklmnopqrstuvwx"
	const log = "Received request 1: prompt: 'my diary'\nsigned in: " + token
	b.run(3, "up", "b", "--keep-failed", "--env", "STANDIN_MODE=cut-stream", "--env", "STANDIN_LOG="+log)
	failed := slices.DeleteFunc(b.lastSwitch().Checks,
		func(check verify.Check) bool { return check.Result != verify.Fail })
	if len(failed) < 2 {
		b.Fatalf("want several checks to fail, got %v", failed)
	}
	b.shows("#error", "b failed its checks", "left in place")
	for _, check := range failed {
		b.shows("#error ul", check.Name+check.Detail)
		b.shows("#checks", check.Name+check.Detail)
	}
	b.shows("#error pre", "signed in: [hidden]", "Application startup complete")
	b.lacks("#error pre", "my diary", token)

	b.run(0, "recover")
	b.awaitNo("#error *")
}

func (b *browser) startASideSlot() {
	// A slot has no container while its first variant is being downloaded.
	silentHub := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		<-r.Context().Done()
	}))
	b.Cleanup(silentHub.Close)
	fromShell := b.command("up", "absent", "--slot", b.slot, "--port", freePort(b))
	fromShell.Env = append(slices.Clip(fromShell.Env), "HF_ENDPOINT="+silentHub.URL)
	fromShell.start()
	b.shows("#slots", "switching")
	b.click("#cancel-switch")
	fromShell.wait()
	fromShell.says("cancelled")

	b.choose("side")
	b.shows("dialog[open]", "Start side?", "It starts in the slot "+b.slot+", and replaces nothing")
	b.click("#proceed")
	b.shows("#slots li", "side", "model model-side · embeddings", "resting", "The next request wakes it")
	b.lacks("#slots", "stopped", "club up")
	b.shows("#checks", "side passed")
	b.await(`document.querySelector("#status h2").textContent === "a"`)
}

func TestThePageAsksForTheKey(t *testing.T) {
	u := newBrowsingUser(t)
	u.write(".env", "VLLM_API_KEY=the-key")
	b := u.browse(u.serve())
	b.do(chromedp.SendKeys(chromedp.CSS("#key"), "another"+kb.Enter))
	b.shows("#key-error", "not the right one")
	b.want(`document.querySelector("main").hidden`)
	b.do(chromedp.KeyEvent("the-key" + kb.Enter))
	b.shows("#status", "Nothing is running")
	b.do(chromedp.Reload())
	b.shows("#status", "Nothing is running")
	b.want(`document.querySelector("#key-form").hidden && localStorage.length === 0`)

	// An unknown figure and a pause each lift the pen; a zero does not.
	b.want(`import("/club/assets/charts.js").then(({line}) => {
		const samples = [[0, 1], [1, 0], [2, null], [3, 1], [60, 1]]
			.map(([second, value]) => ({time: second * 1000, value}));
		return line(samples, (sample) => sample.value, 1, 60_000).replace(/[^ML]/g, "") === "MLMM";
	})`)

	// A tab that is back from the background may have only quiet samples.
	b.want(`import("/club/assets/charts.js").then(({showCharts}) => {
		const samples = [{time: 0, decode_tokens_per_second: 0, prefill_tokens_per_second: 42}];
		showCharts({samples, now: 0, slots: [], rig: {}});
		return document.querySelector("#charts").textContent.match(/peak \d+/g).join() === "peak 42";
	})`)

	// The stand-in does not tell of its cache's hits.
	b.want(`import("/club/assets/requests.js").then(({showRequests}) => {
		showRequests({requests: [{wait_seconds: 75, cached_tokens: 1024, outcome: "wait_timeout"}]});
		return /1 min 15 s1,024waited too long/.test(document.querySelector("#requests").textContent);
	})`)

	// The machine may have no cards, so a pair is handed to the page.
	b.want(`import("/club/assets/cards.js").then(({showCards}) => {
		const card = (index) => ({index, name: "RTX 3090", memory_bytes: 24 * 2 ** 30});
		showCards({samples: [], rig: {cards: [card(0), card(1)], pairs: [{a: 0, b: 1, nvlinks: 4}]}});
		return /Card 1 · RTX 3090.*of 24.0 GiB.*4 links.*NVLink/.test(document.querySelector("#cards").textContent);
	})`)
}

func TestAnotherPageCannotSwitch(t *testing.T) {
	u := newBrowsingUser(t)
	url := u.serve()
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html><title>another page</title>")
	}))
	defer other.Close()
	b := u.browse(other.URL)
	b.want(fmt.Sprintf(`fetch(%q, {method: "POST", mode: "no-cors", body: '{"variant": "a"}'}).then(() => true)`,
		url+"/club/switch"))
	if metrics := testkit.Must(u.get(url + "/metrics"))(t); !strings.Contains(metrics, `"403"} 1`) {
		t.Errorf("want one refusal in:\n%s", metrics)
	}
	u.wantNothing()
}
