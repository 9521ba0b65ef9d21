package switcher

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"club/internal/docker"
	"club/internal/host"
	"club/internal/launch"
	"club/internal/remedy"
)

// club3090Prefixes start the names of the containers that club-3090's scripts make.
var club3090Prefixes = []string{"vllm-qwen36-", "llama-cpp-qwen36-"}

func isStranger(c docker.Listing) bool { return c.Labels[launch.SlotLabel] == "" }

func looksLikeClub3090(c docker.Listing) bool {
	return isStranger(c) && slices.ContainsFunc(club3090Prefixes, func(prefix string) bool { return strings.HasPrefix(c.Name, prefix) })
}

// checkName deals with containers that are not the slot's but stand in its way.
// Ownership goes by label, never by name: they are replaced only when adopted.
func (s *Switcher) checkName(ctx context.Context, p *Plan, adopt bool) {
	for _, c := range p.everything {
		hasOurName := c.Name == p.Spec.Name
		switch {
		case p.isLeaving(c.ID):
		case hasOurName && !isStranger(c):
			p.Refuse(remedy.Attach(fmt.Errorf("the container name %s is taken by the slot %s", c.Name, c.Labels[launch.SlotLabel]),
				"stop that one with: %s", launch.Slot(c.Labels[launch.SlotLabel]).Command("down")))
		case adopt && (hasOurName || c.Running && looksLikeClub3090(c)):
			p.Refuse(s.adopt(ctx, p, c))
		case hasOurName:
			p.Refuse(remedy.Attach(fmt.Errorf("a container named %s exists, made by %s", c.Name, maker(c)),
				"to replace it, and get it back if the new one fails: %s --adopt", p.Request.Command(s.Slot)))
		case c.Running && looksLikeClub3090(c) && len(p.Cards) > 0:
			p.Warn("%s runs, made by %s; --adopt would replace it", c.Name, maker(c))
		}
	}
}

func maker(c docker.Listing) string {
	who := "another tool"
	if looksLikeClub3090(c) {
		who = "club-3090 or another tool"
	}
	if project := c.Project(); project != "" {
		who += " (Compose project " + project + ")"
	}
	return who
}

func (s *Switcher) adopt(ctx context.Context, p *Plan, stranger docker.Listing) error {
	c, err := s.inspect(ctx, stranger.ID)
	if err != nil {
		return err
	}
	p.incumbents = append(p.incumbents, asItStands(c))
	if c.AutoRemove {
		return remedy.Attach(fmt.Errorf("%s is deleted when it stops, so club could not bring it back", c.Name),
			"stop it yourself with: docker stop %s", c.Name)
	}
	return nil
}

func (p *Plan) checkPorts(ctx context.Context) {
	ports := p.Spec.Ports()
	if len(ports) == 0 { // on the host's network
		ports = []docker.Port{{Bind: p.Variant.Bind, Host: p.Variant.Port}}
	}
	for _, port := range ports {
		p.Refuse(p.checkPort(ctx, port))
	}
}

func (p *Plan) checkPort(ctx context.Context, port docker.Port) error {
	taken := func(holder string) error {
		return remedy.Attach(fmt.Errorf("port %d is taken by %s", port.Host, holder), "stop that, or choose another port with --port or PORT")
	}
	freed := slices.ContainsFunc(p.leaving(), func(c server) bool {
		return c.Running && c.HostNetwork && slices.ContainsFunc(c.Ports, func(held docker.Port) bool { return overlap(held, port) })
	})
	for _, c := range p.everything {
		if !c.Running || !slices.ContainsFunc(portsOf(c), func(held docker.Port) bool { return overlap(held, port) }) {
			continue
		}
		if freed = p.isLeaving(c.ID); !freed {
			if c.Name == p.Spec.Name {
				return nil // already refused by its name
			}
			return taken("the container " + c.Name)
		}
	}
	number := port.Host
	if freed {
		number = 0 // only the address is left to check
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(port.Bind, strconv.Itoa(number)))
	switch {
	case err == nil:
		return listener.Close()
	case errors.Is(err, syscall.EADDRINUSE):
		return taken(host.PortHolder(port.Host))
	case errors.Is(err, syscall.EADDRNOTAVAIL):
		return remedy.Attach(p.Variant.Errorf("bind", "%s is not an address of this machine", port.Bind), "see its addresses with: ip -brief address")
	}
	return nil // such as a low port, which Docker may bind and this user may not
}

func portsOf(c docker.Listing) []docker.Port {
	if identity, ok := launch.Identify(c.Labels); ok && len(c.Ports) == 0 {
		return []docker.Port{{Bind: identity.Variant.Bind, Host: identity.Variant.Port}}
	}
	return c.Ports
}

func overlap(a, b docker.Port) bool {
	everywhere := func(bind string) bool {
		addr, err := netip.ParseAddr(bind)
		return err != nil || addr.IsUnspecified()
	}
	return a.Host == b.Host && (a.Bind == b.Bind || everywhere(a.Bind) || everywhere(b.Bind))
}
