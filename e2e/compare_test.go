package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"club/internal/measure/results"
	"club/internal/testkit"
	"club/internal/variant"
)

// storeTrials stores runs in five tight clusters. The last has failed, and of the
// others the highest of each cluster is on the frontier.
func (u *user) storeTrials(count int) (ids []string) {
	store := results.In(strings.TrimSpace(u.run(0, "folders", "state").stdout.String()))
	for i := range count {
		run := results.Run{
			Time:  time.Date(2026, 3, 4, 10, 0, 0, 0, time.FixedZone("", 2*60*60)),
			Label: fmt.Sprintf("tune max-num-seqs=%d kv-cache-dtype=fp8_e4m3 <img src=x>", i+1),
			Notes: []string{"prefill-90k: prompts are cut to 31122 tokens, to fit the context of 32768"},
		}
		run.Variant = &variant.Variant{Name: "dual", Args: variant.Args{"max-num-seqs": i + 1, "seed": 7}}
		add := func(shape string, streams int, name string, tokens int, mean float64) {
			key := results.Key{Shape: shape, Streams: streams, Name: name, Unit: "tok/s"}
			run.Add(results.Figure{Key: key, PromptTokens: tokens, Samples: []float64{mean * .99, mean * 1.01}})
		}
		cluster, rank := float64(i%5), float64(i/5)
		add("generation", 1, "per-stream", 512, 60+10*cluster+rank/10)
		add("generation", 8, "aggregate", 512, 1500-200*cluster+rank)
		add("prefill-90k", 0, "prefill", 31122, 12345)
		if i == count-1 {
			run.Failures = []results.Failure{{Cause: "refused"}}
		}
		testkit.Must(store.Save(&run))(u)
		ids = append(ids, run.ID)
	}
	return ids
}

func TestCompareSaysWhyItWroteNothing(t *testing.T) {
	u := newUser(t)
	u.run(2, "compare", "--output", "runs.html").says("no run is stored yet", "club bench")
	u.storeTrials(2)
	u.run(2, "compare", "--output", "runs.html").says("no run is named", "such as 2")
	u.run(2, "compare", "--format", "csv").says("no run is named")
	if _, err := os.Stat(u.path("runs.html")); err == nil {
		t.Error("it wrote the file")
	}
}

func TestCompareListsRunsWithTheirZone(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "TZ=UTC")
	u.storeTrials(1)
	u.run(0, "compare").says("2026-03-04 08:00 UTC+00:00")
}

// defineAll opens a script, and gives it and later ones all(selector).
const defineAll = `window.all = selector => [...document.querySelectorAll(selector)];`

// The pages are files, which no change of network disturbs, so this test need not run alone.
func TestComparePageInABrowser(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "TZ=UTC")
	u.run(0, append([]string{"compare", "--output", "many.html"}, u.storeTrials(25)...)...)
	u.run(0, "compare", "--output", "few.html", "1", "2", "3", "4")

	b := u.browse("file://" + u.path("many.html"))
	b.shows(".note", "prompts are cut to 31122 tokens")
	b.shows("details:last-child summary", "prefill-90k (cut to 31122)")
	b.shows(".run:nth-child(7)", "2026-03-04 08:00 UTC+00:00")
	b.want(`document.querySelector(".run:nth-child(7) ul").textContent === "max-num-seqs=7"`)
	b.want(defineAll + `!all("img, script").length`)
	b.click("summary")
	b.seeNamedBars()
	b.seeFrontier()
	b.seeOnAPhone()
	b.seeInTheDark()
	testkit.Equal(t, "a request to "+b.url+"\n", b.problems.String()) // for the page itself

	b.do(chromedp.Navigate("file://" + u.path("few.html")))
	b.want(defineAll + `all("details[open]").length === 3`)
	b.seeOnAPhone()
}

func (b *browser) seeNamedBars() {
	b.want(`new Set(all("details[open] .fill").map(bar => getComputedStyle(bar).backgroundColor)).size === 25`)
	b.want(`all("details[open] .bar").every((bar, i) =>
		bar.innerText.startsWith("#" + (i + 1) + " dual tune max-num-seqs=" + (i + 1) + " "))`)
}

func (b *browser) seeFrontier() {
	b.want(`new Set(all(".dot text").map(mark => mark.textContent)).size === 25`)
	b.want(`all(".dot.frontier:has(path) text").map(mark => mark.textContent).join() === "#21,#22,#23,#24,#20"`)
	b.want(`all(".dot:has(circle)").length === 19 && all("polyline")[0].points.length === 5`)
	b.shows(".dot.failed text", "#25")
	b.shows(".speeds table tr:nth-child(2)", "#20 dual tune max-num-seqs=20", "frontier", "703")
}

func (b *browser) seeOnAPhone() {
	b.do(chromedp.EmulateViewport(320, 640))
	b.want(`document.documentElement.scrollWidth <= document.documentElement.clientWidth`)
	b.want(`all(".number").length > 20 && all(".number").every(number => {
		const range = new Range();
		range.selectNodeContents(number);
		return new Set([...range.getClientRects()].map(line => line.top)).size <= 1;
	})`)
	// A text's box has blank space above and below its letters.
	b.want(`all(".dot text").map(mark => mark.getBoundingClientRect()).every((a, i, boxes) =>
		a.height >= 9 && boxes.slice(0, i).every(b =>
			a.right <= b.left || b.right <= a.left || Math.abs(a.top - b.top) >= a.height * .8))`)
}

func (b *browser) seeInTheDark() {
	b.want(`window.ink = () => getComputedStyle(all(".dot:has(circle) text")[0]).fill, ink() === "rgb(0, 0, 0)"`)
	dark := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}
	testkit.Must(chromedp.Call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: dark}))(b)
	b.want(`ink() === "rgb(255, 255, 255)"`)
}
