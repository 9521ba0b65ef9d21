package e2e

import (
	"encoding/gob"
	"regexp"
	"slices"
	"strings"
	"testing"

	"club/internal/testkit"
)

// flagTypes tell a flag's type by what it takes and refuses, since the help shows a word such as "file" in its place.
var flagTypes = map[string]struct{ takes, refuses string }{
	"bool":     {"true", ""},
	"int":      {"7", "0.5"},
	"ints":     {"1,2", "0.5"},
	"float":    {"1.5", "word"},
	"duration": {"90s", "word"},
	"seconds":  {"90", "word"}, // a duration that needs no unit
	"name":     {"word", "two words"},
	"list":     {"one,two", `an "open quote`},
	"text":     {`any "text`, ""},
}

// releasedFlag is a line of commands.txt, such as "-n, --last int" or "--runs int = 5".
type releasedFlag struct{ spelling, name, kind, fallback string }

var flagLine = regexp.MustCompile(`^((?:-\w, )?(--\S+)) (\w+)(?: = (.+))?$`)

func (u *user) flagsIn(s section) (flags []releasedFlag) {
	u.Helper()
	for _, line := range s.lines() {
		parts := flagLine.FindStringSubmatch(line)
		if parts != nil {
			flags = append(flags, releasedFlag{parts[1], parts[2], parts[3], parts[4]})
		} else if !strings.HasPrefix(line, "alias ") {
			u.Fatalf("%q is neither a flag nor an alias", line)
		}
	}
	return flags
}

func TestReleasedCommandsAndFlags(t *testing.T) {
	u := newUser(t)
	version := decode[struct{ Version string }](u.run(0, "version", "--json")).Version
	global := u.flagsIn(releasedSection(t, "commands.txt", "every command"))
	u.wantRefusals([]string{"club"}, global)

	for _, s := range releasedSections(t, "commands.txt")[1:] {
		s.text = strings.ReplaceAll(s.text, "{{version}}", version)
		words, own := strings.Fields(s.name), u.flagsIn(s)
		u.wantCommand(words, s.name, slices.Concat(own, global))
		u.wantRefusals(words, own)
		for _, line := range s.lines() {
			if alias, found := strings.CutPrefix(line, "alias "); found {
				u.wantCommand([]string{"club", alias}, s.name, nil)
			}
		}
	}
}

// help parses the flags of a command, and then does not run it.
func (u *user) help(words []string, flags ...string) *command {
	return u.command(slices.Concat(words[1:], flags, []string{"--help"})...).start()
}

// wantCommand checks that the words lead to the named command, and that it takes the flags.
func (u *user) wantCommand(words []string, name string, flags []releasedFlag) {
	u.Helper()
	var given []string
	for _, f := range flags {
		given = append(given, f.name+"="+flagTypes[f.kind].takes)
	}
	c := u.help(words, given...)
	exit, usage := c.wait(), regexp.MustCompile(`(?m)^Usage:\n  `+name+`\s`)
	if exit != 0 || !usage.MatchString(c.stdout.String()) {
		u.Errorf("%q is gone, or refuses a released flag: %s", strings.Join(words, " "), c.stderr.String())
		return
	}
	for _, f := range flags {
		u.wantInHelp(name, c.stdout.String(), f)
	}
}

var shownDefault = regexp.MustCompile(`\(default "?(.*?)"?\)$`)

func (u *user) wantInHelp(name, help string, f releasedFlag) {
	u.Helper()
	line := regexp.MustCompile(`(?m)^ +(-\w, )?` + f.spelling + ` .*`).FindString(help)
	shown, fallback := shownDefault.FindStringSubmatch(line), ""
	if shown != nil {
		fallback = shown[1]
	}
	switch {
	case line == "":
		u.Errorf("%s no longer has %s", name, f.spelling)
	case fallback != f.fallback:
		u.Errorf("%s %s: the default is %q, and was %q", name, f.name, fallback, f.fallback)
	case f.kind == "bool" && !strings.Contains(line, f.name+"  "):
		u.Errorf("%s %s now needs a value", name, f.name)
	}
}

// wantRefusals checks that no flag has become one of a wider type. The help has shown which are still bool.
func (u *user) wantRefusals(words []string, flags []releasedFlag) {
	u.Helper()
	for _, f := range flags {
		if flagTypes[f.kind].refuses == "" {
			continue
		}
		wrong := f.name + "=" + flagTypes[f.kind].refuses
		exit := u.help(words, wrong).wait()
		if exit != 2 {
			u.Errorf("%s %s is no longer of type %s: it takes %s", strings.Join(words, " "), f.name, f.kind, wrong)
		}
	}
}

// Completion scripts that users have installed call these.
func TestReleasedHiddenCommands(t *testing.T) {
	u := newUser(t)
	u.run(0, "__complete", "stat").says("status\t")
	u.run(0, "__completeNoDesc", "stat").says("status\n")
}

// A laptop may keep the first release while the rig is updated.
func TestReleasedCallOverSSH(t *testing.T) {
	u := newUser(t)
	call := releasedSection(t, "ssh.txt", "show ./mine.yaml --json")
	c := u.command()
	c.Args = []string{u.binary, "--over-ssh=1", strings.TrimSpace(call.text)}
	connection := testkit.Must(c.StdinPipe())(t)
	u.check(gob.NewEncoder(connection).Encode(struct{ Input []byte }{})) // an empty message says to begin
	c.start().exits(0).says("\x00club\x00", `"sent-over-ssh"`)
}
