package ui

import (
	"club/internal/measure/stress"
	"club/internal/verify"
)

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
			rows = append(rows, row{p.outcome(string(check.Result)), text(check.Name), text(check.Detail)})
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
		p.hanging("", sprintf("%s: %s.", verdict, join(", ",
			when(tally[verify.Fail] > 0, "%d failed", tally[verify.Fail]),
			sprintf("%d passed", tally[verify.Pass]),
			when(tally[verify.NotApplicable] > 0, "%d not applicable", tally[verify.NotApplicable]),
			when(left > 0, "%d not run", left))))
		p.nextStep(report.Remedy)
	})
}

func (p *page) outcome(result string) markup {
	switch result {
	case "pass":
		return p.good(result)
	case "fail":
		return p.bad(result)
	case "inconclusive":
		return p.wary(result)
	}
	return p.faint(result)
}
