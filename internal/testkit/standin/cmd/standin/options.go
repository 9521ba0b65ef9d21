package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"club/internal/testkit/standin"
)

type options struct {
	standin.Config
	address   string
	boot      time.Duration
	log       string
	exits     bool
	exitCode  int
	sleeps    bool
	wakeError string
}

func parseOptions(args []string, getenv func(string) string) (options, error) {
	flags := splitFlags(args)
	getenv = flags.deciding(getenv)
	o := options{
		Config: standin.Config{
			Models:      flags["served-model-name"],
			Tools:       flags.last("tool-call-parser") != "",
			Reasoning:   flags.last("reasoning-parser") != "",
			Pooling:     flags.last("runner") == "pooling",
			PrefixCache: flags["no-enable-prefix-caching"] == nil,
			APIKey:      cmp.Or(flags.last("api-key"), getenv("VLLM_API_KEY")),
			Mode:        getenv("STANDIN_MODE"),
		},
		address:   net.JoinHostPort(flags.last("host"), cmp.Or(flags.last("port"), "8000")),
		log:       getenv("STANDIN_LOG"),
		exits:     getenv("STANDIN_EXIT") != "",
		sleeps:    flags["enable-sleep-mode"] != nil,
		wakeError: getenv("STANDIN_WAKE_ERROR"),
	}
	if model := cmp.Or(flags.last("model"), flags.last("")); len(o.Models) == 0 && model != "" {
		o.Models = []string{model}
	}
	return o, errors.Join(
		set(&o.Context, "--max-model-len", flags.last("max-model-len"), parseCount),
		set(&o.Streams, "--max-num-seqs", flags.last("max-num-seqs"), parseCount),
		set(&o.DraftDepth, "--speculative-config", flags.last("speculative-config"), parseDraftDepth),
		set(&o.boot, "STANDIN_BOOT", getenv("STANDIN_BOOT"), time.ParseDuration),
		set(&o.TokenDelay, "STANDIN_TOKEN_DELAY", getenv("STANDIN_TOKEN_DELAY"), time.ParseDuration),
		set(&o.FirstTokenDelay, "STANDIN_FIRST_TOKEN", getenv("STANDIN_FIRST_TOKEN"), time.ParseDuration),
		set(&o.exitCode, "STANDIN_EXIT", getenv("STANDIN_EXIT"), parseCount),
	)
}

// flagValues holds the words after each flag, and under "" those before the first.
type flagValues map[string][]string

func splitFlags(args []string) flagValues {
	flags, name := flagValues{}, ""
	for _, arg := range args {
		flag, isFlag := strings.CutPrefix(arg, "--")
		if !isFlag {
			flags[name] = append(flags[name], arg)
			continue
		}
		flag, value, hasValue := strings.Cut(flag, "=")
		name = strings.ReplaceAll(flag, "_", "-")
		flags[name] = []string{}
		if hasValue {
			flags[name] = []string{value}
		}
	}
	return flags
}

func (f flagValues) last(name string) string {
	if values := f[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// deciding lays the rules of STANDIN_WHEN that hold for the flags over the environment.
func (f flagValues) deciding(getenv func(string) string) func(string) string {
	decided := map[string]string{}
	for rule := range strings.SplitSeq(getenv("STANDIN_WHEN"), ";") {
		condition, variables, _ := strings.Cut(strings.TrimSpace(rule), " ")
		if flag, value, _ := strings.Cut(condition, "="); f.last(flag) != value {
			continue
		}
		for variable := range strings.FieldsSeq(variables) {
			name, value, _ := strings.Cut(variable, "=")
			decided[name] = value
		}
	}
	return func(name string) string { return cmp.Or(decided[name], getenv(name)) }
}

func set[T any](into *T, name, text string, parse func(string) (T, error)) (err error) {
	if text == "" {
		return nil
	}
	*into, err = parse(text)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func parseCount(text string) (int, error) {
	n, err := strconv.ParseUint(text, 10, 31)
	return int(n), err
}

func parseDraftDepth(text string) (int, error) {
	var config struct {
		Depth uint16 `json:"num_speculative_tokens"`
	}
	err := json.Unmarshal([]byte(text), &config)
	return max(1, int(config.Depth)), err
}
