package export

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"club/internal/launch"
)

const systemPath = "/usr/local/cuda/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

// Unit returns a systemd service that runs the engine.
func Unit(p launch.Process, h Host) []byte {
	name := "club-" + p.Variant.Name
	out := bytes.NewBufferString(header(p))
	fmt.Fprintf(out, `# Save as /etc/systemd/system/%[1]s.service, then: sudo systemctl enable --now %[1]s
[Unit]
Description=The variant %[2]s
After=network.target nvidia-persistenced.service
# A boot takes minutes, so one that keeps failing is given up on.
StartLimitIntervalSec=1h
StartLimitBurst=3

[Service]
User=%[3]s
`, name, p.Variant.Name, h.User)
	path := systemPath
	if h.Venv != "" {
		path = h.bin() + ":" + path
	}
	fmt.Fprintf(out, "Environment=%s\n", SystemdQuote("PATH="+path))
	for _, variable := range slices.Sorted(maps.Keys(p.Env)) {
		fmt.Fprintf(out, "%sEnvironment=%s\n", comment(p.Reasons[variable]), SystemdQuote(variable+"="+p.Env[variable]))
	}
	if len(p.Secrets) > 0 {
		fmt.Fprintf(out, "# Set %s in this file, and let only root read it.\nEnvironmentFile=/etc/%s.env\n",
			strings.Join(slices.Sorted(maps.Keys(p.Secrets)), " and "), name)
	}
	if p.CPUs != "" {
		fmt.Fprintf(out, "CPUAffinity=%s\n", SystemdQuote(p.CPUs))
	}
	// Through env, since systemd does not look for programs on the unit's own PATH.
	const env = "/usr/bin/env "
	if check := h.patchCheck(p); check != nil {
		fmt.Fprintf(out, "ExecStartPre=%s\n", env+SystemdCommand(check...))
	}
	fmt.Fprintf(out, `ExecStart=%s
Restart=on-failure
RestartSec=10
TimeoutStopSec=30
LimitMEMLOCK=infinity

[Install]
WantedBy=multi-user.target
`, env+byFlag(p.Command, SystemdCommand))
	return out.Bytes()
}

// SystemdQuote makes text one word of a setting such as Environment.
func SystemdQuote(word string) string {
	// Go's escapes are all systemd's too.
	if quoted := strconv.Quote(word); quoted != `"`+word+`"` || word == "" || strings.ContainsAny(word, " ';") {
		word = quoted
	}
	return strings.ReplaceAll(word, "%", "%%")
}

// SystemdCommand makes words the value of ExecStart, where "$" is special too.
func SystemdCommand(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strings.ReplaceAll(SystemdQuote(word), "$", "$$")
	}
	return strings.Join(quoted, " ")
}
