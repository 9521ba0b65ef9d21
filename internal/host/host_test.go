package host_test

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"club/internal/host"
	"club/internal/testkit"
)

func TestFreeDisk(t *testing.T) {
	if free, known := host.FreeDisk(t.TempDir() + "/not/made/yet"); !known || free <= 0 {
		t.Errorf("a folder still to be made has %d bytes free (known: %t)", free, known)
	}
	for _, path := range []string{"", "relative", "/proc"} {
		if _, known := host.FreeDisk(path); known {
			t.Errorf("%q is said to be on a disk", path)
		}
	}
}

func TestPortHolderNamesTheListener(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	port := listener.Addr().(*net.TCPAddr).Port
	if got, want := host.PortHolder(port), fmt.Sprintf("(process %d)", os.Getpid()); !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want this test %s", got, want)
	}
	listener.Close()
	if got := host.PortHolder(port); got != "another program" {
		t.Errorf("a closed port is held by %q", got)
	}
}
