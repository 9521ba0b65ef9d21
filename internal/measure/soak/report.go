package soak

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"club/internal/host"
	"club/internal/measure"
	"club/internal/remedy"
	"club/internal/topology"
	"club/internal/verify"
)

const reportFormat = 1

// Verdict is the result of a run, or of one of its checks.
type Verdict = verify.Result

// Only a check can be NotApplicable.
const (
	Pass                  = verify.Pass
	Fail                  = verify.Fail
	NotApplicable         = verify.NotApplicable
	Inconclusive  Verdict = "inconclusive"
)

// State is how far a run has come.
type State string

// A run is Stopped by the report's Cause, and Interrupted by its user.
const (
	Running     State = "running"
	Finished    State = "finished"
	Interrupted State = "interrupted"
	Stopped     State = "stopped"
)

// badText is the cause of a reply that arrived whole, but is empty or degenerate.
const badText measure.Cause = "bad-text"

// Report is a run so far. A figure that was not measured is zero, and left out of the JSON.
type Report struct {
	Format  int           `json:"format"`
	Verdict Verdict       `json:"verdict"`
	Reason  string        `json:"reason"`
	State   State         `json:"state"`
	Cause   measure.Cause `json:"cause,omitempty"`
	Remedy  string        `json:"remedy,omitempty"`
	Checks  []Check       `json:"checks"`

	Model          string    `json:"model"`
	Context        int       `json:"context"`
	Streams        int       `json:"streams"`
	Started        time.Time `json:"started"`
	Seconds        float64   `json:"seconds"`
	PlannedSeconds float64   `json:"planned_seconds"`
	Replies        int       `json:"replies"`
	ToolCalls      int       `json:"tool_calls"`
	Tokens         int       `json:"generated_tokens"`
	LongestPrompt  int       `json:"longest_prompt_tokens"`

	Early    Span    `json:"early"`
	Late     Span    `json:"late"`
	Drift    Drift   `json:"drift"`
	Faults   []Fault `json:"faults"`
	Timeline []Span  `json:"timeline"`
	// Overview is the timeline in a few rows.
	Overview []Span `json:"-"`
}

// Check is one of the grounds for the verdict.
type Check struct {
	Name   string  `json:"name"`
	Result Verdict `json:"result"`
	Detail string  `json:"detail"`
}

// Span is a stretch of a run. Decode and TTFT are geometric means, VRAM a peak.
type Span struct {
	From       float64        `json:"from_seconds"`
	To         float64        `json:"to_seconds"`
	Replies    int            `json:"replies"`
	Faults     int            `json:"faults"`
	Decode     float64        `json:"decode_tokens_per_second,omitempty"`
	TTFT       float64        `json:"ttft_seconds,omitempty"`
	Acceptance float64        `json:"acceptance_length,omitempty"`
	VRAM       topology.Bytes `json:"vram_bytes,omitempty"`
}

// Drift is late over early; for Decode and TTFT, at like context length.
type Drift struct {
	Decode     float64 `json:"decode,omitempty"`
	TTFT       float64 `json:"ttft,omitempty"`
	Acceptance float64 `json:"acceptance,omitempty"`
}

// Fault is something that went wrong, so many seconds into the run.
type Fault struct {
	Seconds float64       `json:"seconds"`
	Cause   measure.Cause `json:"cause"`
	Detail  string        `json:"detail"`
}

func (r *Report) save(path string) error {
	if path == "" {
		return nil
	}
	data, err := json.MarshalIndent(r, "", "  ")
	if err == nil {
		err = host.WriteFile(path, append(data, '\n'), 0o644)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// checkOutput finds out now, not hours later, whether the report can be saved.
func checkOutput(path string) error {
	if path == "" {
		return nil
	}
	const advice = "give --output a file in a folder that you can write to"
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return remedy.Attach(fmt.Errorf("%s is not a file", path), advice)
	}
	trial, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path))
	if err != nil {
		return remedy.Attach(fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err)), advice)
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}
