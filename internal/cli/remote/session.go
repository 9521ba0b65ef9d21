package remote

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"

	"club/internal/remedy"
)

// session is one run of ssh.
type session struct {
	ssh     *exec.Cmd
	streams Streams
	output  io.Reader
	signals chan os.Signal
	// messages is nil when there is a pty.
	messages         *sender
	began, cancelled bool
}

func (s *session) start(ctx context.Context, terminal bool) (err error) {
	if terminal {
		s.ssh.Stdin = s.streams.In
	} else {
		pipe, err := s.ssh.StdinPipe()
		if err != nil {
			return err
		}
		s.messages = &sender{encoder: gob.NewEncoder(pipe)}
	}
	s.ssh.Stderr = s.streams.Err
	s.output, err = s.ssh.StdoutPipe()
	if err != nil {
		return err
	}

	// Ctrl-C goes to ssh too, which outlives it only if it starts with it ignored.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	if err := s.ssh.Start(); err != nil {
		return remedy.Attach(fmt.Errorf("cannot run ssh: %w", err), "install it with: sudo apt install openssh-client")
	}
	s.signals = make(chan os.Signal, 1)
	signal.Notify(s.signals, os.Interrupt, syscall.SIGTERM)
	return nil
}

// wait passes output and signals on until ssh ends.
func (s *session) wait() {
	greeted, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		if from := bufio.NewReader(s.output); awaitGreeting(from, s.streams.Err) {
			greeted <- struct{}{}
			if _, err := io.Copy(s.streams.Out, from); err != nil {
				s.hangUp()
			}
		}
		_ = s.ssh.Wait() // the exit code tells
	}()
	for {
		select {
		case <-greeted:
			s.begin()
		case <-s.signals:
			s.interrupt()
		case <-ended:
			return
		}
	}
}

// begin lets the far club go ahead. With a pty it has not waited.
func (s *session) begin() {
	s.began = s.messages == nil || !s.cancelled
	if s.began && s.messages != nil {
		_ = s.messages.send(message{})
		go s.messages.relay(s.streams.In)
	}
}

func (s *session) interrupt() {
	if s.began && s.messages != nil {
		go func() { _ = s.messages.send(message{Interrupt: true}) }()
		return
	}
	s.cancelled = true
	s.hangUp()
}

func (s *session) hangUp() { _ = s.ssh.Process.Signal(syscall.SIGHUP) }

// greeting is the far club's first output. What comes before it is the login shell's.
const greeting = "\x00club\x00"

// message travels on ssh's standard input when there is no pty, since ssh
// itself passes on no signals. The first one is empty, and says to begin.
type message struct {
	Input                 []byte
	EndOfInput, Interrupt bool
}

// sender writes whole messages, from any goroutine.
type sender struct {
	mu      sync.Mutex
	encoder *gob.Encoder
}

func (s *sender) send(m message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.encoder.Encode(m)
}

func (s *sender) Write(data []byte) (int, error) { return len(data), s.send(message{Input: data}) }

// relay sends all of input, which may be nil. Faults show in how ssh ends.
func (s *sender) relay(input io.Reader) {
	if input != nil {
		_, _ = io.Copy(s, input)
	}
	_ = s.send(message{EndOfInput: true})
}

// awaitGreeting reads up to the greeting, and passes what precedes it to loginOutput.
func awaitGreeting(from *bufio.Reader, loginOutput io.Writer) bool {
	for {
		next, err := from.Peek(1)
		if err != nil {
			return false
		}
		if next[0] == greeting[0] {
			if word, _ := from.Peek(len(greeting)); bytes.Equal(word, []byte(greeting)) {
				_, _ = from.Discard(len(greeting))
				return true
			}
		}
		_, _ = io.CopyN(loginOutput, from, 1)
	}
}
