package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"unicode"

	"club/internal/remedy"
)

// The exit codes of startScript, and ssh's own.
const (
	exitTooOld  = 126
	exitMissing = 127
	exitSSH     = 255
)

// startScript runs in the far sh. It has no quote, backslash, "!" or line break, so
// every login shell leaves it alone between single quotes.
const startScript = `PATH=$HOME/.local/bin:$PATH:$HOME/go/bin; command -v club >/dev/null || exit 127; ` +
	`club ` + entryFlag + ` </dev/null >/dev/null 2>&1 || exit 126; exec club ` + entryFlag + ` "$0"`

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
	s := &session{ssh: ssh, streams: streams}
	if err := s.start(ctx, r.Terminal); err != nil {
		return 0, err
	}
	s.wait()
	if s.cancelled && !s.began {
		return 0, ErrInterrupted
	}
	code, err := r.outcome(ssh.ProcessState.ExitCode(), s.began)
	if r.Terminal && errors.Is(err, ErrLost) {
		_, _ = io.WriteString(streams.Err, "\r\n") // it may have ended in mid-line
	}
	return code, err
}

func (r *Request) command(ctx context.Context) (*exec.Cmd, error) {
	isBlank := func(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) }
	if strings.HasPrefix(r.Host, "-") || strings.ContainsFunc(r.Host, isBlank) {
		return nil, remedy.Attach(fmt.Errorf("%.60q is not a host", r.Host),
			"give NAME, USER@NAME or ssh://USER@NAME:PORT; ssh's options belong in ~/.ssh/config")
	}
	word, err := r.encode()
	if err != nil {
		return nil, err
	}
	args := []string{"-T"}
	if r.Terminal {
		args = []string{"-t", "-o", "LogLevel=ERROR"} // or it ends with "Connection closed"
	}
	args = append(args, "-o", "RemoteCommand=none", "--", r.Host, "exec sh -c '"+startScript+"' "+word)
	return exec.CommandContext(ctx, "ssh", args...), nil
}

func (r *Request) outcome(code int, began bool) (int, error) {
	switch {
	case began && (code == exitSSH || code < 0):
		err := fmt.Errorf("%w to %s; a switch that had begun there goes on to its end", ErrLost, r.Host)
		return 0, remedy.Attach(err, "see how things stand with: club --host %s status", r.Host)
	case began:
		return code, nil
	case code == exitMissing:
		return 0, remedy.Attach(fmt.Errorf("club is not installed on %s", r.Host),
			"install it there, on the PATH or in ~/.local/bin")
	case code == exitTooOld:
		return 0, remedy.Attach(fmt.Errorf("the club on %s is too old for --host, or does not start", r.Host),
			"install version %s there, as here", r.Version)
	case code == exitSSH:
		return 0, remedy.Attach(fmt.Errorf("ssh could not log in to %s", r.Host),
			"get this to work first: ssh %s", r.Host)
	}
	return 0, remedy.Attach(fmt.Errorf("club did not start on %s (exit %d)", r.Host, code),
		"check that this works: ssh %s club version", r.Host)
}
