// Package redact takes out of a text what would identify a person or a machine,
// or let someone in: names, paths, addresses, card UUIDs and tokens.
package redact

import (
	"cmp"
	"os"
	"os/user"
	"slices"
	"strings"
)

// What stands in place of that which was taken out.
const (
	nameMark    = "[name]"
	pathMark    = "[path]"
	addressMark = "[address]"
	uuidMark    = "[uuid]"
	secretMark  = "[hidden]"
)

// A shorter secret would blank out parts of ordinary words and numbers.
const shortestSecret = 6

// Redactor knows what is private but cannot be told by its shape. The zero
// value goes by shape alone.
type Redactor struct {
	// Names are those of users, hosts and networks. Only whole tokens match.
	Names []string
	// Secrets match wherever they stand.
	Secrets []string
	// Folders are private with all that is below them, even if they hold a space.
	Folders []string
}

// With returns a Redactor that also knows what more does.
func (r Redactor) With(more Redactor) Redactor {
	return Redactor{
		Names:   slices.Concat(r.Names, more.Names),
		Secrets: slices.Concat(r.Secrets, more.Secrets),
		Folders: slices.Concat(r.Folders, more.Folders),
	}
}

// Text returns text with its private parts replaced by marks such as [path].
func (r Redactor) Text(text string) string {
	for _, secret := range longestFirst(r.Secrets) {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, secretMark)
		} else {
			text = hideTokens(text, literal(secret), secretMark)
		}
	}
	text = hideAddresses(hidePaths(hideCredentials(text), r.Folders))
	for _, name := range longestFirst(r.Names) {
		text = hideName(text, name)
	}
	return text
}

// Finds reports whether text has a private part.
func (r Redactor) Finds(text string) bool { return r.Text(text) != text }

// longestFirst keeps a word from breaking up a longer one that contains it.
func longestFirst(words []string) []string {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.TrimSpace(word) == "" })
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return words
}

// Local knows this machine's name, and its user's names and home folder.
func Local() Redactor {
	host, _ := os.Hostname() // without one there is none to leak
	shortHost, _, _ := strings.Cut(host, ".")
	r := Redactor{
		Names:   []string{host, shortHost, os.Getenv("USER"), os.Getenv("LOGNAME"), os.Getenv("SUDO_USER")},
		Folders: []string{os.Getenv("HOME")},
	}
	if account, err := user.Current(); err == nil {
		r = r.With(Redactor{Names: []string{account.Username, account.Name}, Folders: []string{account.HomeDir}})
	}
	return r
}
