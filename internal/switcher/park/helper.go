package park

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"syscall"
	"time"

	"club/internal/engine"
)

// The helper's arguments. A later club may meet the helper that this one left in a container.
const (
	helperWord = "parking-helper"
	leaving    = "leave"
	returning  = "return"
)

// report is the last line of the helper's output.
type report struct {
	Failure *PartError     `json:"failure,omitempty"`
	Took    map[Way]string `json:"took"`
}

// ServeHelper must be called at the start of main. It returns at once, unless this process is the
// helper, which does its work and exits.
func ServeHelper() {
	if len(os.Args) != 4 || os.Args[1] != helperWord {
		return
	}
	// The helper of a club that was killed may still be at work. The kernel frees the lock with it.
	if root, err := syscall.Open("/", syscall.O_RDONLY, 0); err == nil {
		_ = syscall.Flock(root, syscall.LOCK_EX) // without it, the proof still catches a race
	}
	line, _ := json.Marshal(help(os.Args[2], Way(os.Args[3]))) // plain text
	fmt.Printf("\n%s", line)
	os.Exit(0)
}

func help(direction string, way Way) report {
	if way.Uses(Checkpoint) {
		go driver() //nolint:errcheck // It loads while the engine falls asleep, and keeps its error.
	}
	parts := way.parts()
	acts := map[Way]func() error{Sleep: func() error { return tellEngine("sleep") }, Checkpoint: checkpoint}
	if direction == returning {
		slices.Reverse(parts)
		acts = map[Way]func() error{Sleep: func() error { return tellEngine("wake") }, Checkpoint: restore}
	}
	done := report{Took: map[Way]string{}}
	for _, part := range parts {
		began := time.Now()
		if err := acts[part](); err != nil {
			done.Failure = &PartError{part, err.Error()}
			break
		}
		done.Took[part] = time.Since(began).Round(time.Millisecond).String()
	}
	return done
}

func tellEngine(word string) error {
	conn, err := net.Dial("unix", engine.SleepSocket) //nolint:noctx // club ends the container at its deadline
	if err != nil {
		return err
	}
	defer conn.Close()
	fmt.Fprintln(conn, word)
	answer, err := io.ReadAll(conn)
	switch {
	case string(answer) == "ok":
		return nil
	case len(answer) == 0:
		return errors.Join(errors.New("the engine hung up"), err)
	}
	return errors.New(string(answer))
}
