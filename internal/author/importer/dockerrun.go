package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The flags of "docker run", by the Compose keys that they become.
var (
	runShort = map[string]string{
		"e": "env", "v": "volume", "p": "publish", "u": "user", "w": "workdir",
		"l": "label", "m": "memory", "h": "hostname", "P": "publish-all",
	}
	runSwitches = map[string]string{"privileged": "privileged", "init": "init", "read-only": "read_only"}
	runValues   = map[string]string{
		"name": "container_name", "ipc": "ipc", "pid": "pid", "uts": "uts",
		"shm-size": "shm_size", "runtime": "runtime", "restart": "restart",
		"user": "user", "workdir": "working_dir", "hostname": "hostname",
		"memory": "mem_limit", "memory-swap": "memswap_limit",
		"cpus": "cpus", "cpuset-cpus": "cpuset", "userns": "userns_mode", "stop-signal": "stop_signal",
	}
	runLists = map[string]string{
		"env": "environment", "env-file": "env_file", "volume": "volumes",
		"publish": "ports", "label": "labels", "device": "devices",
		"cap-add": "cap_add", "cap-drop": "cap_drop", "security-opt": "security_opt",
		"add-host": "extra_hosts", "dns": "dns",
		"group-add": "group_add", "tmpfs": "tmpfs", "sysctl": "sysctls", "expose": "expose", "entrypoint": "entrypoint",
	}
	runOtherSwitches = []string{
		"publish-all", "no-healthcheck", "oom-kill-disable", "replace", "quiet", "q", "sig-proxy",
	}
	// runSession are the flags about the terminal that started the container.
	runSession = regexp.MustCompile(`^(-[dit]+|--(rm|detach|interactive|tty)(=\w+)?)$`)
)

// readDockerRun turns the arguments of "docker run" into Compose keys.
func (s *service) readDockerRun(args []string) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		word := args[0]
		args = args[1:]
		name, value, hasValue := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !strings.HasPrefix(word, "--") && len(name) > 1 && runShort[name[:1]] != "" {
			name, value, hasValue = name[:1], word[2:], true // as in -p8000:8000
		}
		name = cmp.Or(runShort[name], name)
		switch {
		case runSession.MatchString(word):
		case runSwitches[name] != "":
			s.keys[runSwitches[name]] = value != "false"
		case slices.Contains(runOtherSwitches, name):
			s.leaveOut("docker's %s", word)
		case hasValue:
			s.readRunFlag(name, value)
		case len(args) > 0:
			s.readRunFlag(name, args[0])
			args = args[1:]
		}
	}
	if len(args) > 0 {
		s.keys["image"], s.keys["command"] = args[0], listOf(args[1:])
	}
}

func (s *service) readRunFlag(name, value string) {
	add := func(key string, item any) { s.keys[key] = append(asList(s.keys[key]), item) }
	switch {
	case runValues[name] != "":
		s.keys[runValues[name]] = value
	case runLists[name] != "":
		add(runLists[name], value)
	case name == "gpus":
		request := map[string]any{"count": strings.TrimPrefix(value, "count=")}
		if _, ids, ok := strings.Cut(strings.Trim(value, `"'`), "device="); ok {
			request = map[string]any{"device_ids": listOf(strings.Split(ids, ","))}
		}
		add("gpus", request)
	case (name == "network" || name == "net") && (value == "host" || strings.Contains(value, ":")):
		s.keys["network_mode"] = value
	case name == "network" || name == "net":
		if value != "bridge" {
			add("networks", value)
		}
	case name == "mount":
		add("volumes", mountOption(value))
	case name == "ulimit":
		limit, amounts, _ := strings.Cut(value, "=")
		soft, hard, _ := strings.Cut(amounts, ":")
		limits := asPairs(s.keys["ulimits"])
		limits[limit] = map[string]any{"soft": number(soft), "hard": number(cmp.Or(hard, soft))}
		s.keys["ulimits"] = limits
	default:
		s.leaveOut("docker's --%s %s", name, value)
	}
}

func number(text string) any {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return text
}

// mountOption reads "type=bind,src=A,dst=B,ro".
func mountOption(value string) map[string]any {
	options := asPairs(listOf(strings.Split(value, ",")))
	_, ro := options["ro"]
	readOnly, given := options["readonly"]
	return map[string]any{
		"type":      cmp.Or(text(options["type"]), "volume"),
		"source":    text(cmp.Or(options["source"], options["src"])),
		"target":    text(cmp.Or(options["target"], options["dst"], options["destination"])),
		"read_only": ro || given && readOnly != "false",
	}
}
