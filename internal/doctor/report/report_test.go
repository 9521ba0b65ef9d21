package report_test

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"club/internal/doctor/redact"
	"club/internal/doctor/report"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/verify"
)

var writer = report.Writer{Redactor: redact.Redactor{Names: []string{"alice", "ryzen"}}}

func TestAReportTellsOfTheRigAndNotOfItsOwner(t *testing.T) {
	m := report.Machine{Rig: rigtest.NVLink(), System: report.ReadSystem(fstest.MapFS{
		"proc/cpuinfo":              {Data: []byte("model\t: 33\nmodel name\t: AMD Ryzen 9 5950X\n")},
		"proc/meminfo":              {Data: []byte("MemTotal:       67108864 kB\n")},
		"proc/sys/kernel/osrelease": {Data: []byte("5.15.167.4-microsoft\n")},
		"etc/os-release":            {Data: []byte(`PRETTY_NAME="Debian 13"`)},
	})}
	m.Rig.Driver, m.Docker.Version = "580.178.04", "28.5.2"
	m.Rig.Cards[1].PCIe, m.Rig.Cards[1].PowerLimitWatts = topology.PCIe{Width: 4, MaxWidth: 16, MaxGeneration: 4}, 265
	detail := "alice | hf_abcdefghijklmnopqrst\non " + m.Rig.Cards[0].UUID
	run := report.Run{
		Variant: variant.Variant{Name: "dual", Model: "/home/alice/qwen"},
		Checks:  []verify.Check{{Name: "tools", Result: verify.Fail, Detail: detail}},
	}
	page := report.New(writer, m, run, report.Section{Title: "Further", Markdown: "More."}).Markdown()
	testkit.Contains(t, page, "AMD Ryzen 9 5950X", "64", "5.15.167.4-microsoft", "Debian 13", "580.178.04", "28.5.2",
		"| x4 | x16 | 4 | 265 W |", "| 0 and 1 | 4 |",
		"Failed on", `| tools | fail | \[name\] \| \[hidden\] on GPU-\[uuid\] |`, "## Further\n\nMore.\n")
	if strings.Contains(page, "alice") {
		t.Errorf("it leaks:\n%s", page)
	}
}

func TestAReportNeedsNeitherDockerNorADriver(t *testing.T) {
	m := report.Machine{
		RigErr: errors.New("the driver hangs"), DockerErr: errors.New("no socket at /home/alice/docker.sock"),
	}
	page := report.New(writer, m, report.Run{}).Markdown()
	testkit.Contains(t, page, "the driver hangs", `no socket at \[path\]`, "There is no gate result")
}

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]report.Markdown{
		"<img src=x> ![a](b)":    `\<img src=x\> !\[a\](b)`,
		"a\n\n```\x1b[2J\u202eb": "a \\`\\`\\` \\[2J b",
		`*a* _b_ \| &lt; $c$`:    `\*a\* \_b\_ \\\| \&lt; \$c\$`,
		"@ada #1 http://x":       `@&#8288;ada \#&#8288;1 http:&#8288;//x`,
		"1. a":                   `1\. a`,
		"---":                    `\---`,
		"1.5 s":                  "1.5 s",
	} {
		if got := report.Escape(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
