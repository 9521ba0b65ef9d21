package remote

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"club/internal/host"
)

// IsCall reports whether a process's arguments came from Run.
func IsCall(args []string) bool { return len(args) == 2 && args[0] == entryFlag }

// IsProbe reports whether they only ask if this club understands such calls.
func IsProbe(args []string) bool { return slices.Equal(args, []string{entryFlag}) }

// Receive answers a call. From then on the process gets the near end's input
// and Ctrl-C, and SIGHUP if the connection drops, as it would from a terminal.
func Receive(args []string) (Request, error) {
	r, err := decode(args[1])
	if err != nil {
		return r, err
	}
	if _, err := io.WriteString(os.Stdout, greeting); err != nil || r.Terminal {
		return r, err
	}
	connection, input, err := divertStdin()
	if err != nil {
		return r, fmt.Errorf("take over standard input: %w", err)
	}
	messages := gob.NewDecoder(connection)
	if err := messages.Decode(new(message)); err != nil {
		return r, fmt.Errorf("wait for the word to begin: %w", err)
	}
	go followMessages(messages, input)
	return r, nil
}

// divertStdin puts a pipe in the place of standard input. It returns what was
// there, and the pipe's other end.
func divertStdin() (was, input *os.File, err error) {
	fd, err := unix.FcntlInt(0, unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	output, input, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer output.Close()
	return os.NewFile(uintptr(fd), "ssh"), input, unix.Dup2(int(output.Fd()), 0)
}

func followMessages(messages *gob.Decoder, input io.WriteCloser) {
	for {
		var m message
		err := messages.Decode(&m)
		switch {
		case err != nil:
			_ = syscall.Kill(os.Getpid(), syscall.SIGHUP)
			return
		case m.Interrupt:
			_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
		case m.EndOfInput:
			input.Close()
		default:
			_, _ = input.Write(m.Input) // the command may have read enough
		}
	}
}

// Unpack keeps the request's files in dir, and returns the command's arguments.
func (r *Request) Unpack(dir string) ([]string, error) {
	// Parents first, so that no file ever names one that is missing.
	for _, file := range slices.Backward(r.Files) {
		if !filepath.IsLocal(file.Path) {
			return nil, fmt.Errorf("the sent file %q would lie outside %s", file.Path, dir)
		}
		path := filepath.Join(dir, file.Path)
		if err := host.SaveFile(path, file.Data, 0o600); err != nil {
			return nil, fmt.Errorf("keep a sent file on %s: %w", r.Host, err)
		}
	}
	args := make([]string, len(r.Args))
	for i, arg := range r.Args {
		args[i] = arg.Text
		if arg.Sent {
			args[i] = filepath.Join(dir, arg.Text)
		}
	}
	return args, nil
}
