package engine

// Metrics names what an engine counts, and its own routes.
type Metrics struct{}
