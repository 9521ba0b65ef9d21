package monitor

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"time"

	"club/internal/engine"
)

// A process's start time is worked out from the boot time, which moves with the clock.
const startJitterSeconds = 5

// Process is what tells one run of an engine from the next. The zero value knows nothing.
type Process struct {
	containerStart time.Time
	figures        map[engine.Figure]float64
}

// Update takes in a reading, and the container's start or else the zero time. What they
// lack stays as it was. If they are of another process, it returns that one, and how it shows.
func (p Process) Update(reading Reading, containerStart time.Time) (_ Process, restarted error) {
	now := Process{cmp.Or(containerStart, p.containerStart), map[engine.Figure]float64{}}
	maps.Copy(now.figures, p.figures)
	maps.Copy(now.figures, reading.Figures)
	if err := now.follows(p); err != nil {
		return Process{containerStart, reading.Figures}, err
	}
	return now, nil
}

func (p Process) follows(last Process) error {
	if !last.containerStart.IsZero() && !p.containerStart.Equal(last.containerStart) {
		return fmt.Errorf("its container started again at %s", p.containerStart.Local().Format(time.TimeOnly))
	}
	was, is := last.figures[engine.ProcessStart], p.figures[engine.ProcessStart]
	if was > 0 && math.Abs(is-was) > startJitterSeconds {
		return fmt.Errorf("its process started again at %s", time.Unix(int64(is), 0).Format(time.TimeOnly))
	}
	fell := func(counter engine.Figure, name string) error {
		if was, is := last.figures[counter], p.figures[counter]; is < was {
			return fmt.Errorf("its count of %s tokens fell from %.0f to %.0f", name, was, is)
		}
		return nil
	}
	return cmp.Or(
		fell(engine.Steps, "generated"), fell(engine.GeneratedTokens, "generated"), fell(engine.PromptTokens, "prompt"))
}
