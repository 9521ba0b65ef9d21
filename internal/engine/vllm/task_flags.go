package vllm

import (
	"regexp"

	"club/internal/engine"
	"club/internal/variant"
)

const runnerFlag, poolingRunner = "runner", "pooling"

var reranker = regexp.MustCompile(`(?i)rerank|cross-encoder|ForSequenceClassification`)

// taskInFlags also reads "task", the flag of older releases. One runner serves both tasks, so
// with nothing more to go on, the model's name tells them apart.
func taskInFlags(v variant.Variant) variant.Task {
	convert, task := v.Args.Text("convert"), v.Args.Text("task")
	pools := v.Args.Text(runnerFlag) == poolingRunner
	switch {
	case convert == "embed", task == "embed", task == "embedding":
		return variant.Embed
	case convert == "classify", task == "score", pools && reranker.MatchString(v.Model+v.Args.Text("hf-overrides")):
		return variant.Rerank
	case pools:
		return variant.Embed
	}
	return ""
}

// placeTask adds what a variant's task needs. Releases that take "task" have no runner.
func placeTask(setup *engine.Setup, v variant.Variant) {
	if (v.Task == variant.Embed || v.Task == variant.Rerank) && v.Args["task"] == nil {
		setup.Default(runnerFlag, poolingRunner, "the task is "+string(v.Task))
	}
}
