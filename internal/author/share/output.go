package share

import (
	"errors"
	"fmt"
	"io/fs"
	"net/mail"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"club/internal/host"
	"club/internal/remedy"
)

// Git wants an author. Nobody can own an address under .invalid.
var anonymous = mail.Address{Name: "A club user", Address: "anonymous@club.invalid"}

func parseAuthor(text string) (*mail.Address, error) {
	if text == "" {
		return &anonymous, nil
	}
	author, err := mail.ParseAddress(text)
	if err != nil || author.Name == "" {
		return nil, remedy.Attach(fmt.Errorf("%.80q is not a name with an e-mail address", text),
			`write it as: --author "Ada Lovelace <ada@example.org>"`)
	}
	return author, nil
}

// change is one file of a patch. A new file has no text before.
type change struct{ path, before, after string }

// With one line of context, the patch still applies after other rows were added to the table.
const contextLines = 1

const mailHead = `From %040d Mon Sep 17 00:00:00 2001
From: %s
Date: %s
Subject: [PATCH] %s
MIME-Version: 1.0
Content-Type: text/plain; charset=UTF-8
Content-Transfer-Encoding: 8bit

%s
---
`

// mailPatch writes what "git format-patch" would. The body must be one line.
func mailPatch(author *mail.Address, date time.Time, subject, body string, changes []change) (string, error) {
	var patch strings.Builder
	// A time zone would tell where the author lives.
	fmt.Fprintf(&patch, mailHead, 0, author, date.UTC().Format(time.RFC1123Z), subject, body)
	for _, c := range changes {
		fmt.Fprintf(&patch, "diff --git a/%s b/%[1]s\n", c.path)
		old := "a/" + c.path
		if c.before == "" {
			old = "/dev/null"
			patch.WriteString("new file mode 100644\n")
		}
		diff, err := udiff.ToUnified(old, "b/"+c.path, c.before, udiff.Lines(c.before, c.after), contextLines)
		if err != nil {
			return "", fmt.Errorf("make the patch for %s: %w", c.path, err)
		}
		patch.WriteString(diff)
	}
	return patch.String(), nil
}

const anotherFolder = "name another folder with --output"

type file struct{ path, text string }

// writeFolder writes files into dir. Even with force, it replaces none of the
// user's sources, and removes nothing.
func writeFolder(dir string, files []file, sources []string, force bool) error {
	for _, f := range files {
		target := filepath.Join(dir, f.path)
		if slices.ContainsFunc(sources, func(source string) bool { return sameFile(source, target) }) {
			err := fmt.Errorf("%s is your own variant, which the shared one would replace", target)
			return remedy.Attach(err, anotherFolder)
		}
	}
	entries, err := os.ReadDir(dir)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return remedy.Attach(err, anotherFolder)
	case len(entries) > 0 && !force:
		return remedy.Attach(fmt.Errorf("%s exists already", dir), anotherFolder+", or add --force to write into it")
	}
	for _, f := range files {
		if err := host.SaveFile(filepath.Join(dir, f.path), []byte(f.text), 0o644); err != nil {
			return remedy.Attach(err, anotherFolder)
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}
