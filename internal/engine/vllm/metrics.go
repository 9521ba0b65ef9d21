package vllm

import "club/internal/engine"

var metrics = engine.Metrics{}
