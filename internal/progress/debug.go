package progress

import (
	"log/slog"
	"net/http"
	"time"
)

// LogCall gives a call to an outside system its line under --debug.
func LogCall(system, method, path string, status any, start time.Time) {
	took := time.Since(start).Round(time.Microsecond)
	slog.Debug(system, "method", method, "path", path, "status", status, "took", took)
}

// LoggedTransport logs each request when the head of its reply arrives. Headers,
// queries, bodies and the text of errors are left out: any may hold a secret.
type LoggedTransport struct {
	System string
	Next   http.RoundTripper
}

// RoundTrip implements http.RoundTripper.
func (t LoggedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	start := time.Now()
	response, err := t.Next.RoundTrip(request)
	var status any = "failed"
	if err == nil {
		status = response.StatusCode
	}
	LogCall(t.System, request.Method, request.URL.Path, status, start)
	return response, err
}
