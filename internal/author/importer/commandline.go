package importer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/remedy"
)

var (
	// A page's prompt and code fence, and spaces after a backslash, come along with a paste.
	promptOrFence  = regexp.MustCompile("(?m)^\\s*(\\$ |```.*$)")
	spacedLineEnd  = regexp.MustCompile(`\\[ \t]+\n`)
	placeholder    = regexp.MustCompile(`<([\w -]+)>`)
	containerTools = []string{"docker", "podman", "nerdctl", "nvidia-docker"}
)

// readCommandLine reads shell text that runs an engine, in a container or not.
func readCommandLine(request Request, env map[string]string) ([]*service, error) {
	sh := newShell(env, nil)
	isEngine := sh.wanted
	sh.wanted = func(words []string) bool { return dockerRunArgs(words) != nil || isEngine(words) }
	sh.script = spacedLineEnd.ReplaceAllString(promptOrFence.ReplaceAllString(request.Text, ""), "\\\n")
	sh.script = placeholder.ReplaceAllString(sh.script, gap("…"))
	file, err := parseShell(sh.script)
	if err != nil {
		return nil, remedy.Attach(fmt.Errorf("neither a Compose file nor a command: %w", err),
			"check its quotes, or save it as a file and import that")
	}
	markUnset(file)
	sh.statements(file.Stmts)
	if sh.found == nil {
		programs := engines.Gather(func(e *engine.Engine) []string { return []string{strings.Join(e.Program, " ")} })
		return nil, remedy.Attach(errors.New("found no services, and no command that starts an engine"),
			`give a Compose file, or a line with "%s" or "docker run"`, strings.Join(programs, `", "`))
	}

	s := &service{dir: request.Dir, keys: map[string]any{}, Notes: sh.Notes}
	for _, statement := range sh.skipped {
		s.leaveOut("the shell statement: %s", statement)
	}
	if args := dockerRunArgs(sh.found); args != nil {
		s.readDockerRun(args)
		composeFile{dir: s.dir}.anchor(s.keys)
	} else {
		s.onHost, s.keys["command"] = true, listOf(sh.found)
		exported := map[string]any{}
		for name, value := range sh.exported() {
			exported[name] = value
		}
		s.keys["environment"] = exported
	}
	s.open(overlaid(env, sh.exported()))
	return []*service{s}, nil
}

// markUnset makes each plain $NAME a gap where it is not set.
func markUnset(file *syntax.File) {
	syntax.Walk(file, func(node syntax.Node) bool {
		p, ok := node.(*syntax.ParamExp)
		if ok && isPlainVariable(p) {
			fallback := &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: gap(p.Param.Value)}}}
			p.Exp = &syntax.Expansion{Op: syntax.DefaultUnset, Word: fallback}
		}
		return true
	})
}

func isPlainVariable(p *syntax.ParamExp) bool {
	modified := p.Exp != nil || p.Index != nil || p.Repl != nil || p.Slice != nil || p.Length || p.Excl
	return !modified && p.Param != nil && syntax.ValidName(p.Param.Value)
}

// dockerRunArgs returns what follows "docker run", or nil for another command.
func dockerRunArgs(words []string) []string {
	tool := slices.IndexFunc(words, func(word string) bool { return slices.Contains(containerTools, word) })
	run := slices.Index(words, "run")
	if tool < 0 || run < tool || run > tool+2 || words[0] == "echo" {
		return nil
	}
	return words[run+1:]
}
