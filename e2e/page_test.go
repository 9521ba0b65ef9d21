package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"club/internal/testkit"
)

func TestThePageShowsWhatRunsAndSwitches(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)><b>bold</b>`
	u := newBrowsingUser(t)
	u.variant("b", "extends: a\nserved-name: model-b\ndescription: "+markup)
	u.variant("slow", "extends: a\nenv: {STANDIN_BOOT: 1h}")
	u.variant("huge", "extends: a\ngpus: {count: 8, min-memory: 900GiB}")
	u.variant("absent", "extends: a\nmodel: org/not-downloaded")
	u.run(0, "up", "a")
	url := u.serve("--park")
	b := u.browse(url)

	b.await(`document.querySelector("#status h2")?.textContent === "a"`)
	b.shows("#status", "serving")
	b.shows("#endpoint", url+"/v1")
	b.want(`document.querySelectorAll("#checks li").length === 8`)
	b.shows("#checks li:has(.good)", "reachable")
	b.shows("#variants", markup)
	b.shows("#variants li:has([data-variant=absent])", "must download")
	b.shows("#unfit li:has([data-variant=huge]:disabled)", "Cannot run here: ")
	b.want(`!document.querySelector("main img, main b")`)
	b.do(chromedp.EmulateViewport(320, 640))
	b.want(`document.documentElement.scrollWidth <= document.documentElement.clientWidth`)

	// The button keeps the focus while the charts grow, so the keyboard alone can switch.
	b.do(chromedp.Focus(chromedp.CSS("[data-variant=b]")))
	b.await(`document.querySelector("#charts path").getAttribute("d").split("L").length > 2`)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.shows("dialog[open]", "Switch to b?")
	u.wantServing("a")
	b.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	b.shows("#history li", "a → b")
	b.shows("#history li .good", "verified")
	b.shows("#status", "serving")
	b.shows("#history li", "a parked")
	b.shows("#facts", "Parked")
	b.shows("#variants li:has([data-variant=a])", "Parked in host memory")
	u.wantServing("b", "a")

	b.do(chromedp.Click(chromedp.CSS("[data-variant=slow]")), chromedp.Click(chromedp.CSS("#proceed")))
	b.shows("#progress:has(progress)", "slow")
	u.eventually("slow boots", func() bool {
		return u.status().Variant == "slow" && engine.ContainerKill(t.Context(), u.status().Container, "KILL") == nil
	})
	b.shows("#error", "The last change failed")
	b.shows("#history li", "rolled-back")
	u.wantServing("b", "a")

	fromShell := u.command("up", "a", "--env", "STANDIN_BOOT=1h").start()
	b.shows("#progress", "expected to take about")
	u.check(fromShell.Process.Signal(syscall.SIGINT))
	fromShell.exits(1)

	if problems := b.problems.String(); problems != "" {
		t.Errorf("the browser reports:\n%s", problems)
	}
	u.check(u.gateway.Process.Signal(syscall.SIGTERM))
	b.shows("#away", "not answering")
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

// newBrowsingUser runs alone: Chromium drops its requests whenever a network
// comes or goes, and other tests make Docker networks all the time.
func newBrowsingUser(t *testing.T) *user { return newDirectUser(t) }

// browser is a real Chromium with one tab.
type browser struct {
	*user
	tab context.Context
	// problems are the console's errors, and requests to other origins.
	problems output
}

func (u *user) browse(url string) *browser {
	u.Helper()
	path := script(u, "browser.sh")

	ctx, cancel := context.WithTimeout(u.Context(), 5*time.Minute) // only keeps a broken test from hanging
	u.Cleanup(cancel)
	ctx, quit := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.NoSandbox,
		chromedp.Flag("disable-background-networking", true), chromedp.WSURLReadTimeout(2*time.Minute))...)
	u.Cleanup(quit)
	b := &browser{user: u}
	u.Cleanup(func() {
		if u.Failed() {
			u.Logf("the browser reports:\n%s", b.problems.String())
		}
	})
	b.tab, cancel = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) { b.note(url, event) }))
	u.Cleanup(cancel)
	b.do(chromedp.Navigate(url))
	return b
}

func (b *browser) note(origin string, event any) {
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if url := event.Request.URL; !strings.HasPrefix(url, origin+"/") && !strings.HasPrefix(url, "data:") {
			fmt.Fprintln(&b.problems, "a request to", url)
		}
	case *runtime.EventExceptionThrown:
		fmt.Fprintln(&b.problems, event.ExceptionDetails.Exception.Description)
	case *log.EventEntryAdded:
		if event.Entry.Level == log.EntryLevelError {
			fmt.Fprintln(&b.problems, event.Entry.Text, event.Entry.URL)
		}
	}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.check(chromedp.Do(b.tab, steps...))
}

func (b *browser) holds(script string) bool {
	b.Helper()
	return testkit.Must(chromedp.Run(b.tab, chromedp.Evaluate[bool](script, chromedp.EvalAwaitPromise)))(b)
}

func (b *browser) want(script string) {
	b.Helper()
	if !b.holds(script) {
		b.Errorf("this does not hold: %s", script)
	}
}

func (b *browser) await(script string) {
	b.Helper()
	b.eventually(script, func() bool { return b.holds(script) })
}

// shows waits until the first element that matches holds the text.
func (b *browser) shows(selector, text string) {
	b.Helper()
	b.await(fmt.Sprintf(`document.querySelector(%q)?.textContent.includes(%q) ?? false`, selector, text))
}
