// Package remote runs a club command on another machine, through the user's
// own ssh. Run is the near end and Receive the far one.
package remote

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/gob"
	"errors"
	"fmt"
	"strings"

	"club/internal/remedy"
)

// entryFlag is the first argument of the far club. Its number rises with any change
// that an older club would misread.
const entryFlag = "--over-ssh=1"

// maxEncoded keeps below Linux's limit of 128 KiB for one argument.
const maxEncoded = 100 << 10

// Request is a command for the far machine.
type Request struct {
	// Host is as the user gave it, and Version that of the near club.
	Host, Version string
	Args          []Argument
	Files         []File
	// Terminal asks for a pty, which then carries input and Ctrl-C.
	Terminal bool
}

// Argument is one word of the command.
type Argument struct {
	Text string
	// Sent marks Text as the Path of one of the request's files.
	Sent bool
}

// File is kept on the far machine, at Path inside its folder for sent files.
type File struct {
	Path string
	Data []byte
}

// Add appends words to the command.
func (r *Request) Add(words ...string) {
	for _, word := range words {
		r.Args = append(r.Args, Argument{Text: word})
	}
}

// encode returns one word that means nothing to any shell. It uses gob because
// JSON would mend an argument that is not UTF-8.
func (r *Request) encode() (string, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if err := errors.Join(gob.NewEncoder(zipper).Encode(r), zipper.Close()); err != nil {
		return "", fmt.Errorf("pack the command: %w", err)
	}
	word := base64.RawURLEncoding.EncodeToString(packed.Bytes())
	if len(word) > maxEncoded {
		return "", remedy.Attach(fmt.Errorf("the command and its files pack to more than %d KiB", maxEncoded>>10),
			"copy the files to %s with scp, and give their paths there", r.Host)
	}
	return word, nil
}

func decode(word string) (r Request, err error) {
	unzipper, err := gzip.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(word)))
	if err == nil {
		err = gob.NewDecoder(unzipper).Decode(&r)
	}
	if err != nil {
		return r, fmt.Errorf("read the command that came over ssh: %w", err)
	}
	return r, nil
}
