package topology

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/NVIDIA/go-nvml/pkg/nvml"

	"club/internal/remedy"
)

// Monitor reads the cards again and again, through one child process that lives
// until Close. It is not safe for concurrent use.
type Monitor struct {
	machine  system
	deadline time.Duration

	child     *exec.Cmd
	questions io.Writer
	replies   chan usageReply
	// timeout is nil unless a question is open.
	timeout <-chan time.Time
	// failure is final: children stuck in a sick driver must not pile up.
	failure error
}

// NewMonitor returns a monitor of this machine's cards. The program's main
// function must call ServeProbe.
func NewMonitor() *Monitor {
	return &Monitor{machine: observeSystem(os.DirFS("/")), deadline: ProbeDeadline}
}

// Read returns what each card is doing, and nothing on a machine without cards.
// If ctx ends first, the next call takes up the wait.
func (m *Monitor) Read(ctx context.Context) ([]Usage, error) {
	if m.child == nil && m.failure == nil && m.machine.hasCards() {
		m.failure = m.start(ctx)
	}
	if m.child == nil || m.failure != nil {
		return nil, m.failure
	}
	start := time.Now()
	usage, err := m.ask(ctx)
	logProbe("usage", start, err)
	return usage, err
}

func (m *Monitor) ask(ctx context.Context) ([]Usage, error) {
	if m.timeout == nil {
		_, _ = m.questions.Write([]byte{'\n'}) // a dead child closes replies
		m.timeout = time.After(m.deadline)
	}
	select {
	case <-ctx.Done():
		return nil, fmt.Errorf("read the cards: %w", ctx.Err())
	case <-m.timeout:
		m.failure = remedy.Attach(fmt.Errorf("the NVIDIA driver did not answer within %s", m.deadline), seeDriverLogs)
	case answer, alive := <-m.replies:
		m.timeout = nil
		switch {
		case !alive:
			m.failure = remedy.Attach(errors.New("the NVIDIA driver crashed the probe"), seeDriverLogs)
		case answer.Failure != nil:
			m.failure = explain(answer.Failure, m.machine)
		default:
			return answer.Cards, nil
		}
	}
	m.Close()
	return nil, m.failure
}

// Close ends the child. It waits only briefly, as one stuck in the kernel survives.
func (m *Monitor) Close() {
	if m.child == nil {
		return
	}
	_ = m.child.Process.Kill()
	giveUp := time.After(time.Second)
	for alive := true; alive; {
		select {
		case _, alive = <-m.replies:
		case <-giveUp:
			return
		}
	}
}

func (m *Monitor) start(ctx context.Context) error {
	child, err := childCommand(ctx, monitorRole)
	if err != nil {
		return err
	}
	questions, errIn := child.StdinPipe()
	answers, errOut := child.StdoutPipe()
	if err := errors.Join(errIn, errOut, child.Start()); err != nil {
		return fmt.Errorf("start the probe of the cards: %w", err)
	}
	m.child, m.questions, m.replies = child, questions, make(chan usageReply, 1)
	go func() {
		defer close(m.replies)
		for lines := bufio.NewScanner(answers); lines.Scan(); {
			var answer usageReply
			line, isAnswer := bytes.CutPrefix(lines.Bytes(), []byte(usagePrefix))
			if isAnswer && json.Unmarshal(line, &answer) == nil {
				m.replies <- answer
			}
		}
		_ = child.Wait()
	}()
	return nil
}

// usagePrefix tells the child's answers from what the driver's library prints.
const usagePrefix = "usage "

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
		watchdog := startWatchdog()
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

// Usage is what a card is doing at one moment. What the driver does not tell is
// nil or zero in Go, and left out of the JSON.
type Usage struct {
	Index int    `json:"index"`
	UUID  string `json:"uuid,omitempty"`
	Name  string `json:"name,omitempty"`

	LoadPercent     *int  `json:"load_percent,omitempty"`
	Memory          Bytes `json:"memory_bytes,omitempty"`
	Used            Bytes `json:"used_bytes,omitempty"`
	PowerWatts      *int  `json:"power_watts,omitempty"`
	PowerLimitWatts int   `json:"power_limit_watts,omitempty"`
	Celsius         *int  `json:"celsius,omitempty"`
	// Joules counts since the driver was loaded, on cards from Volta on.
	Joules float64 `json:"energy_joules,omitempty"`
}

// usage asks only what changes, which takes the driver little time.
func (q *query) usage(g gpu) Usage {
	q.readMemory(&g)
	usage := Usage{Index: g.Index, UUID: g.UUID, Name: g.Name, PowerLimitWatts: g.PowerLimitWatts}
	usage.Memory, usage.Used = g.Memory, g.Used
	if rates, code := g.device.GetUtilizationRates(); q.answered(code, g) {
		usage.LoadPercent = new(int(rates.Gpu))
	}
	if milliwatts, code := g.device.GetPowerUsage(); q.answered(code, g) {
		usage.PowerWatts = new(int((milliwatts + 500) / 1000))
	}
	if millijoules, code := g.device.GetTotalEnergyConsumption(); q.answered(code, g) {
		usage.Joules = float64(millijoules) / 1000
	}
	if celsius, code := g.device.GetTemperature(nvml.TEMPERATURE_GPU); q.answered(code, g) {
		usage.Celsius = new(int(celsius))
	}
	return usage
}
