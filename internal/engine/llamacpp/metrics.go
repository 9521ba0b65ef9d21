package llamacpp

import "club/internal/engine"

var metrics = engine.Metrics{}
