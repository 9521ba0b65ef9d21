package diagnose

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"
)

func TestKernelMessages(t *testing.T) {
	reads := []struct {
		record string
		err    error
	}{
		{record: "6,1,4999999,-;before the boot\n"},
		{err: unix.EPIPE},
		{record: "3,2,5000000,-;one; two\n SUBSYSTEM=pci\n"},
		{record: "no header"},
		{record: "3,3,soon,-;no time\n"},
		{err: unix.EINTR},
		{record: "3,4,6000000,-,caller=T1;three\n"},
		{err: unix.EAGAIN},
		{record: "3,5,7000000,-;never waited for\n"},
	}
	got := kernelMessages(func(into []byte) (int, error) {
		next := reads[0]
		reads = reads[1:]
		return copy(into, next.record), next.err
	}, 5*time.Second)
	if diff := cmp.Diff([]string{"one; two", "three"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnEndlessKernelLogIsCutOff(t *testing.T) {
	endless := func(into []byte) (int, error) { return copy(into, "3,1,9,-;again\n"), nil }
	if got := len(kernelMessages(endless, 0)); got != maxKernelLines {
		t.Errorf("kept %d lines", got)
	}
	if got := kernelMessages(endless, time.Hour); got != nil {
		t.Errorf("kept %d old lines", len(got))
	}
}
