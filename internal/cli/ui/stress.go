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
