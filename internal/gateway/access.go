package gateway

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"

	"club/internal/host"
	"club/internal/remedy"
	"club/internal/variant"
)

// DefaultAddress is where the gateway listens unless told otherwise.
const DefaultAddress = "127.0.0.1:8000"

// CheckAddress refuses an address that others can reach, unless there is a key.
func CheckAddress(address string, hasKey bool) (*net.TCPAddr, error) {
	if !strings.Contains(address, ":") {
		address = "127.0.0.1:" + address
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		err = fmt.Errorf("--listen: %w", err)
		return nil, remedy.Attach(err, "give an address and a port, such as %s", DefaultAddress)
	}
	if !resolved.IP.IsLoopback() && !hasKey {
		return nil, remedy.Attach(fmt.Errorf("listening on %s lets other machines in, which needs an API key", address),
			"set %s in the environment or in .env", variant.APIKey)
	}
	return resolved, nil
}

// Listen opens the gateway's port.
func Listen(ctx context.Context, address *net.TCPAddr) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address.String())
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, remedy.Attach(fmt.Errorf("port %d is taken by %s", address.Port, host.PortHolder(address.Port)),
			"choose another with --listen; the gateway and the variant each need their own")
	}
	return listener, err
}

// guarded asks for the key. Without one, it keeps out other web pages, which
// the user's browser would let reach this machine.
func (g *Gateway) guarded(handler http.HandlerFunc) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case g.APIKey != "" && !g.hasKey(r):
			w.Header().Set("WWW-Authenticate", "Bearer")
			g.fail(w, apiError{http.StatusUnauthorized, "invalid_api_key", "the API key is missing or wrong"})
		case g.APIKey == "" && !isOwnName(r.Host):
			const message = "without an API key, club serve answers only to localhost and IP addresses"
			g.fail(w, apiError{http.StatusForbidden, "unknown_host", message})
		case origins.Check(r) != nil && (g.APIKey == "" || strings.HasPrefix(r.URL.Path, "/club/")):
			g.fail(w, apiError{http.StatusForbidden, "cross_origin", "other web pages may not use club serve"})
		default:
			handler(w, r)
		}
	})
}

// hasKey takes OpenAI's header and Anthropic's.
func (g *Gateway) hasKey(r *http.Request) bool {
	_, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return subtle.ConstantTimeCompare([]byte(cmp.Or(r.Header.Get("X-Api-Key"), bearer)), []byte(g.APIKey)) == 1
}

// isOwnName rules out a name that someone else's DNS could point at this machine.
func isOwnName(hostAndPort string) bool {
	name := (&url.URL{Host: hostAndPort}).Hostname()
	_, err := netip.ParseAddr(name)
	return err == nil || strings.EqualFold(name, "localhost")
}
