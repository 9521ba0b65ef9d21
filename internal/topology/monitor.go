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
