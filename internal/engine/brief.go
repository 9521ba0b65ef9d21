package engine

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"club/internal/engine/flags"
	"club/internal/remedy"
	"club/internal/variant"
)

// ErrBaseModel is for a model that would be for chat, if it had a template.
var ErrBaseModel = remedy.Attach(
	errors.New("the model has no chat template, so it is probably a base model, which only continues text"),
	`look for its version with "Instruct", "Chat" or "it" in the name`)

// OtherTask is the error for a model that serves no task of club's. The words follow "the model".
func OtherTask(what string) error {
	return remedy.Attach(errors.New("the model "+what), "choose a model for chat, embeddings or reranking")
}

// Name is the model's name in lower case, without its owner's. Some kinds of model show only there.
func (b Brief) Name() string { return strings.ToLower(b.Model.Source.Name()) }

var embedderName = flags.Pattern(`embed(dings?|der)?([^d]|$)`) // and not "embedded"

// NamedEmbedder reports whether the model's name says that it makes embeddings.
func (b Brief) NamedEmbedder() bool { return embedderName().MatchString(b.Name()) }

// Because returns a value with its reason.
func Because[T any](value T, reason string) Reasoned[T] { return Reasoned[T]{value, reason} }

// CountFlag returns a flag with a number, or none if that is 0.
func CountFlag(name string, count int) variant.Args {
	if count == 0 {
		return nil
	}
	return variant.Args{name: json.Number(strconv.Itoa(count))}
}
