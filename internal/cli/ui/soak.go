package ui

import (
	"club/internal/measure/soak"
	"club/internal/topology"
)

// Soak shows a run's timeline, then its checks and verdict.
func (u *UI) Soak(report soak.Report) {
	u.progress.settle(report.Verdict != soak.Fail)
	u.show(report, func(p *page) {
		p.soakTimeline(report.Overview)
		p.line("")
		load := sprintf("%s on %s, with %s; prompts of up to %s of %s tokens", plural(report.Replies, "request"),
			plural(report.Streams, "stream"), plural(report.ToolCalls, "tool call"),
			count(report.LongestPrompt), count(report.Context))
		windows := sprintf("early %s to %s, late %s to %s",
			seconds(report.Early.From), seconds(report.Early.To), seconds(report.Late.From), seconds(report.Late.To))
		drift := join(", ", p.drifted("decode", report.Drift.Decode), p.drifted("TTFT", report.Drift.TTFT),
			p.drifted("acceptance", report.Drift.Acceptance))
		p.table(2, []row{{p.faint("load"), load}, {p.faint("windows"), windows}, {p.faint("drift"), drift}})
		p.line("")
		var rows []row
		for _, check := range report.Checks {
			rows = append(rows, row{p.outcome(check.Result), text(check.Name), text(check.Detail)})
		}
		p.table(2, rows)
		short := when(report.State != soak.Finished, " of %s", seconds(report.PlannedSeconds))
		verdict := p.outcome(report.Verdict)
		p.hanging("", sprintf("Verdict: %s, %s after %s%s.", verdict, report.State, seconds(report.Seconds), short))
		p.nextStep(report.Remedy)
	})
}

func (p *page) soakTimeline(spans []soak.Span) {
	measured := func(value float64, shown markup) markup {
		if value == 0 {
			return p.faint("-")
		}
		return shown
	}
	rows := []row{p.header("UNTIL", "REPLIES", "FAULTS", "DECODE", "TTFT", "ACCEPTANCE", "VRAM")}
	for _, s := range spans {
		rows = append(rows, row{
			text(seconds(s.To)), text(count(s.Replies)),
			join("", when(s.Faults == 0, "0"), p.bad(when(s.Faults > 0, "%d", s.Faults))),
			measured(s.Decode, sprintf("%.1f tok/s", s.Decode)),
			measured(s.TTFT, sprintf("%.3fs", s.TTFT)),
			measured(s.Acceptance, sprintf("%.2f", s.Acceptance)),
			measured(float64(s.VRAM), sprintf("%s MiB", count(int(s.VRAM/topology.MiB)))),
		})
	}
	p.table(2, rows)
}

func (p *page) drifted(name string, ratio float64) markup {
	if ratio == 0 {
		return p.faint(name + " not measured")
	}
	return sprintf("%s %+.0f%%", name, 100*(ratio-1))
}
