package importer

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// shell follows a script as far as the command that starts an engine. It works
// out variables and the branches that depend on them, and runs nothing.
type shell struct {
	vars variables
	// changed names the variables that the script set.
	changed []string
	// wanted reports whether a command is the one to find.
	wanted func(words []string) bool
	found  []string
	// skipped are the statements that would have done something.
	skipped []string
	script  string
	Notes
}

func newShell(env map[string]string, args []string) *shell {
	sh := &shell{vars: variables{}, wanted: func(words []string) bool {
		_, found := engineCall(words)
		return found != nil
	}}
	for name := range env {
		value, _ := lookup(env, name)
		sh.vars[name] = expand.Variable{Set: true, Exported: true, Kind: expand.String, Str: value}
	}
	if len(args) > 0 {
		sh.vars["0"], args = expand.Variable{Set: true, Kind: expand.String, Str: args[0]}, args[1:]
	}
	sh.vars.setArguments(args)
	return sh
}

func parseShell(script string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(script), "")
}

func (sh *shell) read(script string) error {
	file, err := parseShell(script)
	if err == nil {
		sh.script = script
		sh.statements(file.Stmts)
	}
	return err
}

func (sh *shell) statements(list []*syntax.Stmt) {
	for _, statement := range list {
		sh.statement(statement)
	}
}

func (sh *shell) statement(statement *syntax.Stmt) {
	if sh.found != nil {
		sh.skip(statement)
		return
	}
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		sh.simple(command)
	case *syntax.DeclClause:
		for _, assign := range command.Args {
			sh.assign(assign, command.Variant.Value == "export")
		}
	case *syntax.Block:
		sh.statements(command.Stmts)
	case *syntax.Subshell:
		sh.statements(command.Stmts)
	case *syntax.BinaryCmd:
		sh.chain(command)
	case *syntax.IfClause:
		sh.branch(command)
	case *syntax.CaseClause:
		sh.statements(sh.matchingCase(command))
	default:
		sh.skip(statement)
	}
}

func (sh *shell) simple(command *syntax.CallExpr) {
	words := sh.fields(command.Args...)
	switch {
	case len(words) == 0 || sh.wanted(words):
		for _, assign := range command.Assigns {
			sh.assign(assign, len(words) > 0)
		}
		if len(words) > 0 {
			sh.found = words
		}
	case words[0] == "set" && slices.Contains(words, "--"):
		sh.vars.setArguments(words[slices.Index(words, "--")+1:])
	case words[0] == "unset":
		for _, name := range words[1:] {
			delete(sh.vars, name)
		}
	case !slices.Contains([]string{"set", "echo", "printf", "true", ":"}, words[0]):
		sh.skip(command)
	}
}

// chain follows "a && b", "a || b" and "a | b". A command is taken to succeed.
func (sh *shell) chain(command *syntax.BinaryCmd) {
	holds, known := sh.decide(command.X)
	if !known {
		sh.statement(command.X)
		holds = true
	}
	if holds != (command.Op == syntax.OrStmt) {
		sh.statement(command.Y)
	}
}

func (sh *shell) branch(clause *syntax.IfClause) {
	for ; clause != nil; clause = clause.Else {
		holds, known := true, true
		if len(clause.Cond) > 0 {
			holds, known = sh.decide(clause.Cond[len(clause.Cond)-1])
		}
		if !known {
			// What such a branch holds is mostly a remedy for a fault, unless it starts the engine.
			holds = sh.startsEngine(clause.Then)
			if holds {
				sh.assume("the script's test is taken to hold: %s", sh.source(clause.Cond[0]))
			} else {
				sh.skip(clause)
			}
		}
		if holds {
			sh.statements(clause.Then)
			return
		}
	}
}

func (sh *shell) startsEngine(list []*syntax.Stmt) bool {
	return slices.ContainsFunc(list, func(statement *syntax.Stmt) bool {
		command, ok := statement.Cmd.(*syntax.CallExpr)
		return ok && sh.wanted(sh.fields(command.Args...))
	})
}

func (sh *shell) skip(node syntax.Node) { sh.skipped = append(sh.skipped, sh.source(node)) }

func (sh *shell) source(node syntax.Node) string {
	return sh.script[node.Pos().Offset():min(int(node.End().Offset()), len(sh.script))]
}
