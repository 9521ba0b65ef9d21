package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// check is the plan for one line of the report. It passes when all its parts do.
type check struct {
	name  string
	parts []part
	// exempt says why the check does not apply, if that is known beforehand.
	exempt string
}

// part is work that has one request in flight at a time. It returns what it saw.
type part func(context.Context) (detail string, err error)

// NotApplicableError comes from a check which finds that the server lacks its feature.
type NotApplicableError string

func (e NotApplicableError) Error() string { return string(e) }

// ResultOf turns what a check returned into a result and its detail.
func ResultOf(detail string, err error) (Result, string) {
	if err == nil {
		return Pass, detail
	}
	if _, exempt := errors.AsType[NotApplicableError](err); exempt {
		return NotApplicable, err.Error()
	}
	return Fail, err.Error()
}

type outcome struct {
	result     Result
	detail     string
	start, end time.Time
}

func (p part) run(ctx context.Context) outcome {
	start := time.Now()
	if ctx.Err() != nil {
		return outcome{Fail, fmt.Sprintf("not run: %v", whyStopped(ctx)), start, start}
	}
	result, detail := ResultOf(p(ctx))
	return outcome{result, detail, start, time.Now()}
}

// judge gives a check the worst result of its parts, and the details behind that result.
func judge(name string, outcomes []outcome) Check {
	result, end := outcomes[0].result, outcomes[0].end
	details := map[Result][]string{}
	for _, o := range outcomes {
		details[o.result] = append(details[o.result], o.detail)
		if o.result == Fail {
			result = Fail
		}
		if o.end.After(end) {
			end = o.end
		}
	}
	seconds := float64(end.Sub(outcomes[0].start).Milliseconds()) / 1000
	return Check{name, result, strings.Join(slices.Compact(details[result]), "; "), seconds}
}

// exemption says why a check of an optional feature does not apply, or returns "".
func (g *gate) exemption(name string, has func(Features) bool) string {
	switch {
	case slices.Contains(g.Skip, name):
		return "declared not to apply to this model"
	case g.Expect != nil && !has(*g.Expect):
		return "not expected of this server"
	}
	return ""
}

func whyStopped(ctx context.Context) error {
	cause := context.Cause(ctx)
	switch {
	case errors.Is(cause, context.DeadlineExceeded):
		return fmt.Errorf("the time limit was reached (%w)", cause)
	case errors.Is(cause, context.Canceled):
		return fmt.Errorf("interrupted (%w)", cause)
	default:
		return cause
	}
}
