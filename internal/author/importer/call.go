package importer

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"club/internal/variant"
)

// call is the start of an engine.
type call struct {
	engine string
	// program starts the engine. It is nil where the image's entrypoint does.
	program []string
	// own is whether program is the user's, and only assumed to start the engine.
	own  bool
	args []string
}

var (
	vllmModule   = regexp.MustCompile(`^vllm\.entrypoints\.(openai\.)?api_server$`)
	llamaProgram = regexp.MustCompile(`^(.*/)?llama-server(\.exe)?$|^(\.|/app)?/server$`)
	llamaImage   = regexp.MustCompile(`(?i)llama[._-]?(cpp|server)|ik[_-]llama|beellama`)
	// These have an engine's name in theirs, and another command line.
	notAnEngine = regexp.MustCompile(`(?i)llama[_-]cpp[_-]python|llama-swap|router|proxy|exporter|webui`)
	shells      = []string{"sh", "bash", "dash", "ash", "zsh"}
	scriptFlag  = regexp.MustCompile(`^-[a-z]*c[a-z]*$`)
	assignment  = regexp.MustCompile(`^([A-Za-z_]\w*)=(.*)$`)
)

// engineCall finds an engine among a command's words. Those before it are a
// wrapper, such as "exec" or "numactl -N 0".
func engineCall(words []string) (wrapper []string, found call) {
	for i, word := range words {
		rest := words[i+1:]
		switch {
		case slices.Contains([]string{"echo", "printf", "which", "command", "chmod", "cp", "ln", "ls", "pkill", "cmake", "make"}, words[0]):
			return nil, call{}
		case path.Base(word) == "vllm" && len(rest) > 0 && rest[0] == "serve":
			return words[:i], call{engine: variant.VLLM, program: []string{word, "serve"}, args: rest[1:]}
		case vllmModule.MatchString(word):
			python := slices.IndexFunc(words[:i], func(w string) bool { return strings.HasPrefix(path.Base(w), "python") })
			return words[:max(0, python)], call{engine: variant.VLLM, program: []string{"vllm", "serve"}, args: rest}
		case llamaProgram.MatchString(word) && (i == 0 || !strings.HasPrefix(words[i-1], "--") || words[i-1] == "--"):
			if strings.Contains(word, "llama") || slices.ContainsFunc(rest, func(w string) bool { return strings.HasSuffix(w, ".gguf") }) {
				return words[:i], call{engine: variant.LlamaCpp, program: []string{word}, args: rest}
			}
		}
	}
	return nil, call{}
}

// findCall sets the service's call, if it runs an engine.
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
	wrapper, found := engineCall(words)
	if s.call = found; found.engine != "" {
		s.unwrap(wrapper)
		return
	}
	flags := slices.IndexFunc(command, func(word string) bool { return strings.HasPrefix(word, "--") || word == "-m" })
	s.call = call{engine: s.engineByName(words), args: command}
	switch {
	case len(entrypoint) > 0:
		s.call.program, s.call.own = entrypoint, true
	case s.call.engine == variant.LlamaCpp && len(command) > 0 && (command[0] == "--server" || command[0] == "-s"):
		s.call.program, s.call.args = []string{"/app/llama-server"}, command[1:] // the "full" image's launcher
	case flags != 0 && len(command) > 0 && isProgram(command[0]):
		s.call.engine = "" // another program in the engine's image
	case len(command) > 0 && command[0] == "serve":
		s.call.args = command[1:]
	}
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
		if match := assignment.FindStringSubmatch(word); match != nil {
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
func (s *service) engineByName(words []string) string {
	image, _, _ := strings.Cut(text(s.keys["image"]), "@")
	source := image + text(s.keys["build"])
	if image == "" || hasGap(image) {
		source += s.name
	}
	has := func(flags ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool {
			flag, _, _ := strings.Cut(word, "=")
			return slices.Contains(flags, flag)
		})
	}
	switch {
	case notAnEngine.MatchString(path.Base(image)):
		return ""
	case llamaImage.MatchString(source):
		return variant.LlamaCpp
	case strings.Contains(strings.ToLower(source), "vllm"), has("--gpu-memory-utilization", "--max-model-len"):
		return variant.VLLM
	case has("-ngl", "--n-gpu-layers", "--ctx-size"), s.env["LLAMA_ARG_MODEL"]+s.env["LLAMA_ARG_HF_REPO"] != "":
		return variant.LlamaCpp
	}
	return ""
}
