package soak

import (
	"fmt"
	"slices"

	"club/internal/topology"
)

const (
	minDecodeShare = 0.8
	maxVRAMGrowth  = 200 * topology.MiB
	// A slow engine gives few late replies, so a clear fall needs fewer than a pass.
	pairsToPass, pairsToFail = 20, 6
)

func (r *Report) judge(t timeline, hasCards bool) {
	earlyBounds, lateBounds := t.windows()
	var early, late period
	early, r.Early = t.between(earlyBounds, r.Seconds)
	late, r.Late = t.between(lateBounds, r.Seconds)

	decode := compare(early.decode, late.decode)
	if decode.pairs >= pairsToFail {
		r.Drift.Decode, r.Drift.TTFT = decode.ratio, compare(early.ttft, late.ttft).ratio
	}
	if r.Early.Acceptance > 0 {
		r.Drift.Acceptance = rounded(r.Late.Acceptance / r.Early.Acceptance)
	}
	r.Checks = []Check{r.judgeReplies()}
	// A death skews the last window, and is the one thing to report.
	if r.State == Stopped {
		r.Drift = Drift{}
	} else {
		r.Checks = append(r.Checks, judgeDecode(decode), judgeVRAM(early.vram, late.vram, hasCards))
	}
	r.Verdict, r.Reason = r.conclude()
}

func (r *Report) conclude() (Verdict, string) {
	for _, verdict := range []Verdict{Fail, Inconclusive} {
		if i := slices.IndexFunc(r.Checks, func(c Check) bool { return c.Result == verdict }); i >= 0 {
			return verdict, r.Checks[i].Detail
		}
	}
	if r.State != Finished {
		return Inconclusive, "nothing has failed, but the run did not reach its end"
	}
	return Pass, "no fault, and the engine kept its speed"
}

func (r *Report) judgeReplies() Check {
	const name = "replies"
	n := len(r.Faults)
	switch {
	case n == maxFaults:
		return Check{name, Fail, fmt.Sprintf("stopped after %d faults; the last: %s", n, r.Faults[n-1].Detail)}
	case r.State == Stopped || n == 1:
		return Check{name, Fail, r.Faults[n-1].Detail}
	case n > 0:
		return Check{name, Fail, fmt.Sprintf("%d faults; the first: %s", n, r.Faults[0].Detail)}
	case r.Replies == 0:
		return Check{name, Inconclusive, "no reply has come"}
	}
	return Check{name, Pass, "no error, restart, empty reply or loop"}
}

func judgeDecode(c change) Check {
	const name = "decode"
	found := fmt.Sprintf("late decode is %.0f%% of early at like context length", 100*c.ratio)
	slow := c.ratio < minDecodeShare
	switch {
	case slow && c.significant && c.pairs >= pairsToFail:
		return Check{name, Fail, fmt.Sprintf("%s, under the %.0f%% needed", found, 100*minDecodeShare)}
	case c.pairs < pairsToPass:
		return Check{name, Inconclusive, fmt.Sprintf(
			"too short a run: the windows have %d of the %d timed replies at like context length that a verdict needs",
			c.pairs, pairsToPass)}
	case slow:
		return Check{name, Inconclusive, found + ", but the rates vary too much to be sure; run for longer"}
	}
	return Check{name, Pass, found}
}

func judgeVRAM(early, late topology.Bytes, hasCards bool) Check {
	const name = "vram"
	unread := early == 0 || late == 0
	switch {
	case unread && (hasCards || early+late > 0):
		return Check{name, Inconclusive, "the cards' memory was not read in both windows"}
	case unread:
		return Check{name, NotApplicable, "there is no card of this server to read"}
	case late-early > maxVRAMGrowth:
		detail := fmt.Sprintf("VRAM grew by %d MiB, over the %s allowed", (late-early)/topology.MiB, maxVRAMGrowth)
		return Check{name, Fail, detail}
	}
	return Check{name, Pass, fmt.Sprintf("VRAM changed by %+d MiB", (late-early)/topology.MiB)}
}
