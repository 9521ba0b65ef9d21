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

// unsupportedError comes from a part which finds that its check does not apply.
type unsupportedError string

func (e unsupportedError) Error() string { return string(e) }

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
	detail, err := p(ctx)
	result := Pass
	if _, exempt := errors.AsType[unsupportedError](err); exempt {
		result, detail = NotApplicable, err.Error()
	} else if err != nil {
		result, detail = Fail, err.Error()
	}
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
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, context.DeadlineExceeded):
		return fmt.Errorf("the time limit was reached (%w)", cause)
	case errors.Is(cause, context.Canceled):
		return fmt.Errorf("interrupted (%w)", cause)
	default:
		return cause
	}
}
