package remote

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"io"
	"sync"
)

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
