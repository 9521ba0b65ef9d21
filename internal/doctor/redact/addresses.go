package redact

import (
	"net/netip"
	"regexp"
	"strings"
)

var (
	email       = regexp.MustCompile(`[\pL\pN_.%+-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)*\.\pL{2,}\b`)
	mac         = regexp.MustCompile(`(?i)\b[0-9a-f]{2}(?:(?::[0-9a-f]{2}){5}|(?:-[0-9a-f]{2}){5})\b`)
	privateHost = regexp.MustCompile(`(?i)\b(?:[a-z0-9-]+\.)+(?:local|localdomain|lan|internal|home\.arpa|ts\.net)\b`)
	colonGroups = regexp.MustCompile(`\w*(?::\w*){2,}(?:\.\d+)*`)
	dotGroups   = regexp.MustCompile(`\d+(?:\.\d+){3,}`)

	versionBefore = regexp.MustCompile(`(?i)(?:\bv|==|\b(?:version|cuda|cudnn|nccl|driver|kernel|tensorrt):? )$`)
	versionAfter  = regexp.MustCompile(`^[-+]?[A-Za-z]`)
	portAfter     = regexp.MustCompile(`^[:/]\d`)
)

func hideAddresses(text string) string {
	text = replace(email.ReplaceAllString(text, addressMark), colonGroups, hideIPv6)
	text = replace(mac.ReplaceAllString(text, addressMark), dotGroups, hideIPv4)
	return privateHost.ReplaceAllString(text, addressMark)
}

// hideIPv6 allows for a label before the address and a colon after it.
func hideIPv6(_, match, _ string) string {
	_, unlabelled, _ := strings.Cut(match, ":")
	for _, text := range []string{match, strings.TrimSuffix(match, ":"), unlabelled} {
		if addr, err := netip.ParseAddr(text); err == nil {
			if isGeneric(addr) {
				break
			}
			return strings.Replace(match, text, addressMark, 1)
		}
	}
	return match
}

func hideIPv4(before, match, after string) string {
	addr, err := netip.ParseAddr(match)
	if err != nil || isGeneric(addr) || isVersion(before, addr, after) {
		return match
	}
	return addressMark
}

func isGeneric(addr netip.Addr) bool { return addr.IsLoopback() || addr.IsUnspecified() }

// isVersion tells 12.8.0.1 from an address by the words around it, and failing
// that by its small numbers.
func isVersion(before string, addr netip.Addr, after string) bool {
	const lookBack = 16
	parts := addr.As4()
	switch {
	case strings.HasSuffix(before, "//") || strings.HasSuffix(before, "@") || portAfter.MatchString(after):
		return false
	case versionBefore.MatchString(before[max(0, len(before)-lookBack):]):
		return true
	case addr.IsPrivate():
		return false
	}
	return parts[0] < 20 && (versionAfter.MatchString(after) || parts[1] < 20 && parts[2] < 10)
}
