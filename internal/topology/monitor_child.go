package topology

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

const (
	// monitorRole is the value of childMarker in a Monitor's child.
	monitorRole = "monitor"
	// usagePrefix tells the child's answers from what the driver's library prints.
	usagePrefix = "usage "
)

type usageReply struct {
	Cards   []Usage      `json:"cards,omitempty"`
	Failure *driverError `json:"failure,omitempty"`
}

// serveUsage answers each byte from the parent with one line, until the parent
// is gone. The driver is opened once, since that is what takes time.
func serveUsage(lib nvml.Interface, questions io.Reader, answers io.Writer) {
	q := query{lib: lib}
	var gpus []gpu
	for question := make([]byte, 1); q.failure == nil; {
		if _, err := questions.Read(question); err != nil {
			return
		}
		// Nobody else would end a hung child whose parent was killed.
		watchdog := time.AfterFunc(2*ProbeDeadline, func() { os.Exit(1) })
		if gpus == nil && q.require(lib.Init(), "open the NVIDIA driver") {
			gpus = q.gpus()
		}
		var cards []Usage
		for _, g := range gpus {
			cards = append(cards, q.usage(g))
		}
		watchdog.Stop()
		line, _ := json.Marshal(usageReply{cards, q.failure}) // numbers and strings only
		_, _ = fmt.Fprintf(answers, "\n%s%s\n", usagePrefix, line)
	}
}
