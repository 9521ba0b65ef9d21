// Package doctor looks after the machine: it checks whether it is fit to serve
// and says how to mend it, and it finds and removes what club has left behind.
package doctor

import (
	"fmt"
	"slices"

	"club/internal/remedy"
	"club/internal/verify"
)

// Check is one finding. A Warn may get in the way of some variants, and a Fail does of all.
type Check struct {
	Name   string        `json:"name"`
	Result verify.Result `json:"result"`
	Detail string        `json:"detail"`
	Remedy string        `json:"remedy,omitempty"`
}

// Report holds every finding. It is OK when none is a Fail.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

// Examine judges what was observed of a machine.
func Examine(m Machine) Report {
	var report Report
	for _, part := range []struct {
		name  string
		check func() []Check
	}{
		{"driver", m.driver},
		{"docker", m.docker},
		{"toolkit", m.toolkit},
		{"disk", m.disk},
		{"links", m.links},
		{"vram", m.vram},
		{"variants", m.variants},
		{"server", m.server},
	} {
		for _, check := range part.check() {
			check.Name = part.name
			report.Checks = append(report.Checks, check)
		}
	}
	report.OK = !slices.ContainsFunc(report.Checks, func(c Check) bool { return c.Result == verify.Fail })
	return report
}

func finding(result verify.Result, format string, args ...any) []Check {
	return []Check{{Result: result, Detail: fmt.Sprintf(format, args...)}}
}

func problem(result verify.Result, err error) []Check {
	return []Check{{Result: result, Detail: err.Error(), Remedy: remedy.Of(err)}}
}

func advice(result verify.Result, next, format string, args ...any) []Check {
	return []Check{{Result: result, Detail: fmt.Sprintf(format, args...), Remedy: next}}
}

// orElse returns the checks, or one finding if there are none.
func orElse(checks []Check, result verify.Result, format string, args ...any) []Check {
	if checks == nil {
		return finding(result, format, args...)
	}
	return checks
}
