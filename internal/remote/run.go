package remote

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"unicode"

	"club/internal/remedy"
)

// The exit codes of starter, and ssh's own.
const (
	exitTooOld  = 126
	exitMissing = 127
	exitSSH     = 255
)

// starter runs in the far sh. It has no quote, backslash, "!" or line break, so
// every login shell leaves it alone between single quotes.
const starter = `PATH=$HOME/.local/bin:$PATH:$HOME/go/bin; command -v club >/dev/null || exit 127; ` +
	`club ` + entry + ` </dev/null >/dev/null 2>&1 || exit 126; exec club ` + entry + ` "$0"`

var (
	// ErrLost is wrapped when the command began, and how it ended is not known.
	ErrLost = errors.New("lost the connection")
	// ErrInterrupted means that the command never began.
	ErrInterrupted = errors.New("interrupted")
)

// Streams are the near ends of the far command's streams. A nil In is empty.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Run runs the request over one ssh connection, and returns the far exit code.
// It takes over the process's SIGINT and SIGTERM for good.
func Run(ctx context.Context, r *Request, streams Streams) (int, error) {
	ssh, err := r.command(context.WithoutCancel(ctx))
	if err != nil {
		return 0, err
	}
	var messages *sender
	if r.Terminal {
		ssh.Stdin = streams.In
	} else {
		pipe, err := ssh.StdinPipe()
		if err != nil {
			return 0, err
		}
		messages = &sender{encoder: gob.NewEncoder(pipe)}
	}
	ssh.Stderr = streams.Err
	output, err := ssh.StdoutPipe()
	if err != nil {
		return 0, err
	}

	// Ctrl-C goes to ssh too, which outlives it only if it starts with it ignored.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	if ctx.Err() != nil {
		return 0, ErrInterrupted
	}
	if err := ssh.Start(); err != nil {
		return 0, remedy.Attach(fmt.Errorf("cannot run ssh: %w", err), "install it with: sudo apt install openssh-client")
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)

	greeted, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		if from := bufio.NewReader(output); awaitGreeting(from, streams.Err) {
			greeted <- struct{}{}
			if _, err := io.Copy(streams.Out, from); err != nil {
				_ = ssh.Process.Signal(syscall.SIGHUP)
			}
		}
		_ = ssh.Wait() // the exit code tells
	}()

	var began, gaveUp bool
	for {
		select {
		case <-greeted:
			if began = !gaveUp || r.Terminal; began && messages != nil {
				_ = messages.send(message{})
				go messages.relay(streams.In)
			}
		case <-signals:
			if began && messages != nil {
				go func() { _ = messages.send(message{Interrupt: true}) }()
			} else {
				gaveUp = true
				_ = ssh.Process.Signal(syscall.SIGHUP)
			}
		case <-ended:
			if gaveUp && !began {
				return 0, ErrInterrupted
			}
			code, err := r.outcome(ssh.ProcessState.ExitCode(), began)
			if r.Terminal && errors.Is(err, ErrLost) {
				_, _ = io.WriteString(streams.Err, "\r\n") // it may have ended in mid-line
			}
			return code, err
		}
	}
}

func (r *Request) command(ctx context.Context) (*exec.Cmd, error) {
	if strings.HasPrefix(r.Host, "-") || strings.ContainsFunc(r.Host, func(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) }) {
		return nil, remedy.Attach(fmt.Errorf("%.60q is not a host", r.Host), "give NAME, USER@NAME or ssh://USER@NAME:PORT; ssh's options belong in ~/.ssh/config")
	}
	word, err := r.encode()
	if err != nil {
		return nil, err
	}
	args := []string{"-T"}
	if r.Terminal {
		args = []string{"-t", "-o", "LogLevel=ERROR"} // or it ends with "Connection closed"
	}
	args = append(args, "-o", "RemoteCommand=none", "--", r.Host, "exec sh -c '"+starter+"' "+word)
	return exec.CommandContext(ctx, "ssh", args...), nil
}

func (r *Request) outcome(code int, began bool) (int, error) {
	switch {
	case began && (code == exitSSH || code < 0):
		return 0, remedy.Attach(fmt.Errorf("%w to %s; a switch that had begun there goes on to its end", ErrLost, r.Host),
			"see how things stand with: club --host %s status", r.Host)
	case began:
		return code, nil
	case code == exitMissing:
		return 0, remedy.Attach(fmt.Errorf("club is not installed on %s", r.Host), "install it there, on the PATH or in ~/.local/bin")
	case code == exitTooOld:
		return 0, remedy.Attach(fmt.Errorf("the club on %s is too old for --host, or does not start", r.Host), "install version %s there, as here", r.Version)
	case code == exitSSH:
		return 0, remedy.Attach(fmt.Errorf("ssh could not log in to %s", r.Host), "get this to work first: ssh %s", r.Host)
	}
	return 0, remedy.Attach(fmt.Errorf("club did not start on %s (exit %d)", r.Host, code), "check that this works: ssh %s club version", r.Host)
}
