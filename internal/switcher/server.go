package switcher

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"regexp"
	"strconv"
	"strings"

	"club/internal/docker"
	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/host"
	"club/internal/launch"
	"club/internal/variant"
	"club/internal/verify"
)

// server is a container that runs an engine: club's own, or one being adopted,
// which has no identity.
type server struct {
	docker.Container
	identity   launch.Identity
	identified bool
}

func (s *Switcher) inspect(ctx context.Context, id string) (server, error) {
	container, err := s.Docker.Inspect(ctx, id)
	identity, identified := launch.Identify(container.Labels)
	if container.HostNetwork && !identified {
		container.Ports = []docker.Port{{Host: portIn(container.Args)}}
	}
	return server{container, identity, identified}, err
}

var portFlag = regexp.MustCompile(`--port[ =](\d+)`)

// portIn reads from another tool's command line where its engine listens.
func portIn(args []string) int {
	port := engines.Of(variant.Variant{}).Port
	if match := portFlag.FindStringSubmatch(strings.Join(args, " ")); match != nil {
		port, _ = strconv.Atoi(match[1])
	}
	return port
}

// title is what messages call it.
func (c server) title() string { return cmp.Or(c.Labels[launch.VariantLabel], c.Name) }

func (c server) engine() *engine.Engine { return engines.Of(c.identity.Variant) }

// url is the address that it is really bound to, or "".
func (c server) url() string {
	switch {
	case c.identified:
		return c.identity.Variant.URL()
	case len(c.Ports) > 0:
		return variant.LocalURL(c.Ports[0].Bind, c.Ports[0].Host)
	}
	return ""
}

func (c server) apiKey() string { return c.Env[c.engine().KeyVariable] }

// target is what the gate is to expect of it.
func (c server) target() verify.Target {
	var target verify.Target
	if c.identified {
		target = launch.GateTarget(c.identity.Variant)
	}
	target.URL, target.APIKey = c.url(), c.apiKey()
	return target
}

// eachLogLine visits a container's log, with its secrets taken out.
func (s *Switcher) eachLogLine(ctx context.Context, c server, options docker.LogOptions, visit func(string)) error {
	log, err := s.Docker.Logs(ctx, c.Container, options)
	if err != nil {
		return err
	}
	defer log.Close()
	var secrets []string
	for name, value := range c.Env {
		// A very short one would blank out ordinary words and numbers.
		if variant.IsSecret(name) && len(value) >= 6 {
			secrets = append(secrets, value, "[hidden]")
		}
	}
	hide := strings.NewReplacer(secrets...)
	return host.EachLine(log, func(line string) { visit(hide.Replace(line)) })
}

// keepLog saves the log of a container's last boot, and returns its path or "".
func (s *Switcher) keepLog(ctx context.Context, c server) string {
	if c.Started.IsZero() {
		return ""
	}
	path, err := s.State.KeepLog(c.title(), func(file io.Writer) error { return s.copyLog(ctx, c, file) })
	s.saved("the log", err)
	return path
}

func (s *Switcher) copyLog(ctx context.Context, c server, to io.Writer) error {
	out := bufio.NewWriter(to)
	err := s.eachLogLine(ctx, c, docker.LogOptions{LastRun: true}, func(line string) {
		_, _ = out.WriteString(line + "\n") // Flush reports it
	})
	return cmp.Or(err, out.Flush())
}
