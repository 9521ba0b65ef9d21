package stress

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/png"
	"regexp"
	"strings"

	"club/internal/openai"
	"club/internal/verify"
)

// How vLLM and llama.cpp refuse an image, and the usual words of others.
var imageRefused = regexp.MustCompile(
	`(?i)not a multimodal|at most 0 image|image.* not support|not support\w* (image|vision)`)

// Each seed has its own colour, none of them the first that a blind model would guess.
var colours = []struct {
	name string
	color.Color
}{
	{"orange", color.RGBA{255, 140, 0, 255}},
	{"green", color.RGBA{0, 170, 0, 255}},
	{"yellow", color.RGBA{255, 255, 0, 255}},
}

func (r run) vision(ctx context.Context, seed int) (string, error) {
	if r.NoVision != "" {
		return "", verify.NotApplicableError(r.NoVision)
	}
	colour := colours[seed%len(colours)]
	var picture bytes.Buffer
	filled := image.NewPaletted(image.Rect(0, 0, 448, 448), color.Palette{colour.Color})
	if err := png.Encode(&picture, filled); err != nil {
		return "", err
	}
	const question = "Which colour fills this image? Answer in one word."
	reply, err := r.Ask(ctx, openai.Request{
		Messages:    []openai.Message{{Role: "user", Content: question, PNG: picture.Bytes()}},
		MaxTokens:   r.Share(1024, 0.1),
		Temperature: new(factTemperature),
		Seed:        seed,
	})
	if refusal, ok := errors.AsType[*openai.StatusError](err); ok && imageRefused.MatchString(refusal.Message) {
		return "", verify.NotApplicableError("the server does not take images: " + refusal.Message)
	}
	if err != nil {
		return "", err
	}
	if !strings.Contains(strings.ToLower(reply.Content), colour.name) {
		said := r.Server.Client.Quote(reply.Content)
		return "", verify.WrongAnswer("shown an image in %s, it said %s", colour.name, said)
	}
	return "saw that the image is " + colour.name, nil
}
