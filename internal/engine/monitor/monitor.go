// Package monitor reads a running server, whichever engine it is, and tells when
// it has frozen or restarted.
package monitor

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/openai"
)

// Read asks a server for its figures. With an error, the reading knows nothing.
func Read(ctx context.Context, client *openai.Client, timeout time.Duration) (Reading, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	text, err := client.Get(ctx, "/metrics")
	if err != nil {
		return Reading{}, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(text))
	if err != nil {
		return Reading{}, fmt.Errorf("/metrics is not Prometheus text: %s", client.Quote(err.Error()))
	}
	return newReading(families), nil
}

// Props returns what a server says about itself, which may be nothing.
func Props(ctx context.Context, client *openai.Client) engine.Props {
	for _, e := range engines.All {
		if props := e.Metrics.Props(ctx, client); props != (engine.Props{}) {
			return props
		}
	}
	return engine.Props{}
}
