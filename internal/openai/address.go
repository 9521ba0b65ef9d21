package openai

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// parseRoot returns the address that /v1 and /metrics are found under.
func parseRoot(address string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	// Refused first, so that no later message repeats a secret.
	if strings.ContainsAny(address, "@?#") {
		return nil, errors.New("a server's address takes no user name, password or query")
	}
	full := address
	if !strings.Contains(full, "://") {
		full = "http://" + full
	}
	root, err := url.Parse(full)
	if err != nil || root.Hostname() == "" || root.Scheme != "http" && root.Scheme != "https" {
		return nil, fmt.Errorf("%.200q is not an http or https address", address)
	}
	if port := root.Port(); port != "" {
		if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
			return nil, fmt.Errorf("the port in %.200q is not between 1 and 65535", address)
		}
	}
	root.Path = strings.TrimRight(root.Path, "/")
	for _, pasted := range []string{chatPath, embedPath, rerankPath, modelsPath, "/v1"} {
		root.Path = strings.TrimSuffix(root.Path, pasted)
	}
	return root, nil
}

// isLocal reports whether host is this machine or its network, which a proxy
// set up for reaching the internet cannot reach.
func isLocal(host string) bool {
	ip, err := netip.ParseAddr(host)
	if err != nil {
		return strings.EqualFold(host, "localhost")
	}
	return ip.IsLoopback() || ip.IsUnspecified() || ip.IsPrivate()
}
