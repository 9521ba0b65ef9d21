package stress

import (
	"context"
	"fmt"
	"slices"

	"club/internal/measure/workload"
	"club/internal/openai"
	"club/internal/verify"
)

var editorTools = []openai.Tool{
	workload.ReadFile,
	workload.Tool("write_file", "Create or replace a file.", "path", "content"),
	workload.Tool("edit_file", "Replace text in a file.", "path", "old", "new"),
	workload.Tool("delete_file", "Delete a file.", "path"),
	workload.Tool("list_folder", "List the files in a folder.", "path"),
	workload.Tool("search", "Find lines that match a pattern.", "pattern", "path"),
	workload.Tool("run_command", "Run a shell command.", "command"),
	workload.Tool("run_tests", "Run the tests of a package.", "package"),
	workload.Tool("show_diff", "Show the changes since a commit.", "commit"),
	workload.Tool("ask_user", "Ask the user a question.", "question"),
}

const editorRules = `You are a coding agent inside an editor. Read a file before you change it, make the smallest change
that does the job, and run the tests afterwards. Ask before you delete anything. The project's notes follow.

`

func (r run) toolResult(ctx context.Context, seed int) (string, error) {
	return r.actAsAgent(ctx, seed, editorTools[:1], slices.Concat(
		openai.UserSays("Read diary.txt and tell me in two sentences what it is about."),
		workload.FileRead("diary.txt", r.Filler(r.Share(25_000, 0.5)))))
}

func (r run) ideAgent(ctx context.Context, seed int) (string, error) {
	return r.actAsAgent(ctx, seed, editorTools, []openai.Message{
		{Role: "system", Content: editorRules + r.Filler(r.Share(6000, 0.15))},
		{Role: "user", Content: "The tests of the billing package fail since yesterday. Find out why."},
	})
}

func (r run) multiTurn(ctx context.Context, seed int) (string, error) {
	return r.actAsAgent(ctx, seed, editorTools[:3], slices.Concat(
		openai.UserSays("Which port does the shop listen on? It is in shop.ini."),
		workload.FileRead("shop.ini", "[server]\nport = 7420\nworkers = 2\n"),
		[]openai.Message{{Role: "assistant", Content: "It listens on port 7420."}},
		openai.UserSays("Thanks. Now give it four workers.")))
}

func (r run) actAsAgent(ctx context.Context, seed int, tools []openai.Tool, messages []openai.Message) (string, error) {
	if r.NoTools != "" {
		return "", verify.NotApplicableError(r.NoTools)
	}
	request := openai.Request{Messages: messages, Tools: tools, MaxTokens: r.Share(2048, 0.15), Seed: seed}
	reply, err := r.Ask(ctx, request)
	if err != nil {
		return "", err
	}
	did := "replied"
	if len(reply.ToolCalls) > 0 {
		did = "called " + r.Server.Client.Quote(reply.ToolCalls[0].Name)
	}
	detail := fmt.Sprintf("%s after a prompt of %d tokens", did, reply.Usage.PromptTokens)
	return detail, workload.CheckReply(r.Server.Client, reply.Reply)
}
