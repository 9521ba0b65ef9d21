package ui

import (
	"club/internal/measure/soak"
	"club/internal/measure/stress"
	"club/internal/verify"
)

// Gate shows the gate's report.
func (u *UI) Gate(report verify.Report) {
	u.progress.settle(report.OK)
	u.show(report, func(p *page) {
		tally := map[verify.Result]int{}
		for _, check := range report.Checks {
			p.check(check)
			tally[check.Result]++
		}
		verdict := p.good("The gate passed")
		if !report.OK {
			verdict = p.bad("The gate failed")
		}
		p.line("%s: %s.", verdict, totals(tally))
	})
}

func totals(tally map[verify.Result]int) markup {
	return join(", ",
		when(tally[verify.Fail] > 0, "%d failed", tally[verify.Fail]),
		sprintf("%d passed", tally[verify.Pass]),
		when(tally[verify.NotApplicable] > 0, "%d not applicable", tally[verify.NotApplicable]))
}

func (p *page) check(check verify.Check) { p.verdict(check.Result, check.Name, check.Detail) }

// verdict is one line of the gate's or the doctor's findings.
func (p *page) verdict(result verify.Result, name, detail string) {
	const resultWidth, nameWidth = 6, 12
	mark := p.outcome(result)
	p.hanging(sprintf("  %s%s", pad(mark, resultWidth), pad(text(name), nameWidth)), text(detail))
}

func (p *page) outcome(result verify.Result) markup {
	switch result {
	case verify.Pass:
		return p.good(result)
	case verify.Warn, soak.Inconclusive:
		return p.wary(result)
	case verify.Fail:
		return p.bad(result)
	}
	return p.faint(result)
}

// Stress shows the probes' results. Those that never ran are counted, not listed.
func (u *UI) Stress(report stress.Report) {
	u.progress.settle(report.OK)
	u.show(report, func(p *page) {
		var rows []row
		tally, left := map[verify.Result]int{}, 0
		for _, check := range report.Checks {
			if check.Detail == stress.NotRun {
				left++
				continue
			}
			tally[check.Result]++
			rows = append(rows, row{p.outcome(check.Result), text(check.Name), text(check.Detail)})
		}
		p.table(2, rows)
		verdict := p.good("The stress test passed")
		switch {
		case report.Cause != "":
			verdict = p.bad("The stress test stopped (" + report.Cause + ")")
		case tally[verify.Fail] > 0:
			verdict = p.bad("The stress test failed")
		case left > 0:
			verdict = p.wary("The stress test was interrupted")
		}
		p.hanging("", sprintf("%s: %s.", verdict, join(", ", totals(tally), when(left > 0, "%d not run", left))))
		p.nextStep(report.Remedy)
	})
}
