package switcher

import (
	"cmp"
	"context"
	"regexp"
	"strconv"
	"strings"

	"club/internal/docker"
	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/launch"
	"club/internal/openai"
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
	return identify(container), err
}

func identify(container docker.Container) server {
	identity, identified := launch.Identify(container.Labels)
	if container.HostNetwork && !identified {
		container.Ports = []docker.Port{{Host: portIn(container.Args)}}
	}
	return server{container, identity, identified}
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

// isAsleep reports whether a client has put its engine to sleep, which then still looks healthy.
func (c server) isAsleep(ctx context.Context) bool {
	sleep := c.engine().Parking.Sleep
	if sleep == nil || c.Env[sleep.OpenedBy] == "" {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	client, err := openai.New(c.url(), c.apiKey())
	return err == nil && sleep.Asleep(ctx, client.WithoutProxy())
}

// target is what the gate is to expect of it.
func (c server) target() verify.Target {
	var target verify.Target
	if c.identified {
		target = verify.TargetOf(c.identity.Variant)
	}
	target.URL, target.APIKey = c.url(), c.apiKey()
	return target
}
