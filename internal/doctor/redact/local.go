package redact

import (
	"os"
	"os/user"
	"strings"
)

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
