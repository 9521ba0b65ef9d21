// Package variants embeds the built-in variants. A new file here is the whole
// registration.
package variants

import "embed"

// FS holds one YAML file for each variant, and their shared parents in base/.
//
//go:embed *.yaml base/*.yaml
var FS embed.FS
