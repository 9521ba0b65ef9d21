package vllm

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// contradictsLink reports whether a line of vLLM's log says that custom
// all-reduce is off where the plan has it on, or the reverse.
func contradictsLink(line string, customAllReduce bool) bool {
	if customAllReduce {
		return strings.Contains(line, "Custom allreduce is disabled")
	}
	active, _, found := strings.Cut(line, " all-reduce backends (in dispatch order)")
	return found && strings.Contains(active, "'CUSTOM'")
}

var concurrency = regexp.MustCompile(`Maximum concurrency for ([\d,]+) tokens per request: ([\d.]+)x`)

// pool reads the KV pool in tokens from a line of vLLM's log, or is 0. On a
// hybrid model, only concurrency times context is right in every version.
func pool(line string) (tokens int, done bool) {
	match := concurrency.FindStringSubmatch(line)
	if match == nil {
		return 0, strings.Contains(line, "Application startup complete")
	}
	context, _ := strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64)
	requests, _ := strconv.ParseFloat(match[2], 64)
	tokens = int(min(context*requests, math.MaxInt32))
	return tokens, tokens > 0
}
