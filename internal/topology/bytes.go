package topology

import (
	"fmt"
	"strings"
)

// Bytes is an amount of memory. As a size, 0 means unknown.
type Bytes int64

// Units of memory.
const (
	MiB Bytes = 1 << 20
	GiB Bytes = 1 << 30
)

// String gives the amount as in "23.6 GiB", "24 GiB" or "480 MiB".
func (b Bytes) String() string {
	if b < GiB {
		return fmt.Sprintf("%.0f MiB", float64(b)/float64(MiB))
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(b)/float64(GiB)), ".0") + " GiB"
}

// nominalGiB is the size on the box: a "24 GB" card reports a few MiB less.
func (b Bytes) nominalGiB() int { return int((b + GiB/2) / GiB) }
