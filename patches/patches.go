// Package patches holds the built-in engine patches, one folder each.
package patches

import "embed"

// FS holds each patch's manifest.
//
//go:embed */patch.yaml
var FS embed.FS
