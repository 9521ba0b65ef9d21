package importer

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"club/internal/engine"
	"club/internal/engine/engines"
)

// call is the start of an engine.
type call struct {
	// program starts the engine. It is nil where the image's entrypoint does.
	program []string
	// own is whether program is the user's, and only assumed to start the engine.
	own  bool
	args []string
}

var (
	// These have an engine's name in theirs, and another command line.
	notAnEngine = regexp.MustCompile(`(?i)llama[_-]cpp[_-]python|llama-swap|router|proxy|exporter|webui`)
	shells      = []string{"sh", "bash", "dash", "ash", "zsh"}
	scriptFlag  = regexp.MustCompile(`^-[a-z]*c[a-z]*$`)
	assignment  = regexp.MustCompile(`^([A-Za-z_]\w*)=(.*)$`)
)

// inertCommands may mention an engine, and start none.
var inertCommands = []string{"echo", "printf", "which", "command", "chmod", "cp", "ln", "ls", "pkill", "cmake", "make"}

// engineCall finds an engine among a command's words.
func engineCall(words []string) (*engine.Engine, *engine.Call) {
	if len(words) == 0 || slices.Contains(inertCommands, words[0]) {
		return nil, nil
	}
	for i := range words {
		for _, e := range engines.All {
			if e.Import.CallAt == nil {
				continue
			}
			if found := e.Import.CallAt(words, i); found != nil {
				return e, found
			}
		}
	}
	return nil, nil
}

// findCall sets the service's engine and call, if it runs an engine.
func (s *service) findCall(entrypoint, command []string) {
	words := slices.Concat(entrypoint, command)
	if script, args, ok := shellScript(words); ok {
		sh := newShell(s.env, args)
		if err := sh.read(script); err != nil {
			s.leaveOut("the entrypoint's script, which cannot be read: %v", err)
		}
		if sh.found != nil {
			words, s.skipped = sh.found, sh.skipped
			s.env = overlaid(s.env, sh.exported())
			s.Assumed = append(s.Assumed, sh.Assumed...)
		}
	}
	if e, found := engineCall(words); found != nil {
		s.engine, s.call = e, call{program: found.Program, args: found.Args}
		s.unwrap(found.Wrapper)
		return
	}
	s.engine, s.call = s.engineByName(words), call{args: command}
	launched := launchedCall(s.engine, command)
	switch {
	case len(entrypoint) > 0:
		s.call.program, s.call.own = entrypoint, true
	case launched != nil:
		s.call.program, s.call.args = launched.Program, launched.Args
	case len(command) == 0:
	case !strings.HasPrefix(command[0], "--") && isProgram(command[0]):
		s.engine = nil // another program in the engine's image
	case command[0] == "serve":
		s.call.args = command[1:]
	}
}

func launchedCall(e *engine.Engine, command []string) *engine.Call {
	if e == nil || e.Import.Launched == nil {
		return nil
	}
	return e.Import.Launched(command)
}

func isProgram(word string) bool {
	base := path.Base(word)
	return slices.Contains(shells, base) || strings.HasPrefix(base, "python") || strings.HasSuffix(base, ".sh") ||
		slices.Contains([]string{"sleep", "tail", "ray", "uvicorn"}, base)
}

// shellScript reads "sh -c SCRIPT NAME ARG…", where NAME becomes $0.
func shellScript(words []string) (script string, args []string, ok bool) {
	sh := slices.IndexFunc(words, func(word string) bool { return slices.Contains(shells, path.Base(word)) })
	flag := slices.IndexFunc(words, scriptFlag.MatchString)
	if sh < 0 || flag < sh || flag+1 == len(words) {
		return "", nil, false
	}
	return words[flag+1], words[flag+2:], true
}

// unwrap takes the variables that "env" sets, and lists any other wrapper.
func (s *service) unwrap(wrapper []string) {
	var others []string
	for _, word := range wrapper {
		match := assignment.FindStringSubmatch(word)
		if match != nil {
			s.env[match[1]] = match[2]
		} else if !slices.Contains([]string{"exec", "env", "nohup", "sudo"}, path.Base(word)) {
			others = append(others, word)
		}
	}
	if others != nil {
		s.leaveOut("%s, which the engine was started through", strings.Join(others, " "))
	}
	for _, statement := range s.skipped {
		s.leaveOut("the shell statement: %s", statement)
	}
}

// engineByName goes by the image, or else by what only one engine would be given.
func (s *service) engineByName(words []string) *engine.Engine {
	image, _, _ := strings.Cut(text(s.keys["image"]), "@")
	source := image + text(s.keys["build"])
	if image == "" || hasGap(image) {
		source += s.name
	}
	if notAnEngine.MatchString(path.Base(image)) {
		return nil
	}
	// The default engine is tried last, since whole stacks are named after it.
	for _, e := range slices.Backward(engines.All) {
		if name := e.Import.ImageName; name != nil && name.MatchString(source) {
			return e
		}
	}
	hasFlag := func(flag string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word+"=", flag+"=") })
	}
	isSet := func(variable string) bool { return s.env[variable] != "" }
	for _, e := range engines.All {
		flags, variables := e.Import.TellingFlags, e.Import.TellingVariables
		if slices.ContainsFunc(flags, hasFlag) || slices.ContainsFunc(variables, isSet) {
			return e
		}
	}
	return nil
}
