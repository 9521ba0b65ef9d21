package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"club/internal/measure/workload"
	"club/internal/openai"
)

const (
	fullShare = 0.8
	// A conversation grows by this share of the context a turn, and by the replies.
	turnShare       = 0.05
	maxReplyTokens  = 400
	pauseAfterFault = time.Second
)

var topics = []string{
	"how bread rises", "why the sea has tides", "how a bicycle stays upright", "how bees find flowers",
	"why leaves change colour", "how glass is made", "how a canal lock works", "why deserts are cold at night",
}

// conversation is an agent's session, which reads files and writes prose by turns.
type conversation struct {
	*run
	messages []openai.Message
	// tokens is its size by the server's last count.
	tokens int
}

// converse holds one conversation after another. A request that is under way when
// the time is up is waited for, so that a hang in the last minutes is seen.
func (r *run) converse(ctx context.Context, stream int) {
	// The streams start at different lengths, so that every window has short and long ones.
	headStart := r.full() * stream / r.Streams
	for c := (conversation{run: r}); ctx.Err() == nil && !r.record.timeIsUp(); headStart = 0 {
		err := c.turn(ctx, headStart)
		if err != nil {
			r.fault(ctx, err)
			select {
			case <-ctx.Done():
			case <-time.After(pauseAfterFault):
			}
		}
		if err != nil || c.tokens >= r.full() {
			c = conversation{run: r}
		}
	}
}

func (r *run) full() int { return int(fullShare * float64(r.profile.Context)) }

func (c *conversation) turn(ctx context.Context, headStart int) error {
	growth := max(headStart, int(turnShare*float64(c.profile.Context)))
	file := c.profile.Filler(min(growth, c.full()-c.tokens))
	topic := topics[rand.IntN(len(topics))]
	question := "Leave those notes aside. In plain prose and without tools, explain in 200 words " + topic + "."
	if c.profile.NoTools != "" {
		question = "Some notes:\n" + file + "\n\n" + question
	} else if err := c.readFile(ctx, file); err != nil {
		return err
	}
	c.messages = append(c.messages, openai.UserSays(question)...)
	reply, err := c.ask(ctx)
	c.messages = append(c.messages, openai.Message{Role: "assistant", Content: reply.Content})
	return err
}

// readFile has the model call a tool. Whatever it does, the right call goes into
// the history, so that every model's conversations grow alike.
func (c *conversation) readFile(ctx context.Context, content string) error {
	path := fmt.Sprintf("notes/%d.txt", rand.IntN(1_000_000))
	c.messages = append(c.messages, openai.UserSays("Read "+path+" with the tool.")...)
	_, err := c.ask(ctx)
	c.messages = append(c.messages, workload.FileRead(path, content)...)
	c.messages = append(c.messages, openai.Message{Role: "assistant", Content: "I have read it."})
	return err
}

func (c *conversation) ask(ctx context.Context) (openai.Reply, error) {
	tokens := c.profile.Share(maxReplyTokens, 0.04)
	request := openai.Request{Messages: c.messages, MaxTokens: tokens, Temperature: new(0.6), TopP: 0.95}
	if c.profile.NoTools == "" {
		request.Tools = []openai.Tool{workload.ReadFile}
	}
	reply, err := c.engine.Ask(ctx, request)
	if err != nil {
		return openai.Reply{}, err
	}
	c.record.addReply(reply)
	size := reply.Usage.PromptTokens
	if size < c.tokens/2 {
		return reply.Reply, fmt.Errorf(
			"the server read %d tokens of a conversation of over %d, so it cuts long prompts short", size, c.tokens)
	}
	c.tokens = size
	if err := workload.CheckReply(c.client, reply.Reply); err != nil {
		return reply.Reply, fmt.Errorf("at %d tokens of context, %w", size, err)
	}
	return reply.Reply, nil
}
